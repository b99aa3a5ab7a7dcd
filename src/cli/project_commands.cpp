#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

using namespace commands;

void bind_run(const Arguments& arguments, RunOptions& options) {
  InstallOptions& install = options.install;
  arguments.option("--with", "C", install.with, "Add components or libraries, separated by commas");
  arguments.option("--profile", "P", install.profile,
                   "A profile, instead of what the source files use");
  bind_source(arguments, install.order.source);
  arguments.flag("--no-gcc", install.order.without_gcc, "Do not install a compatible gcc");
  arguments.flag("-n,--dry-run", install.order.dry_run,
                 "Show what would be downloaded, and run nothing");
  arguments.json(install.json);
  bind_exec(arguments, options.exec);
}

}  // namespace

void bind_source(const Arguments& arguments, std::string& source) {
  arguments.option("--source", "S", source, "nvidia or conda, or both in the order to try");
}

void add_run_command(CommandLine& line, void (*run)(const RunOptions&, Context&)) {
  line.start_group("Build");
  line.add({"run", "Install what this project needs, and run a command", "cudaenv run -- make -j"},
           run, bind_run);
}

}  // namespace cudaenv::cli
