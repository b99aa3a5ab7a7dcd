#pragma once

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/base/reporter.hpp"
#include "cudaenv/catalog/conda_cache.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// One build of a conda package.
struct CondaRecord {
  Archive archive;
  Strings depends;
};

inline Version version_of(const CondaRecord& record) {
  return Version::parse(record.archive.version).value_or(Version());
}

struct CondaDownload {
  Archive archive;
  Path file;
  Path unpacked;
};

/// Where the user's settings for conda put conda-forge.
struct CondaChannel {
  std::string address;  ///< Empty where they do not tell, or it takes a password.
  bool
      needs_micromamba;  ///< They name a proxy or certificates of their own, or forbid the network.

  /// None, unless that of each is known.
  Strings addresses_of(const std::vector<Archive>& archives) const;
};

/// The folder in the root where micromamba works.
struct CondaHome {
  explicit CondaHome(const Root& root) : path(root.cache() / "conda") {}

  /// All in its cache but the index, which is read without the lock.
  std::vector<Path> packages() const;
  /// To be held from `fetch` until `discard_packages`.
  Path lock_file() const { return path / "packages.lock"; }

  Path path;
};

/// Runs the user's own micromamba or mamba, or else the one that came with cudaenv, against the
/// channel conda-forge, so that their proxy and mirror settings apply. It keeps its index and
/// downloads in `home`, or in CONDA_PKGS_DIRS.
class Micromamba {
 public:
  Micromamba(CondaHome home, const Platform& platform, Variables variables,
             std::function<Url()> channel, Reporter& reporter);

  /// Every build of a package, the newest first.
  const std::vector<CondaRecord>& search(const std::string& name);
  /// The packages that satisfy `specs`; nothing if none can.
  std::optional<std::vector<CondaRecord>> solve(const Strings& specs);
  /// Downloads and unpacks exactly these packages, and returns each one's folder.
  std::vector<Path> fetch(const std::vector<Archive>& archives, bool through_index = false);
  /// The same, with each one's archive.
  std::vector<CondaDownload> fetch_files(const std::vector<Archive>& archives);
  CondaChannel channel() const;

  /// Whether they go into a cache of the user's.
  bool keeps_packages() const { return m_variables.at("CONDA_PKGS_DIRS") != m_home.path / "pkgs"; }
  /// Removes what `fetch` put into `home`. The index stays.
  void discard_packages() const;
  Path lock_file() const { return m_home.lock_file(); }
  void refresh();

 private:
  Outcome run(Strings arguments, const std::function<void()>& while_running = {});
  Strings create_arguments(const Strings& options, const Strings& specs) const;
  /// Names each file by its address, which takes no index. Returns whether that worked.
  bool download_directly(const std::vector<Archive>& archives);
  Outcome run_download(const std::vector<Archive>& archives, const Strings& arguments);
  void download(const std::vector<Archive>& archives);
  CondaCache cache() const { return CondaCache(m_variables.at("CONDA_PKGS_DIRS")); }

  CondaHome m_home;
  Variables m_variables;
  std::function<Url()> m_channel;
  Reporter* m_reporter;
  std::map<std::string, std::vector<CondaRecord>> m_searches;
};

}  // namespace cudaenv
