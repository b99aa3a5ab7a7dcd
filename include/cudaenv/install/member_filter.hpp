#pragma once

#include "cudaenv/archive/tree_writer.hpp"
#include "cudaenv/model/plan.hpp"

namespace cudaenv {

/// Decides which files of one archive are unpacked, and notes in the archive what it held and
/// what was left out, so that a later install can add exactly that.
class MemberFilter {
 public:
  /// `held` is the same archive in the tree's receipt, if it has been unpacked before.
  MemberFilter(const Plan& plan, Archive& archive, const Archive* held);

  /// `component` is empty where the archive is one component.
  bool admits(const std::string& placed, const std::string& component = {});
  Layout around(const Layout& layout);

 private:
  bool is_new(const std::string& part) const;

  const Plan* m_plan;
  Archive* m_archive;
  const Archive* m_held;
};

}  // namespace cudaenv
