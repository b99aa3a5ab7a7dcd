#pragma once

#include "cudaenv/select/selection.hpp"

namespace cudaenv {

/// What a selection asks of the environment variables, whatever they hold now.
struct Environment {
  std::map<std::string, std::string> values;
  /// Set only where the variable already has a value.
  std::map<std::string, std::string> corrections;
  /// Entries that lead a list such as PATH, in order.
  std::map<std::string, Strings> leading_entries;

  /// The compiler that the nvcc shim has to pass as an argument, where no variable can.
  Path ccbin{};
  Path additions{};  ///< A folder of headers and libraries that builds get besides.
  std::vector<Error> warnings{};

  bool empty() const { return values.empty() && corrections.empty() && leading_entries.empty(); }
};

Environment environment_for(const Selection& selection, const Situation& situation);
/// Adds the values that the user has not set, and returns their names.
Strings add_unless_set(Environment& environment, const Variables& values,
                       const Situation& situation);

/// A library's headers include the toolkit's, which only nvcc finds by itself.
void open_toolkit_to_libraries(Environment& environment, const Install& toolkit);
/// What one install brings by itself, whatever the host's compilers are.
Environment environment_of(const Install& install, const Situation& situation);

/// Shims and nothing else: where a selection cannot be honoured they say so, and no other
/// toolkit is used by mistake.
Environment shims_only(const Root& root);

// What an install needs on Windows, where PATH also finds DLLs and there is no loader's path.

/// All but its `bin` folder and the shims, which come last on every system.
void add_windows_toolkit(Environment& environment, const Install& toolkit);
void add_windows_library(Environment& environment, const Install& library);

}  // namespace cudaenv
