#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {

void bind_source(CommandLine& line, std::string& source) {
  line.option("--source", "SOURCE", source,
              "Where to download from: `nvidia`, `conda`, or both in the order to try, as in "
              "`conda,nvidia`");
}

void add_run_command(CommandLine& line,
                     void (*run)(const commands::RunOptions&, commands::Context&)) {
  line.start_group("Build");
  auto& options = line.add(
      {"run", "Install what this project needs, and run a command", "cudaenv run -- make -j",
       "cudaenv reads the project's files to choose a CUDA toolkit and libraries that work on this "
       "machine. It installs what is missing, and then runs the command with them. An option such "
       "as `--cuda 12.4`, a `cudaenv use` in this shell or a .cuda-version file overrides that "
       "choice. On Linux, cudaenv also adjusts compiler calls that would fail, and reports each "
       "kind of change after the command ends."},
      run);
  line.option(
      "--with", "NAMES", options.install.with,
      "Also install these components or libraries, separated by commas, as in `cublas,cudnn`");
  line.option("--profile", "PROFILE", options.install.profile,
              "Install this profile (minimal, default, full or runtime) instead of the components "
              "that the source files use");
  bind_source(line, options.install.order.source);
  line.flag("--no-gcc", options.install.order.without_gcc,
            "Do not install a gcc, even if this machine has none that nvcc supports");
  line.flag("--verbatim", options.install.order.verbatim,
            "Do not adjust the build's compiler calls, such as its GPU architectures or its host "
            "compiler");
  line.flag("-n,--dry-run", options.install.order.dry_run,
            "Show what would be downloaded, and run nothing");
  line.json();
  bind_exec(line, options.exec);
}

}  // namespace cudaenv::cli
