#include "cudaenv/project/dependencies.hpp"
#include "cudaenv/project/readers.hpp"

namespace cudaenv {

// Which lines of a program run cannot be told, so none is sure.
void read_setup_py(const Reading& file) {
  const Condition when = file.condition && Condition{Truth::maybe};
  for_each_statement(file.text, [&](const Statement& statement) {
    const auto& [line, text] = statement;
    if (contains_text(text, "CUDAExtension")) {
      file.extend_torch(line, "a CUDAExtension", when);
    }
    for (const std::string_view quoted :
         split_at_any(contains_text(text, "torch") ? std::string_view(text) : "", "\"'")) {
      if (const auto torch =
              quoted.starts_with("torch==") ? requirement_here(quoted) : std::nullopt) {
        note_requirement(file, line, *torch, {.is_alternative = true});
      }
    }
    const bool lists_libraries = contains_text(text, "libraries");
    for (std::string_view word : split_at_any(text, " \"',[]()=")) {
      // Whether a library of its own is optional shows better in the sources.
      if ((consume(word, "-l") || lists_libraries) && find_package(word) == nullptr) {
        file.link(line, word, when);
      }
    }
  });
}

}  // namespace cudaenv
