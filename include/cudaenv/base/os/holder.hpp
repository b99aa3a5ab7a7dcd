#pragma once

#include <chrono>

#include "cudaenv/base/variables.hpp"

namespace cudaenv {

/// The process behind a lock or an unfinished file, told apart from any other on a shared disk.
struct Holder {
  std::string process;
  std::string started;  ///< Process numbers are used again; this tells such processes apart.
  std::string table;    ///< The boot and the container in which the number holds.
  std::string host;

  static Holder this_process();
  /// Its `table`, which is quicker to get.
  static std::string this_table();
  /// Tells this boot and container from the others that are running, and is quicker still.
  static std::string this_container();
  /// The shell that has started this process, and not one of its subshells.
  static Holder calling_shell();
  static std::optional<Holder> parse(std::string_view text);

  /// Fit to stand in a file's name.
  std::string str() const;
  /// Only a process that could be seen from here is ever known to have ended.
  bool has_ended() const;
  bool can_be_seen() const;
  /// Whether it is of this host, which has been started since the process was last heard of.
  bool is_from_an_earlier_boot(std::chrono::seconds silence) const;
};

struct RunningProcess {
  Holder holder;
  std::string name;
  Variables variables;  ///< Those that it was started with.
  std::string paths;    ///< Its arguments, its folder and the files that it has loaded, as text.
};
/// Those whose memory this user may read, but for this one and its ancestors. Nothing where the
/// system does not tell.
std::optional<std::vector<RunningProcess>> other_processes();

}  // namespace cudaenv
