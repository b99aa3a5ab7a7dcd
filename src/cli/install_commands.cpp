#include "cudaenv/cli/command_line.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv::cli {

void bind_order(CommandLine& line, commands::InstallOptions& options) {
  line.positional(
      "SPECS", options.specs,
      "The versions to get. The default is what the project's .cuda-version or cudaenv.lock names");
  bind_components(line, options);
  line.option("--without", "NAMES", options.without,
              "Leave out these components. `static` leaves out the large static libraries");
  line.option("--cuda", "X.Y", options.cuda,
              "Get the build of a library that is made for this CUDA version");
  line.flag("--locked", options.order.locked,
            "Use exactly what cudaenv.lock lists, and fail if it is missing or out of date");
  line.flag("--no-gcc", options.order.without_gcc,
            "Do not install a gcc, even if this machine has none that nvcc supports");
}

namespace {

void add_install_command(CommandLine& line) {
  auto& install = line.add(
      {"install", "Install a toolkit or a library",
       "cudaenv install 12.4 cudnn 9 --profile minimal",
       "Installs go into cudaenv's own folder and need no sudo. cudaenv never installs a driver."},
      commands::install);
  bind_order(line, install);
  line.option("--from", "FILE...", install.from,
              "Install from these local files or folders instead of downloading", true);
  line.option("--for", "FRAMEWORK", install.order.framework,
              "Install the versions that suit a Python framework such as `torch`, as `recommend "
              "--for` shows them");
  bind_source(line, install.order.source);
  line.flag("-l,--list", install.list, "List what can be installed, as `list --remote` does");
  line.flag("-s,--skip-existing", install.order.keep_installed,
            "Do nothing if a matching version is already installed");
  line.flag("-n,--dry-run", install.order.dry_run,
            "Show what would be downloaded, and install nothing");
  line.flag(
      "-f,--force", install.order.force,
      "Reinstall what is already installed, and accept a file whose hash cudaenv does not know");
  line.json();
}

}  // namespace

void add_install_commands(CommandLine& line) {
  add_run_command(line, commands::run);

  auto& directory = line.add(
      {"detect", "Show which CUDA version and libraries this project needs", "cudaenv detect",
       "The output names the file and line behind each conclusion. Nothing is installed or "
       "changed."},
      commands::detect);
  line.positional("DIR", directory, "The project's folder. The default is the current folder");
  line.json();

  line.start_group("Install");
  add_install_command(line);

  auto& list = line.add({"list", "List the installed versions, or those you can install",
                         "cudaenv list --remote cudnn"},
                        commands::list);
  line.alias("versions");
  line.positional("PACKAGE", list.package, "List only this package, such as cuda or cudnn");
  line.flag("-r,--remote", list.remote, "List the versions that can be installed");
  line.flag("--bare", list.bare, "Print only the names, one to a line");
  bind_source(line, list.source);
  line.json();

  auto& components = line.add(
      {"components", "List a toolkit's components and their sizes", "cudaenv components 12.4"},
      commands::components);
  line.positional("SPEC", components.specs,
                  "The toolkit's version, which does not have to be installed. The default is the "
                  "selected one");
  bind_source(line, components.source);
  line.json();

  auto& link =
      line.add({"link", "Let cudaenv use an existing toolkit, or a venv's libraries",
                "cudaenv link /usr/local/cuda-11.8",
                "The files stay where they are. You can then select them like any other install."},
               commands::link);
  line.positional(
      "PATH", link.path,
      "The folder of the toolkit or venv. Without it, cudaenv links every toolkit that it finds");
  line.flag("-f,--force", link.force, "Replace an existing link to the same version");
}

namespace {

void add_removal_commands(CommandLine& line) {
  auto& uninstall =
      line.add({"uninstall", "Remove an installed toolkit or library", "cudaenv uninstall 12.4.1"},
               commands::uninstall);
  line.positional("SPECS", uninstall.specs, "The versions to remove", true);
  line.flag("-f,--force", uninstall.force, "Remove the install even if it is selected or in use");
  line.flag("-n,--dry-run", uninstall.dry_run, "Show what would be removed, and remove nothing");

  auto& prune =
      line.add({"prune", "Remove the installs that nothing uses", "cudaenv prune ~/src",
                "cudaenv lists the unused installs, and asks before it removes them. It keeps "
                "those that your projects, your global default or a running process use."},
               commands::prune);
  line.positional("DIR", prune.order.search, "Look for more projects in these folders first");
  line.option(
      "--forget", "DIR", prune.order.forget,
      "Forget the project in this folder, so that it no longer keeps installs from being removed");
  line.flag("-n,--dry-run", prune.order.dry_run, "Show what would be removed, and remove nothing");
  line.flag("-y,--yes", prune.yes, "Remove without asking for confirmation");
  line.json();

  auto& dry_run =
      line.add({"clean", "Remove partial downloads and unfinished installs", "cudaenv clean"},
               commands::clean);
  line.flag("-n,--dry-run", dry_run, "Show what would be removed, and remove nothing");
  line.json();
}

}  // namespace

void add_maintain_commands(CommandLine& line) {
  line.start_group("Maintain");
  auto& upgrade = line.add(
      {"upgrade", "Move to the newest patch release, or to another version", "cudaenv upgrade 12.9",
       "In a project, this upgrades the nearest .cuda-version and its lock. Elsewhere, it upgrades "
       "your global default and your installs. The old installs stay until you run `cudaenv "
       "prune`."},
      commands::upgrade);
  line.positional("SPECS", upgrade.words,
                  "The versions to move to, or the packages to upgrade. By default, every package "
                  "gets its newest patch release");
  line.flag("--all", upgrade.all,
            "Upgrade your installs and your global default, even when you are in a project");
  bind_source(line, upgrade.source);
  line.flag("-n,--dry-run", upgrade.dry_run, "Show what is outdated, and change nothing");
  line.flag("-f,--force", upgrade.force,
            "Upgrade even if the new version is incompatible with this machine");
  line.json();

  auto& source =
      line.add({"update", "Refresh the lists of releases that can be installed", "cudaenv update"},
               commands::update);
  bind_source(line, source);

  add_removal_commands(line);

  auto& config = line.add({"config", "Show or change settings", "cudaenv config set source conda"},
                          commands::config);
  line.positional("ACTION", config.action, "One of list, get, set and unset. The default is list");
  line.positional("KEY", config.key, "The setting: " + enumerate(setting_keys(), "or"));
  line.positional("VALUE", config.value, "The new value, for `set`");
  line.json();

  line.add({"rehash", "Rewrite the shims and the installs' activate scripts", "cudaenv rehash"},
           commands::rehash);

  line.start_group("");
  auto& supply = line.add(
      {"supply", "Add a component that a running build needs", "cudaenv supply 12.4.1 libcufft"},
      commands::supply);
  line.option("--source", "SOURCE", supply.source, "The source that `run` was given");
  line.option("--without", "NAMES", supply.without, "What the project leaves out");
  line.positional("TOOLKIT", supply.toolkit, "The install's name", true);
  line.positional("COMPONENT", supply.component, "The component", true);
}

}  // namespace cudaenv::cli
