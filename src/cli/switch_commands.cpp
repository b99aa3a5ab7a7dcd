#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

void bind_switch(CommandLine& line, SwitchOptions& options) {
  line.positional("SPECS", options.specs, "What to select; with none, show what is set");
  line.flag("--unset", options.unset, "Clear the choice of the packages named, or of all");
  line.flag("-f,--force", options.force, "Switch even if it is incompatible or not installed");
}

}  // namespace

void bind_exec(CommandLine& line, commands::ExecOptions& options) {
  for (const Package& package : all_packages()) {
    line.option("--" + package.name, "R", options.requests[package.name],
                "The version of " + package.title);
  }
  line.command_words(options.command);
}

void add_switch_commands(CommandLine& line,
                         void (*local)(const commands::LocalOptions&, commands::Context&)) {
  line.start_group("Switch");
  auto& use = line.add({"use", "Select for this shell", "cudaenv use 12.4 cudnn 9"}, commands::use);
  line.alias("shell");
  bind_switch(line, use);

  auto& pin =
      line.add({"local", "Select for this folder, in .cuda-version", "cudaenv local 12.4"}, local);
  bind_switch(line, pin);
  line.flag("--detect", pin.detect, "Pin what `detect` finds");
  line.option("--for", "FRAMEWORK", pin.framework, "Pin what `recommend --for` gives");
  line.option("--profile", "P", pin.profile, "minimal, default, full or runtime");
  line.option("--with", "C", pin.with, "Add components, separated by commas");

  bind_switch(line,
              line.add({"global", "Select the default", "cudaenv global 12.9"}, commands::global));

  auto& current = line.add({"current", "Show what is selected, and by what", "cudaenv current"},
                           commands::current);
  line.alias("version");
  line.flag("--short", current.brief, "Only the toolkit's version, for a prompt");
  line.json();

  auto& program = line.add({"which", "Print the real path of a program", "cudaenv which nvcc"},
                           commands::which);
  line.positional("PROGRAM", program, "A toolkit's program", true);
  line.json();

  auto& spec = line.add({"prefix", "Print the folder of an install", "cudaenv prefix cudnn"},
                        commands::prefix);
  line.positional("SPEC", spec, "An install or a package; by default, the toolkit");
  line.json();

  bind_exec(line, line.add({"exec", "Run a command with the selected versions",
                            "cudaenv exec --cuda 12.4 -- make -j"},
                           commands::exec));

  auto& env =
      line.add({"env", "Print their environment variables", "cudaenv env 12.4 --format dotenv"},
               commands::env);
  line.positional("SPECS", env.specs, "What to use in place of the selection");
  line.option("--format", "F", env.format,
              "sh, fish, csh, powershell, cmd, dotenv, json or clangd");
  line.json();
}

}  // namespace cudaenv::cli
