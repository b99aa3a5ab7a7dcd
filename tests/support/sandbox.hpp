#pragma once

#include <string>

#include "cudaenv/base/os/process.hpp"
#include "support/redist.hpp"
#include "support/server.hpp"

namespace cudaenv::test {

#ifdef CUDAENV_SANITIZED
inline constexpr bool k_sanitized = true;
#else
inline constexpr bool k_sanitized = false;
#endif

Path source_directory();
Path build_directory();

/// Writes a file and the folders above it.
void write(const Path& file, const std::string& content);
void write_program(const Path& file, const std::string& script);
/// Throws if there is no such file.
std::string read(const Path& file);
std::size_t count_of(const std::string& text, const std::string& part);

/// The reasons that `skip` has been given.
Strings& skip_reasons();
/// Reports the running test as skipped, unless a part of it fails; the caller then returns.
void skip(const std::string& reason);
/// The same, unless CUDAENV_TEST_NO_SKIPS is set: then the test fails.
void skip_unless_required(const std::string& reason);

/// A throwaway user with a home, a clean environment, a loopback mirror and no driver.
class Sandbox {
 public:
  explicit Sandbox(const std::string& home_name = "home");

  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  // The server's threads may still be running scripts in here.
  ~Sandbox() { m_server.stop(); }

  Path home() const { return m_home; }
  Path root() const { return m_home / ".cudaenv"; }
  Path toolkit(const std::string& name) const { return root() / "versions/cuda" / name; }
  Path cudnn(const std::string& name) const { return root() / "versions/cudnn" / name; }
  Path mirror() const { return m_scratch.path() / "mirror"; }
  /// Stands for `/` where cudaenv looks for toolkits and the kernel's files.
  Path system() const { return m_scratch.path() / "system"; }
  /// First on PATH.
  Path bin() const { return m_scratch.path() / "bin"; }
  Server& server() { return m_server; }
  Variables& variables() { return m_variables; }

  /// Runs a script in a plain bash, without the integration, in the home folder.
  /// The caller has to look at its status.
  [[nodiscard]] Outcome attempt(const std::string& script) const;
  /// The same under `set -e` and `pipefail`. Throws unless it ends with `status`.
  Outcome run(const std::string& script, int status = 0) const;
  /// The output of a script that has to succeed, trimmed.
  std::string output(const std::string& script) const;
  /// Types lines at the prompt of a real, interactive shell that has the integration.
  Outcome type(const std::string& shell, const Strings& lines) const;

  void publish(const std::string& version) const;
  /// Publishes and installs made-up toolkits. The first becomes the global one.
  void install(const Strings& versions, const std::string& profile = "minimal") const;
  void install_cudnn(const std::string& version, const Strings& cuda_majors) const;
  void pin(const std::string& folder, const std::string& content) const;
  /// `fields` are those of a machine file, as in R"("driver": "550")".
  void set_machine(const std::string& fields) const;
  void set_driver(const std::string& version) const;

 private:
  ScratchDirectory m_scratch;
  Path m_home;
  Server m_server;
  Variables m_variables;
};

}  // namespace cudaenv::test
