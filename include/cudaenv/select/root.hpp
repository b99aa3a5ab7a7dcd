#pragma once

#include <optional>
#include <vector>

#include "cudaenv/base/files.hpp"
#include "cudaenv/base/variables.hpp"
#include "cudaenv/select/request.hpp"

namespace cudaenv {

/// The file that every shim links to, in the root's shims folder.
inline constexpr std::string_view k_shim_binary = ".cudaenv-shim";

/// A tree under versions/.
struct Install {
  const Package* package = nullptr;
  InstallName name;
  Path prefix;

  /// "CUDA 12.4.1", "cuDNN 9.10.2-cuda12".
  std::string title() const { return package->title + " " + name.str(); }
  std::string spec() const { return package->spec(name.str()); }
  Path nvcc() const { return prefix / "bin/nvcc"; }
  bool is_runtime_only() const { return package->is_toolkit() && !is_program(nvcc()); }
  /// "runtime only", "its original is gone", or empty where the toolkit can compile.
  std::string shortcoming() const;
};

/// The folder that holds a user's installs, shims and settings.
class Root {
 public:
  /// Throws if the path could not stand in PATH.
  explicit Root(const Path& path);
  /// CUDAENV_ROOT, or the default under the home folder.
  static Root locate(const Variables& variables);

  const Path& path() const { return m_path; }
  Path version_file() const { return m_path / "version"; }
  Path config_file() const { return m_path / "config"; }
  Path shims() const { return m_path / "shims"; }
  Path cache() const { return m_path / "cache"; }
  /// Locks and unfinished trees, on the same file system as the finished ones.
  Path work() const { return m_path / "work"; }
  /// Rewritten whenever the installs change, so that prompts notice.
  Path stamp_file() const { return shims() / ".stamp"; }

  Install install(const Package& package, const InstallName& name) const;
  /// The best first: the newest, and NVIDIA's own before others of the same version.
  std::vector<Install> installs(const Package& package) const;
  std::vector<Install> all_installs() const;
  std::vector<Install> matching(const Request& request) const;

 private:
  Path m_path;
};

Path home_directory(const Variables& variables);

}  // namespace cudaenv
