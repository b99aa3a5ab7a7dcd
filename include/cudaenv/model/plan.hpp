#pragma once

#include "cudaenv/base/files.hpp"
#include "cudaenv/base/url.hpp"
#include "cudaenv/model/component_choice.hpp"
#include "cudaenv/model/request.hpp"

namespace cudaenv {

/// How an archive's files are arranged.
enum class Packaging : std::uint8_t { redist, conda, runfile, patch };

struct Archive {
  std::string component;  ///< NVIDIA's component, or the name of a conda package.
  std::string version;
  Url url;
  std::string sha256;  ///< Empty if none is known.
  std::optional<std::uint64_t> size{};
  Packaging packaging = Packaging::redist;
  std::string build{};        ///< conda's build string.
  Strings earlier_uploads{};  ///< Other hashes that are accepted.
  /// Once it is unpacked: a runfile's components, and those, or `static`, that were not wanted.
  Strings parts{};
  Strings left_out{};
  std::string subdir{};          ///< Of conda's channel; empty where it is not known.
  std::string format = "conda";  ///< How a conda package's name ends: `conda` or `tar.bz2`.

  std::string file_name() const { return Path(url.location()).filename(); }

  bool accepts(const std::string& hash) const {
    return sha256.empty() || sha256 == hash || contains(earlier_uploads, hash);
  }
};

/// All that one tree is to hold. A receipt is a plan that has been carried out.
struct Plan {
  const Package* package = nullptr;
  InstallName name;
  std::string source;
  ComponentChoice choice{};
  Strings components{};
  std::vector<Archive> archives{};
  Path adopted_from{};
  Url manifest_url{};  ///< Where NVIDIA lists the archives, if it does.

  bool lacks_addresses = false;  ///< Made from a receipt or a lock, for a tree that was there.
  bool skipped_index = false;    ///< It came with cudaenv, and the source has not confirmed it.
  bool is_cut_short = false;  ///< Installed when only a library's headers and libraries were kept.
  std::uint64_t size = 0;     ///< Of the tree's files, once it is installed.

  std::string title() const { return package->title + " " + name.str(); }
  const Archive* find_archive(const std::string& component) const;
  /// Whether an archive holds components that it is not named after, as a runfile does.
  bool has_bundle() const;
};

/// What a user wants of one package.
struct Want {
  Request request;
  std::optional<Version> cuda{};  ///< For a library: the toolkit that it must serve.
  ComponentChoice choice{};
  std::vector<Plan> receipts{};  ///< Of this package's installs.
  bool reinstall = false;
  bool dry_run = false;
  bool may_skip_index = false;  ///< A plan that came with cudaenv will do, though it may be stale.
  bool insists_on_static = false;  ///< A static library that is named is not done without.
  Version below{};  ///< Releases from this one on have been tried, and cannot be loaded.
  std::optional<Provenance> source{};           ///< No other is asked.
  Profile default_profile = Profile::standard;  ///< For a new tree, where `choice` names none.

  const Plan* receipt_of(const InstallName& name) const;
  /// `choice`, completed by what the tree `name` was installed with.
  ComponentChoice choice_for(const InstallName& name) const;
};

/// The archives of `plan` that the tree with this receipt still needs; all, if there is no tree.
std::vector<Archive> missing_archives(const Plan& plan, const Plan* receipt);

/// The sum of the sizes that are known.
std::uint64_t download_size(const std::vector<Archive>& archives);

}  // namespace cudaenv
