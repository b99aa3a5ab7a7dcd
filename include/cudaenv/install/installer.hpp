#pragma once

#include "cudaenv/catalog/offers.hpp"
#include "cudaenv/install/local_plans.hpp"

namespace cudaenv {

enum class InstallResult : std::uint8_t { installed, extended, unchanged };

/// Changes the trees of a root. An existing tree gets only what it lacks, unless it is to be
/// reinstalled. A failure changes no version.
struct Installer {
  const Situation& situation;
  Reporter& reporter;
  /// Adds files to a new tree before it is published.
  std::function<void(const Path&, const Install&)> decorate;

  /// `announce` is told which archives are needed, before the first byte is fetched.
  InstallResult fetch(const Plan& plan, bool reinstall, const Offers& offers,
                      const std::function<void(const std::vector<Archive>&)>& announce) const;
  /// `hashes` holds what was learnt while the tree was written.
  InstallResult publish(const LocalPlan& local, bool reinstall, FileHashes& hashes) const;
};

}  // namespace cudaenv
