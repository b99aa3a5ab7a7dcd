// The commands that describe the command line itself.

#include "cudaenv/cli/command_line.hpp"
#include "cudaenv/cli/completion.hpp"
#include "cudaenv/cli/help.hpp"

namespace cudaenv::cli {

void add_self_commands(CommandLine& line) {
  line.start_group("");
  const auto words = std::make_shared<Strings>();
  line.add({"complete", "List what the last word could become", "cudaenv complete -- use 12."},
           [&line, words](commands::Context& context) {
             context.console.print(join(
                 complete(line.commands(), words->empty() ? Strings{""} : *words, context), "\n"));
           });
  line.words_after_dashes(*words);

  const auto markdown = std::make_shared<bool>();
  line.add({"manual", "Print the man page", "cudaenv manual --markdown"},
           [&line, markdown](commands::Context& context) {
             context.console.print(*markdown ? markdown_reference(line.commands())
                                             : man_page(line.commands(), own_version()));
           });
  line.flag("--markdown", *markdown, "Print docs/reference/commands.md");
}

}  // namespace cudaenv::cli
