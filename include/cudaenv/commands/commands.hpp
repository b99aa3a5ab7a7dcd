#pragma once

#include "cudaenv/commands/context.hpp"
#include "cudaenv/manage/install/prune.hpp"
#include "cudaenv/manage/install/upgrade.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/manage/run/run.hpp"
#include "cudaenv/manage/run/supply.hpp"
#include "cudaenv/manage/switch/pin.hpp"

// Each command is a function from a plain options struct, in a file of its own.

namespace cudaenv::commands {

struct InstallOptions {
  Order order;  ///< Its flags and texts; `read` adds what has to be parsed.
  Strings specs;
  std::string cuda;
  std::string profile;
  Strings with;
  Strings without;
  Strings from;
  bool list = false;

  Order read() const;
};
void install(const InstallOptions& options, Context& context);
void show_installs(const std::vector<Resolved>& done, const InstallOptions& options,
                   const Context& context);

struct LockOptions {
  Strings platforms;
  std::string source;
  bool update = false;
};
void lock(const LockOptions& options, Context& context);

struct CiOptions {
  InstallOptions install;
  std::string format;
  bool cache_key = false;
};
void ci(const CiOptions& options, Context& context);

struct MirrorOptions {
  std::string directory;
  InstallOptions install;
  Strings platforms;
};
void mirror(const MirrorOptions& options, Context& context);

struct ModulefilesOptions {
  std::string directory;
  std::string format = "lua";
};
void modulefiles(const ModulefilesOptions& options, Context& context);

struct LinkOptions {
  std::string path;
  bool force = false;
};
void link(const LinkOptions& options, Context& context);

struct UninstallOptions {
  Strings specs;
  bool force = false;
  bool dry_run = false;
};
void uninstall(const UninstallOptions& options, Context& context);
void upgrade(const UpgradeOrder& order, Context& context);

struct PruneOptions {
  PruneOrder order;
  bool yes = false;
};
void prune(const PruneOptions& options, Context& context);

struct ComponentsOptions {
  Strings specs;
  std::string source;
};
void components(const ComponentsOptions& options, Context& context);

struct ConfigOptions {
  std::string action;
  std::string key;
  std::string value;
};
void config(const ConfigOptions& options, Context& context);
void clean(const bool& dry_run, Context& context);

struct ListOptions {
  std::string package;
  std::string source;
  bool remote = false;
  bool bare = false;

  auto packages() const { return packages_named(package.empty() ? Strings() : Strings{package}); }
};
void list(const ListOptions& options, Context& context);
/// Its name, source, size, contents and projects.
Strings install_row(const InstalledPackage& held, const char* projects_lead,
                    const Context& context);

void update(const std::string& source, Context& context);

void use(const SwitchOptions& options, Context& context);
struct LocalOptions : SwitchOptions {
  std::string profile;
  Strings with;
  std::string framework;
  bool detect = false;
};
void local(const LocalOptions& options, Context& context);
/// For the program that starts quickly. It hands over where versions have to be chosen.
void local_quickly(const LocalOptions& options, Context& context);
/// What both do once that has been done.
void pin_locally(const LocalOptions& options, PinAdditions additions, Context& context);
void global(const SwitchOptions& options, Context& context);

struct CurrentOptions {
  bool brief = false;
};
void current(const CurrentOptions& options, Context& context);
void which(const std::string& name, Context& context);
void prefix(const Strings& spec, Context& context);

struct ExecOptions {
  std::map<std::string, std::string> requests;  ///< By package name; empty where not given.
  Strings command;

  Specs specs() const;
};
void exec(const ExecOptions& options, Context& context);

struct RunOptions {
  ExecOptions exec;
  InstallOptions install;

  RunRequest read(const Context& context) const;
};
void run(const RunOptions& options, Context& context);
/// For the program that starts quickly. It hands over unless all is in place.
void run_quickly(const RunOptions& options, Context& context);
void supply(const SupplyRequest& request, Context& context);
void detect(const std::string& directory, Context& context);

struct EnvOptions {
  Strings specs;
  std::string format = k_own_system.usual_shell;
};
void env(const EnvOptions& options, Context& context);

struct ShellOptions {
  std::string shell;  ///< Empty for the user's login shell.
  bool dry_run = false;
  bool undo = false;

  std::string name(const Variables& variables) const {
    return !shell.empty()          ? shell
           : k_own_system.is_posix ? value_of(variables, "SHELL")
                                   : k_own_system.usual_shell;
  }
};
void init(const ShellOptions& options, Context& context);
void setup(const ShellOptions& options, Context& context);
void completions(const ShellOptions& options, Context& context);

/// `said` is the digest of the warnings that this shell was last shown.
void hook(const std::string& said, Context& context);

void rehash(Context& context);

struct CheckOptions {
  Strings specs;
  MachineOptions machine;
  std::string framework;
};
void check(const CheckOptions& options, Context& context);
void recommend(const CheckOptions& options, Context& context);

struct ArchOptions {
  Strings specs;
  MachineOptions machine;
  std::string format;
};
void arch(const ArchOptions& options, Context& context);
void driver(const MachineOptions& options, Context& context);
void machine(Context& context);

struct DoctorOptions {
  std::string version;
  bool report = false;
};
void doctor(const DoctorOptions& options, Context& context);

struct ExplainOptions {
  std::string file;
  MachineOptions machine;
  bool list = false;
};
void explain(const ExplainOptions& options, Context& context);
void verify(Context& context);

struct InspectOptions {
  std::string file;
  MachineOptions machine;
};
void inspect(const InspectOptions& options, Context& context);

struct SamplesOptions {
  Strings words;
  Strings arguments;
  std::string directory;
};
void samples(const SamplesOptions& options, Context& context);

struct EachOptions {
  std::map<std::string, std::string> requests;  ///< By package name, separated by commas.
  Strings command;
  std::string repeat = "1";
  std::string output = "cudaenv-each";
};
void each(const EachOptions& options, Context& context);

void ask_source(const std::string& package, Context& context);
void ask_nvml(const std::string& library, Context& context);
void load_library(const std::string& library, Context& context);

}  // namespace cudaenv::commands
