#pragma once

#include <map>

#include "cudaenv/model/version.hpp"

namespace cudaenv {

/// One block of data/remedies.txt, which explains the fields.
struct Remedy {
  enum class Kind : std::uint8_t { header, option, own_target, older_source, fitting_compiler };

  Kind kind;
  Strings words{};
  Strings names{};
  Strings phrases{};
  Version below{};

  /// The name of the file that `supplied_headers` has for it.
  std::string file() const { return replace_all(words.front(), "/", "-") + ".h"; }
};

/// Those that a compiler's errors call for.
std::vector<const Remedy*> remedies_for(std::string_view errors);
/// The files that `-include` is given, by name. Each suits C and C++ alike.
std::map<std::string, std::string> supplied_headers();

/// The toolkit's component, as `--with` takes it, whose header or library the errors miss. Empty if
/// there is none. `libraries` follow the call's `-l`.
std::string missing_component(std::string_view errors, const Strings& libraries);

/// The names that stand alone in quotation marks.
Strings quoted_names(std::string_view line);
/// Less the codes that colour it.
std::string without_colours(std::string_view text);

}  // namespace cudaenv
