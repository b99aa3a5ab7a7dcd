#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {

void bind_source(CommandLine& line, std::string& source) {
  line.option("--source", "S", source, "nvidia or conda, or both in the order to try");
}

void add_run_command(CommandLine& line,
                     void (*run)(const commands::RunOptions&, commands::Context&)) {
  line.start_group("Build");
  auto& options = line.add(
      {"run", "Install what this project needs, and run a command", "cudaenv run -- make -j"}, run);
  line.option("--with", "C", options.install.with,
              "Add components or libraries, separated by commas");
  line.option("--profile", "P", options.install.profile,
              "A profile, instead of what the source files use");
  bind_source(line, options.install.order.source);
  line.flag("--no-gcc", options.install.order.without_gcc, "Do not install a compatible gcc");
  line.flag("--verbatim", options.install.order.verbatim,
            "Change no call of the build's compilers");
  line.flag("-n,--dry-run", options.install.order.dry_run,
            "Show what would be downloaded, and run nothing");
  line.json();
  bind_exec(line, options.exec);
}

}  // namespace cudaenv::cli
