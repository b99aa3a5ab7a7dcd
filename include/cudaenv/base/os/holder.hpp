#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cudaenv {

/// The process behind a lock or an unfinished file, told apart from any other on a shared disk.
struct Holder {
  std::string process;
  std::string started;  ///< Process numbers are used again; this tells such processes apart.
  std::string table;    ///< The boot and the container in which the number holds.
  std::string host;

  static Holder this_process();
  static std::optional<Holder> parse(std::string_view text);

  /// Fit to stand in a file's name.
  std::string str() const;
  /// Only a process that could be seen from here is ever known to have ended.
  bool has_ended() const;
  bool can_be_seen() const;
};

}  // namespace cudaenv
