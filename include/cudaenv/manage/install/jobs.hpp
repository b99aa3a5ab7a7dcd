#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/store/usage.hpp"

namespace cudaenv {

/// What is running with the installs of a root.
class Jobs {
 public:
  explicit Jobs(const Situation& situation);

  /// "process 12 (make) is using it"; empty if no process that can be seen from here is.
  std::string running_with(const Install& install) const;
  /// Why one that cannot be seen, as on another node, may be; empty if it is too long ago.
  std::string possibly_running_with(const Install& install) const;
  const std::vector<Usage>& usage() const { return m_usage; }

 private:
  bool is_using(const RunningProcess& process, const Install& install) const;

  Root m_root;
  bool m_has_scheduler;
  std::vector<Usage> m_usage;
  std::optional<std::vector<RunningProcess>> m_processes;
};

/// Whether the text has the path of the install's folder, also by way of a link to its root.
bool names_install(std::string_view text, const Install& install);

}  // namespace cudaenv
