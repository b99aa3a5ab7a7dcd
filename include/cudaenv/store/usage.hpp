#pragma once

#include "cudaenv/base/os/holder.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// That some installs were used together: what `prune` has to go by beyond this host's processes.
struct Usage {
  Holder holder;
  Specs installs{};
  Path folder{};          ///< Where they were used.
  bool is_shell = false;  ///< The holder has chosen them, for as long as it runs.

  // Once it has been read.
  Path file{};
  std::chrono::seconds age{};
};

/// Renews the record at most once an hour, and returns whether it has. Uses under one `project`,
/// or without one in the same corner of a disk, share a record.
bool record_usage(const Root& root, const Strings& installs, const Path& folder,
                  const Path& project);
/// With `adds`, what the calling shell has chosen before still counts.
void record_shell_usage(const Root& root, Specs installs, bool adds);

std::vector<Usage> read_usage(const Root& root);

}  // namespace cudaenv
