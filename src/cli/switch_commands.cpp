#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

void bind_switch(CommandLine& line, SwitchOptions& options) {
  line.positional("SPECS", options.specs,
                  "The versions to select. Without any, the command shows what is set");
  line.flag(
      "--unset", options.unset,
      "Clear the choice for the packages that you name, or for all packages if you name none");
  line.flag("-f,--force", options.force,
            "Select the version even if it is incompatible or not installed");
}

}  // namespace

void bind_exec(CommandLine& line, commands::ExecOptions& options) {
  for (const Package& package : all_packages()) {
    line.option("--" + package.name, "VERSION", options.requests[package.name],
                "Use this version of " + package.title);
  }
  line.command_words(options.command);
}

namespace {

void add_selection_queries(CommandLine& line) {
  auto& current =
      line.add({"current", "Show the selected versions, and what selected them", "cudaenv current"},
               commands::current);
  line.alias("version");
  line.flag("--short", current.brief,
            "Print only the toolkit's version, for example in a shell prompt");
  line.json();

  auto& program = line.add({"which", "Print the real path of a program", "cudaenv which nvcc"},
                           commands::which);
  line.positional("PROGRAM", program, "The name of a toolkit's program, such as nvcc", true);
  line.json();

  auto& spec = line.add({"prefix", "Print the folder of an install", "cudaenv prefix cudnn"},
                        commands::prefix);
  line.positional(
      "SPEC", spec,
      "A version or a package, such as `12.4` or `cudnn`. The default is the selected toolkit");
  line.json();
}

}  // namespace

void add_switch_commands(CommandLine& line,
                         void (*local)(const commands::LocalOptions&, commands::Context&)) {
  line.start_group("Switch");
  auto& use = line.add({"use", "Select versions for the current shell", "cudaenv use 12.4 cudnn 9",
                        "This choice overrides .cuda-version and your global default. It needs the "
                        "shell integration, which `cudaenv setup` adds."},
                       commands::use);
  line.alias("shell");
  bind_switch(line, use);

  auto& pin =
      line.add({"local", "Select versions for this project, in .cuda-version", "cudaenv local 12.4",
                "This writes .cuda-version in the current folder. The file applies to this folder "
                "and the folders below it."},
               local);
  bind_switch(line, pin);
  line.flag("--detect", pin.detect,
            "Read the project's files, and pin the versions that `run` would use");
  line.option("--for", "FRAMEWORK", pin.framework,
              "Pin the versions that suit a Python framework such as `torch`, as `recommend --for` "
              "shows them");
  bind_components(line, pin);

  bind_switch(line, line.add({"global", "Select your default versions", "cudaenv global 12.9",
                              "The default applies wherever neither `cudaenv use` nor a "
                              ".cuda-version file selects a version."},
                             commands::global));

  add_selection_queries(line);

  bind_exec(line,
            line.add({"exec", "Run a command with the selected versions",
                      "cudaenv exec --cuda 12.4 -- make -j",
                      "Unlike `run`, `exec` installs nothing and does not adjust compiler calls."},
                     commands::exec));

  auto& env = line.add({"env", "Print the environment variables for the selected versions",
                        "cudaenv env 12.4 --format dotenv"},
                       commands::env);
  line.positional("SPECS", env.specs, "The versions to use instead of the selected ones");
  line.option("--format", "FORMAT", env.format,
              "The output format: sh, fish, csh, powershell, cmd, dotenv, json or clangd");
  line.json();
}

}  // namespace cudaenv::cli
