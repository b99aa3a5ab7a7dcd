#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

using namespace commands;

void bind_platforms(const Arguments& arguments, Strings& platforms) {
  arguments.option("--platform", "P", platforms,
                   enumerate(platform_names(), "or") + ", separated by commas");
}

void bind_lock(const Arguments& arguments, LockOptions& options) {
  bind_platforms(arguments, options.platforms);
  arguments.flag("--update", options.update, "Lock the newest that the pin allows");
  bind_source(arguments, options.source);
}

void bind_ci(const Arguments& arguments, CiOptions& options) {
  bind_order(arguments, options.install);
  bind_source(arguments, options.install.order.source);
  arguments.option("--format", "F", options.format,
                   "github, azure, circleci, sh, powershell, dotenv or docker; by default, the one "
                   "that is running");
  arguments.flag("--cache-key", options.cache_key, "Only print a key for caching the installs");
}

void bind_mirror(const Arguments& arguments, MirrorOptions& options) {
  arguments.positional("DIR", options.directory, "The folder to fill", true);
  bind_order(arguments, options.install);
  bind_platforms(arguments, options.platforms);
}

void bind_modulefiles(const Arguments& arguments, ModulefilesOptions& options) {
  arguments.positional("DIR", options.directory, "The folder for `module use`", true);
  arguments.option("--format", "F", options.format, "lua, for Lmod, or tcl");
}

}  // namespace

void add_team_commands(CommandLine& line) {
  line.start_group("Share");
  line.add({"lock", "Record the project's exact versions and hashes",
            "cudaenv lock --platform x86_64,sbsa"},
           commands::lock, bind_lock);
  line.add({"ci", "Install, and export the environment to later CI steps", "cudaenv ci --locked"},
           ci, bind_ci);
  line.add({"mirror", "Make a mirror for machines with no internet",
            "cudaenv mirror /srv/cuda 12.4 cudnn 9"},
           mirror, bind_mirror);
  line.add({"modulefiles", "Write Lmod or Tcl modules", "cudaenv modulefiles /opt/modules"},
           modulefiles, bind_modulefiles);
}

}  // namespace cudaenv::cli
