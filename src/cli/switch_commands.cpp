#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

using namespace commands;

void bind_switch(const Arguments& arguments, SwitchOptions& options) {
  arguments.positional("SPECS", options.specs, "What to select; with none, show what is set");
  arguments.flag("--unset", options.unset, "Clear the choice of the packages named, or of all");
  arguments.flag("-f,--force", options.force, "Switch even if it is incompatible or not installed");
}

void bind_use(const Arguments& arguments, SwitchOptions& options) {
  arguments.alias("shell");
  bind_switch(arguments, options);
}

void bind_local(const Arguments& arguments, LocalOptions& options) {
  bind_switch(arguments, options);
  arguments.flag("--detect", options.detect, "Pin what `detect` finds");
  arguments.option("--for", "FRAMEWORK", options.framework, "Pin what `recommend --for` gives");
  arguments.option("--profile", "P", options.profile, "minimal, default, full or runtime");
  arguments.option("--with", "C", options.with, "Add components, separated by commas");
}

void bind_current(const Arguments& arguments, CurrentOptions& options) {
  arguments.alias("version");
  arguments.flag("--short", options.brief, "Only the toolkit's version, for a prompt");
  arguments.json(options.json);
}

void bind_which(const Arguments& arguments, WhichOptions& options) {
  arguments.positional("PROGRAM", options.program, "A toolkit's program", true);
  arguments.json(options.json);
}

void bind_prefix(const Arguments& arguments, PrefixOptions& options) {
  arguments.positional("SPEC", options.spec, "An install or a package; by default, the toolkit");
  arguments.json(options.json);
}

void bind_env(const Arguments& arguments, EnvOptions& options) {
  arguments.positional("SPECS", options.specs, "What to use in place of the selection");
  arguments.option("--format", "F", options.format,
                   "sh, fish, csh, powershell, cmd, dotenv, json or clangd");
  arguments.json(options.json);
}

}  // namespace

void bind_exec(const Arguments& arguments, ExecOptions& options) {
  for (const Package& package : all_packages()) {
    arguments.option("--" + package.name, "R", options.requests[package.name],
                     "The version of " + package.title);
  }
  arguments.command_words(options.command);
}

void add_switch_commands(CommandLine& line, void (*local)(const LocalOptions&, Context&)) {
  line.start_group("Switch");
  line.add({"use", "Select for this shell", "cudaenv use 12.4 cudnn 9"}, use, bind_use);
  line.add({"local", "Select for this folder, in .cuda-version", "cudaenv local 12.4"}, local,
           bind_local);
  line.add({"global", "Select the default", "cudaenv global 12.9"}, global, bind_switch);
  line.add({"current", "Show what is selected, and by what", "cudaenv current"}, current,
           bind_current);
  line.add({"which", "Print the real path of a program", "cudaenv which nvcc"}, which, bind_which);
  line.add({"prefix", "Print the folder of an install", "cudaenv prefix cudnn"}, prefix,
           bind_prefix);
  line.add(
      {"exec", "Run a command with the selected versions", "cudaenv exec --cuda 12.4 -- make -j"},
      exec, bind_exec);
  line.add({"env", "Print their environment variables", "cudaenv env 12.4 --format dotenv"}, env,
           bind_env);
}

}  // namespace cudaenv::cli
