#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

void bind_platforms(CommandLine& line, Strings& platforms) {
  line.option(
      "--platform", "NAMES", platforms,
      "The platforms to include, separated by commas: " + enumerate(platform_names(), "or"));
}

}  // namespace

void add_team_commands(CommandLine& line) {
  line.start_group("Share");
  auto& lock = line.add({"lock", "Record exact versions and hashes in cudaenv.lock",
                         "cudaenv lock --platform x86_64,sbsa",
                         "The lock is written beside .cuda-version. Commit both files, so that "
                         "everyone who installs the project gets the same files."},
                        commands::lock);
  bind_platforms(line, lock.platforms);
  line.flag("--update", lock.update,
            "Move the lock to the newest releases that .cuda-version allows");
  bind_source(line, lock.source);

  auto& ci = line.add(
      {"ci", "Install in CI, and pass the environment to later steps", "cudaenv ci --locked"},
      commands::ci);
  bind_order(line, ci.install);
  bind_source(line, ci.install.order.source);
  line.option("--format", "FORMAT", ci.format,
              "How to pass the environment on: github, azure, circleci, sh, powershell, dotenv or "
              "docker. The default is the CI system that is running");
  line.flag("--cache-key", ci.cache_key,
            "Print a key for caching the installs, and install nothing");

  auto& mirror = line.add({"mirror", "Make a mirror for machines with no internet",
                           "cudaenv mirror /srv/cuda 12.4 cudnn 9",
                           "This downloads the versions into a folder. On the other machines, set "
                           "CUDAENV_MIRROR to that folder's address."},
                          commands::mirror);
  line.positional("DIR", mirror.directory, "The folder to download the mirror into", true);
  bind_order(line, mirror.install);
  bind_platforms(line, mirror.platforms);

  auto& modulefiles = line.add({"modulefiles", "Write Lmod or Tcl modulefiles for the installs",
                                "cudaenv modulefiles /opt/modules"},
                               commands::modulefiles);
  line.positional("DIR", modulefiles.directory,
                  "The folder to write them to, which you then give to `module use`", true);
  line.option("--format", "FORMAT", modulefiles.format,
              "The language of the modulefiles: lua (for Lmod) or tcl");
}

}  // namespace cudaenv::cli
