// The commands that describe the command line itself.

#include "cudaenv/cli/command_line.hpp"
#include "cudaenv/cli/completion.hpp"
#include "cudaenv/cli/help.hpp"

namespace cudaenv::cli {

void add_self_commands(CommandLine& line) {
  line.start_group("");
  line.add<Strings>(
      {"complete", "List what the last word could become", "cudaenv complete -- use 12."},
      [&line](const Strings& words, commands::Context& context) {
        context.console.print(
            join(complete(line.commands(), words.empty() ? Strings{""} : words, context), "\n"));
      },
      [](const Arguments& arguments, Strings& words) { arguments.words_after_dashes(words); });
  line.add<bool>(
      {"manual", "Print the man page", "cudaenv manual --markdown"},
      [&line](const bool& markdown, commands::Context& context) {
        context.console.print(markdown ? markdown_reference(line.commands())
                                       : man_page(line.commands(), own_version()));
      },
      [](const Arguments& arguments, bool& markdown) {
        arguments.flag("--markdown", markdown, "Print docs/commands.md");
      });
}

}  // namespace cudaenv::cli
