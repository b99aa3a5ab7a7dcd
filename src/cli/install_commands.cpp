#include "cudaenv/catalog/source.hpp"
#include "cudaenv/cli/command_line.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv::cli {
namespace {

using namespace commands;

void bind_install(const Arguments& arguments, InstallOptions& options) {
  bind_order(arguments, options);
  arguments.option("--from", "FILE...", options.from, "Install these files or folders", true);
  arguments.option("--for", "FRAMEWORK", options.order.framework,
                   "Install what `recommend --for` gives");
  bind_source(arguments, options.order.source);
  arguments.flag("-l,--list", options.list, "The same as `list --remote`");
  arguments.flag("-s,--skip-existing", options.order.keep_installed,
                 "Skip it if a matching version is installed");
  arguments.flag("-n,--dry-run", options.order.dry_run, "Show what would be downloaded");
  arguments.flag("-f,--force", options.order.force,
                 "Reinstall; accept a file whose hash is not known");
  arguments.json(options.json);
}

void bind_link(const Arguments& arguments, LinkOptions& options) {
  arguments.positional("PATH", options.path,
                       "The toolkit's folder; by default, all that are found");
  arguments.flag("-f,--force", options.force, "Replace another link of the same version");
}

void bind_uninstall(const Arguments& arguments, UninstallOptions& options) {
  arguments.positional("SPECS", options.specs, "What to remove", true);
  arguments.flag("-f,--force", options.force, "Remove it even if it is selected");
  arguments.flag("-n,--dry-run", options.dry_run, "Show what would be removed");
}

void bind_upgrade(const Arguments& arguments, UpgradeOptions& options) {
  UpgradeOrder& order = options.order;
  arguments.positional(
      "SPECS", order.words,
      "Versions to move to, or packages; by default, all get their newest patch release");
  arguments.flag("--all", order.all,
                 "Upgrade your installs and global choice, also inside a project");
  bind_source(arguments, order.source);
  arguments.flag("-n,--dry-run", order.dry_run, "Show what is outdated");
  arguments.flag("-f,--force", order.force, "Switch even if it is incompatible");
  arguments.json(options.json);
}

void bind_prune(const Arguments& arguments, PruneOptions& options) {
  arguments.positional("DIR", options.order.search,
                       "Look for more projects in these folders first");
  arguments.option("--forget", "DIR", options.order.forget, "Stop counting this project");
  arguments.flag("-n,--dry-run", options.order.dry_run, "Only list what would be removed");
  arguments.flag("-y,--yes", options.yes, "Do not ask");
  arguments.json(options.json);
}

void bind_components(const Arguments& arguments, ComponentsOptions& options) {
  arguments.positional("SPEC", options.specs,
                       "The toolkit, installed or not; by default, the selected one");
  bind_source(arguments, options.source);
  arguments.json(options.json);
}

void bind_config(const Arguments& arguments, ConfigOptions& options) {
  arguments.positional("ACTION", options.action, "list, get, set or unset; by default, list");
  arguments.positional("KEY", options.key, enumerate(setting_keys(), "or"));
  arguments.positional("VALUE", options.value, "For set");
  arguments.json(options.json);
}

void bind_clean(const Arguments& arguments, CleanOptions& options) {
  arguments.flag("-n,--dry-run", options.dry_run, "Show what would be removed");
  arguments.json(options.json);
}

void bind_detect(const Arguments& arguments, DetectOptions& options) {
  arguments.positional("DIR", options.directory, "The project's folder; by default, this one");
  arguments.json(options.json);
}

void bind_nothing(const Arguments& /*arguments*/, NoOptions& /*options*/) {}

void bind_list(const Arguments& arguments, ListOptions& options) {
  arguments.alias("versions");
  arguments.positional("PACKAGE", options.package, "Only this package");
  arguments.flag("-r,--remote", options.remote, "List what can be installed");
  arguments.flag("--bare", options.bare, "Print only the names");
  bind_source(arguments, options.source);
  arguments.json(options.json);
}

void bind_update(const Arguments& arguments, UpdateOptions& options) {
  bind_source(arguments, options.source);
}

}  // namespace

void bind_order(const Arguments& arguments, InstallOptions& options) {
  arguments.positional("SPECS", options.specs,
                       "The versions; by default, what the project pins or locks");
  arguments.option("--profile", "P", options.profile, "minimal, default, full or runtime");
  arguments.option("--with", "C", options.with, "Add components, separated by commas");
  arguments.option("--without", "C", options.without,
                   "Leave out components, or `static` for the large static libraries");
  arguments.option("--cuda", "X.Y", options.cuda, "The toolkit that a library's build is for");
  arguments.flag("--locked", options.order.locked, "Fail unless cudaenv.lock decides everything");
  arguments.flag("--no-gcc", options.order.without_gcc, "Do not install a compatible gcc");
}

void add_install_commands(CommandLine& line) {
  add_run_command(line, commands::run);
  line.add({"detect", "Say what this project's files call for", "cudaenv detect"}, detect,
           bind_detect);
  line.start_group("Install");
  line.add({"install", "Install a toolkit or a library",
            "cudaenv install 12.4 cudnn 9 --profile minimal"},
           install, bind_install);
  line.add({"list", "List what is installed, or what can be", "cudaenv list --remote cudnn"}, list,
           bind_list);
  line.add({"components", "List a toolkit's components and their sizes", "cudaenv components 12.4"},
           components, bind_components);
  line.add({"link", "Add an existing toolkit, or a venv's libraries",
            "cudaenv link /usr/local/cuda-11.8"},
           commands::link, bind_link);
  line.start_group("Maintain");
  line.add({"upgrade", "Move to the newest patch release, or to another version",
            "cudaenv upgrade 12.9"},
           upgrade, bind_upgrade);
  line.add({"update", "Refresh the lists of releases", "cudaenv update"}, update, bind_update);
  line.add({"uninstall", "Remove an install", "cudaenv uninstall 12.4.1"}, uninstall,
           bind_uninstall);
  line.add({"prune", "Remove the installs that nothing uses", "cudaenv prune ~/src"}, prune,
           bind_prune);
  line.add({"clean", "Remove partial downloads and unfinished installs", "cudaenv clean"}, clean,
           bind_clean);
  line.add({"config", "Show or change settings", "cudaenv config set source conda"}, config,
           bind_config);
  line.add({"rehash", "Rewrite the shims and activate scripts", "cudaenv rehash"}, commands::rehash,
           bind_nothing);
}

}  // namespace cudaenv::cli
