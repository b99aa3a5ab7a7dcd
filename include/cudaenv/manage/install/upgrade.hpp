#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/resolve/resolution.hpp"

namespace cudaenv {

struct UpgradeOrder {
  Strings words;  ///< SPECS, or only the names of packages.
  std::string source;
  bool all = false;  ///< The project around the working folder is left alone.
  bool dry_run = false;
  bool force = false;
};

struct Upgrade {
  InstallName from;  ///< As much of a name as the pin says, where nothing is installed or locked.
  Resolved to;
  Path pin{};                     ///< The file that selects it; empty for an install by itself.
  std::optional<Resolved> gcc{};  ///< It comes too, as no compiler here fits `to`.
  Verdict verdict = Verdict::unknown;  ///< On all that is selected with it.
};

/// Upgrades the project or, outside one, the global choice and the installs. It removes nothing.
std::vector<Upgrade> upgrade_versions(const UpgradeOrder& order, const World& world);

}  // namespace cudaenv
