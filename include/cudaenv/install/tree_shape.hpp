#pragma once

#include "cudaenv/install/layouts.hpp"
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

/// Turns unpacked files into the tree that build tools expect: the usual links, and no file that
/// depends on where the tree stands. On Windows they are that already.
void complete_toolkit(const Path& tree, const Plan& plan, const Platform& platform);

/// After a patch: points each library's links at its newest file of the same major.
void link_newest_libraries(const Path& lib);

/// Makes a relative link inside `tree`, unless the name is taken.
void link_within(const Path& tree, const Path& link, const Path& target);

/// conda-forge's nvcc.profile makes CMake take targets/<arch> for the root. This gives it NVIDIA's
/// paths again and keeps the lines that vary between releases.
std::string unpatch_nvcc_profile(const std::string& profile);

/// conda-forge's files go below `conda`, less all that would tie a program to this tree.
Layout gcc_layout(const Archive& archive);
/// Adds `bin`, `binutils`, and what the programs there need for linking.
void complete_gcc(const Path& tree, const Plan& plan, const Platform& platform);

}  // namespace cudaenv
