#pragma once

#include "cudaenv/catalog/known_releases.hpp"
#include "cudaenv/install/local_pieces.hpp"
#include "cudaenv/model/order.hpp"

namespace cudaenv {

/// A tree, or an addition to one, that is unpacked and ready to be published.
struct LocalPlan {
  Plan plan;
  Path tree;
  bool is_addition = false;  ///< It can only join a tree; `--force` does not make it replace one.
};

struct LocalSetting {
  const Order& order;
  const KnownReleases& known;
  const Root& root;
  Platform platform;
};

/// Tells from their content which release the toolkit's pieces belong to, and joins them.
std::optional<LocalPlan> plan_local_toolkit(const std::vector<Piece>& pieces,
                                            const LocalSetting& setting);

/// The same for libraries, with one plan for each build.
std::vector<LocalPlan> plan_local_libraries(const std::vector<Piece>& pieces,
                                            const LocalSetting& setting);

/// Refuses a piece whose release the catalog knows under another hash, unless it is forced.
void check_against_catalog(const Piece& piece, const InstallName& name,
                           const LocalSetting& setting);

/// Throws unless `version` is what SPECS asked for, if they name this package.
void check_against_specs(const Piece& piece, const Version& version, const LocalSetting& setting);

}  // namespace cudaenv
