#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

void bind_platforms(CommandLine& line, Strings& platforms) {
  line.option("--platform", "P", platforms,
              enumerate(platform_names(), "or") + ", separated by commas");
}

}  // namespace

void add_team_commands(CommandLine& line) {
  line.start_group("Share");
  auto& lock = line.add({"lock", "Record the project's exact versions and hashes",
                         "cudaenv lock --platform x86_64,sbsa"},
                        commands::lock);
  bind_platforms(line, lock.platforms);
  line.flag("--update", lock.update, "Lock the newest that the pin allows");
  bind_source(line, lock.source);

  auto& ci = line.add(
      {"ci", "Install, and export the environment to later CI steps", "cudaenv ci --locked"},
      commands::ci);
  bind_order(line, ci.install);
  bind_source(line, ci.install.order.source);
  line.option("--format", "F", ci.format,
              "github, azure, circleci, sh, powershell, dotenv or docker; by default, the one "
              "that is running");
  line.flag("--cache-key", ci.cache_key, "Only print a key for caching the installs");

  auto& mirror = line.add({"mirror", "Make a mirror for machines with no internet",
                           "cudaenv mirror /srv/cuda 12.4 cudnn 9"},
                          commands::mirror);
  line.positional("DIR", mirror.directory, "The folder to fill", true);
  bind_order(line, mirror.install);
  bind_platforms(line, mirror.platforms);

  auto& modulefiles =
      line.add({"modulefiles", "Write Lmod or Tcl modules", "cudaenv modulefiles /opt/modules"},
               commands::modulefiles);
  line.positional("DIR", modulefiles.directory, "The folder for `module use`", true);
  line.option("--format", "F", modulefiles.format, "lua, for Lmod, or tcl");
}

}  // namespace cudaenv::cli
