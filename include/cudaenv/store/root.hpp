#pragma once

#include <memory>

#include "cudaenv/model/request.hpp"
#include "cudaenv/model/system.hpp"
#include "cudaenv/store/this_machine.hpp"

namespace cudaenv {

/// In a linked install that holds no links: the file that names its original.
inline constexpr const char* k_original_file = ".cudaenv/original";

/// When an install came, among those of its package, and why.
struct Arrival {
  std::uint64_t number = 0;
  bool is_automatic = false;  ///< It was fetched for a project, and not asked for by name.

  void write(const Path& tree) const;
};

/// A tree under versions/.
struct Install {
  const Package* package = nullptr;
  InstallName name;
  Path prefix;
  bool shared = false;  ///< It stands in a site root, and is not this user's to change.
  bool yields = false;  ///< It is automatic, and an earlier install matches the same request.
  Path pointer{};  ///< Its folder under versions/, where `prefix` is the original that this names.

  /// "CUDA 12.4.1", "cuDNN 9.10.2-cuda12".
  std::string title() const { return package->title + " " + name.str(); }
  std::string spec() const { return package->spec(name.str()); }
  Request request() const { return {*package, name.str()}; }
  /// Where its receipt and activate scripts are.
  const Path& folder() const { return pointer.empty() ? prefix : pointer; }
  Path nvcc() const { return prefix / k_own_system.nvcc; }
  bool is_runtime_only() const { return package->traits().has_nvcc && !is_program(nvcc()); }
  /// For a toolkit that is runtime only: the nvcc that it was linked to, if any.
  Path lost_nvcc() const { return pointer.empty() ? link_target(nvcc()) : nvcc(); }
  /// For a linked install whose original is no longer what its name says: "gone", or "now 9.10.2".
  std::string change_of_original() const;
  Arrival arrival() const;
  /// "runtime only", "its original is gone", or empty where nothing is wrong.
  std::string shortcoming() const;
};

/// The folder that holds a user's installs, shims and settings.
class Root {
 public:
  /// Throws if the path could not stand in PATH.
  explicit Root(const Path& path);
  /// CUDAENV_ROOT, or the default under the home folder.
  static Root own(const Variables& variables);
  /// The same, with its site roots.
  static Root locate(const Variables& variables);
  /// This root, also offering what the `site-roots` setting names.
  Root with_sites(const Variables& variables) const;
  const std::vector<Root>& sites() const { return m_sites; }
  /// A warning for each that offers nothing. A disk that is not mounted leaves an empty folder.
  std::vector<Error> absent_sites() const;

  const Path& path() const { return m_path; }
  Path version_file() const { return m_path / "version"; }
  /// The user's own, then the site roots'.
  std::vector<Path> version_files() const;
  Path config_file() const { return m_path / "config"; }
  /// Read once for this root and its copies; empty if there is no such file.
  const std::string& config_text() const;
  Path shims() const { return m_path / "shims"; }
  /// A site root's shims serve a user who has none.
  Path shims_for_path() const;
  Path cache() const { return m_path / "cache"; }
  /// Locks and unfinished trees, on the same file system as the finished ones.
  Path work() const { return m_path / "work"; }
  /// Held, briefly, by whoever renames a tree into or out of versions/, or goes through
  /// them all.
  Path listing_lock() const { return work() / "rehash.lock"; }
  /// Rewritten whenever the installs change, so that prompts notice.
  Path stamp_file() const { return shims() / ".stamp"; }

  /// Where this root keeps, or would keep, an install.
  Install install(const Package& package, const InstallName& name) const;
  /// The install of that name: the user's own, or else a site root's.
  std::optional<Install> find(const Package& package, const InstallName& name) const;
  /// The best first: the newest, and NVIDIA's own before others of the same version.
  std::vector<Install> installs(const Package& package, std::string_view prefix = {}) const;
  std::vector<Install> all_installs() const;
  /// The best first, but those that yield come last: no project's download changes what a request
  /// means to the others.
  std::vector<Install> matching(const Request& request) const;

 private:
  Path m_path;
  std::vector<Root> m_sites;
  std::shared_ptr<std::optional<std::string>> m_config_text =
      std::make_shared<std::optional<std::string>>();
};

/// Adds "did you mean", if one of `installs` is close to the request.
Error suggesting_an_install(const Error& error, const Request& request,
                            const std::vector<Install>& installs);

Strings names_of(const std::vector<Install>& installs);

/// Whether this is a shim of any root, or a link to one.
bool is_shim(const Path& program);
Path home_directory(const Variables& variables);

/// A root, and the variables and the working folder that it is used with.
struct Situation {
  Root root;
  Variables variables;
  Path directory;

  /// The path as people write it, with ~ for their home folder.
  std::string display(const Path& path) const;
};

}  // namespace cudaenv
