#include "cudaenv/commands/commands.hpp"
#include "cudaenv/shell/startup_files.hpp"

namespace cudaenv::commands {
namespace {

Shell shell_to_set_up(const ShellOptions& options, const Context& context) {
  const std::string name =
      options.shell.empty() ? value_of(context.variables, "SHELL") : options.shell;
  if (name.empty() || parse_shell(name) == Shell::sh) {
    throw Error("cannot tell which shell to set up")
        .with_hint("name it: `cudaenv setup bash` (or zsh, fish, tcsh)")
        .as(Failure::usage);
  }
  return parse_shell(name);
}

/// Set only where a new terminal would not find the root by itself.
std::optional<Path> root_to_record(const Context& context) {
  Variables plain = context.variables;
  plain.erase("CUDAENV_ROOT");
  const bool is_default = Root::locate(plain).path() == context.root.path();
  return is_default ? std::nullopt : std::optional(context.root.path());
}

}  // namespace

void setup(const ShellOptions& options, Context& context) {
  const Shell shell = shell_to_set_up(options, context);
  const std::string block = startup_block(shell, context.own.program, root_to_record(context));
  bool changed = false;
  for (const Path& file : startup_files(shell, context.variables)) {
    const std::string content = read_file(file).value_or("");
    const std::string updated = with_startup_block(content, block);
    if (updated == content) {
      context.console.note(fmt::format("{} already loads cudaenv.", context.display(file)));
      continue;
    }
    if (!options.dry_run) {
      make_directories(file.parent_path());
      save_users_file(file, updated);
      changed = true;
    }
    context.console.note(fmt::format("{} to {}:\n\n{}", options.dry_run ? "Would add" : "Added",
                                     context.display(file), block));
  }
  if (changed) {
    context.console.note(
        fmt::format("Open a new terminal, or run `exec {} -l`.", to_string(shell)));
  }
}

}  // namespace cudaenv::commands
