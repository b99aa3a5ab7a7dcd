#pragma once

#include "cudaenv/archive/tree_writer.hpp"
#include "cudaenv/install/local_plans.hpp"

namespace cudaenv {

/// How the trees of one kind of package are made.
struct TreeShape {
  Layout (*layout)(const Plan& plan, const Archive& archive, const Platform& platform);
  /// Whether these files can stand as an install by themselves.
  bool (*is_enough)(const Path& tree);
  /// Adds what build tools expect. `tree` may be a part that is to be merged into a whole.
  void (*complete)(const Path& tree, const Plan& plan, const Platform& platform);
  /// Writes what tells other tools of the whole.
  void (*label)(const Path& tree, const Plan& receipt);
  /// Whether the install at `prefix` has all that some local files hold.
  bool (*holds_all)(const Plan& receipt, const Path& prefix, const LocalPlan& local);
};

TreeShape shape_of(const Package& package);

}  // namespace cudaenv
