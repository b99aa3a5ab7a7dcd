#include "cudaenv/cli/command_line.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv::cli {

void bind_order(CommandLine& line, commands::InstallOptions& options) {
  line.positional("SPECS", options.specs,
                  "The versions; by default, what the project pins or locks");
  line.option("--profile", "P", options.profile, "minimal, default, full or runtime");
  line.option("--with", "C", options.with, "Add components, separated by commas");
  line.option("--without", "C", options.without,
              "Leave out components, or `static` for the large static libraries");
  line.option("--cuda", "X.Y", options.cuda, "The toolkit that a library's build is for");
  line.flag("--locked", options.order.locked, "Fail unless cudaenv.lock decides everything");
  line.flag("--no-gcc", options.order.without_gcc, "Do not install a compatible gcc");
}

void add_install_commands(CommandLine& line) {
  add_run_command(line, commands::run);

  auto& directory = line.add({"detect", "Say what this project's files call for", "cudaenv detect"},
                             commands::detect);
  line.positional("DIR", directory, "The project's folder; by default, this one");
  line.json();

  line.start_group("Install");
  auto& install = line.add({"install", "Install a toolkit or a library",
                            "cudaenv install 12.4 cudnn 9 --profile minimal"},
                           commands::install);
  bind_order(line, install);
  line.option("--from", "FILE...", install.from, "Install these files or folders", true);
  line.option("--for", "FRAMEWORK", install.order.framework,
              "Install what `recommend --for` gives");
  bind_source(line, install.order.source);
  line.flag("-l,--list", install.list, "The same as `list --remote`");
  line.flag("-s,--skip-existing", install.order.keep_installed,
            "Skip it if a matching version is installed");
  line.flag("-n,--dry-run", install.order.dry_run, "Show what would be downloaded");
  line.flag("-f,--force", install.order.force, "Reinstall; accept a file whose hash is not known");
  line.json();

  auto& list =
      line.add({"list", "List what is installed, or what can be", "cudaenv list --remote cudnn"},
               commands::list);
  line.alias("versions");
  line.positional("PACKAGE", list.package, "Only this package");
  line.flag("-r,--remote", list.remote, "List what can be installed");
  line.flag("--bare", list.bare, "Print only the names");
  bind_source(line, list.source);
  line.json();

  auto& components = line.add(
      {"components", "List a toolkit's components and their sizes", "cudaenv components 12.4"},
      commands::components);
  line.positional("SPEC", components.specs,
                  "The toolkit, installed or not; by default, the selected one");
  bind_source(line, components.source);
  line.json();

  auto& link = line.add({"link", "Add an existing toolkit, or a venv's libraries",
                         "cudaenv link /usr/local/cuda-11.8"},
                        commands::link);
  line.positional("PATH", link.path, "The toolkit's folder; by default, all that are found");
  line.flag("-f,--force", link.force, "Replace another link of the same version");
}

void add_maintain_commands(CommandLine& line) {
  line.start_group("Maintain");
  auto& upgrade = line.add({"upgrade", "Move to the newest patch release, or to another version",
                            "cudaenv upgrade 12.9"},
                           commands::upgrade);
  line.positional(
      "SPECS", upgrade.words,
      "Versions to move to, or packages; by default, all get their newest patch release");
  line.flag("--all", upgrade.all, "Upgrade your installs and global choice, also inside a project");
  bind_source(line, upgrade.source);
  line.flag("-n,--dry-run", upgrade.dry_run, "Show what is outdated");
  line.flag("-f,--force", upgrade.force, "Switch even if it is incompatible");
  line.json();

  auto& source =
      line.add({"update", "Refresh the lists of releases", "cudaenv update"}, commands::update);
  bind_source(line, source);

  auto& uninstall =
      line.add({"uninstall", "Remove an install", "cudaenv uninstall 12.4.1"}, commands::uninstall);
  line.positional("SPECS", uninstall.specs, "What to remove", true);
  line.flag("-f,--force", uninstall.force, "Remove it even if it is selected");
  line.flag("-n,--dry-run", uninstall.dry_run, "Show what would be removed");

  auto& prune = line.add({"prune", "Remove the installs that nothing uses", "cudaenv prune ~/src"},
                         commands::prune);
  line.positional("DIR", prune.order.search, "Look for more projects in these folders first");
  line.option("--forget", "DIR", prune.order.forget, "Stop counting this project");
  line.flag("-n,--dry-run", prune.order.dry_run, "Only list what would be removed");
  line.flag("-y,--yes", prune.yes, "Do not ask");
  line.json();

  auto& dry_run =
      line.add({"clean", "Remove partial downloads and unfinished installs", "cudaenv clean"},
               commands::clean);
  line.flag("-n,--dry-run", dry_run, "Show what would be removed");
  line.json();

  auto& config = line.add({"config", "Show or change settings", "cudaenv config set source conda"},
                          commands::config);
  line.positional("ACTION", config.action, "list, get, set or unset; by default, list");
  line.positional("KEY", config.key, enumerate(setting_keys(), "or"));
  line.positional("VALUE", config.value, "For set");
  line.json();

  line.add({"rehash", "Rewrite the shims and activate scripts", "cudaenv rehash"},
           commands::rehash);

  line.start_group("");
  auto& supply = line.add({"supply", "Add the component that a call of a build lacks",
                           "cudaenv supply 12.4.1 libcufft"},
                          commands::supply);
  line.option("--source", "S", supply.source, "The source that `run` was given");
  line.option("--without", "C", supply.without, "What the project leaves out");
  line.positional("TOOLKIT", supply.toolkit, "The install's name", true);
  line.positional("COMPONENT", supply.component, "The component", true);
}

}  // namespace cudaenv::cli
