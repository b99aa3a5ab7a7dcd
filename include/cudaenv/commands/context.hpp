#pragma once

#include "cudaenv/commands/console.hpp"
#include "cudaenv/commands/json.hpp"
#include "cudaenv/compat/finding.hpp"
#include "cudaenv/manage/world.hpp"

namespace cudaenv::commands {

/// What a command works with: a World for its use case, and the console for its result.
struct Context : World {
  Console& console;
  bool json = false;
  /// Becomes the complete program, with the same command line.
  std::function<void()> hand_over{};
  /// A command that has printed its result and must still not exit with 0 says so here.
  int exit_code = 0;

  /// Prints one or the other.
  void show(const Json::Fields& fields, const std::string& text) const;
  /// Prints a verdict, with `more` after it in JSON, and has an incompatible one exit with 3.
  void show_verdict(const std::string& heading, const Findings& findings,
                    const Json::Fields& more = {});
};

Json::Fields verdict_fields(const Findings& findings);
std::string list_findings(const Findings& findings);
std::string describe_verdict(const std::string& heading, const Findings& findings);

}  // namespace cudaenv::commands
