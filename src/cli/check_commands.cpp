#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

using namespace commands;

void bind_machine(const Arguments& arguments, MachineOptions& options) {
  arguments.option("--machine", "FILE...", options.files, "Judge the machines in these files",
                   true);
  arguments.option("--driver", "V", options.driver, "Judge a machine with this driver");
}

void bind_check(const Arguments& arguments, CheckOptions& options) {
  arguments.positional("SPECS", options.specs, "What to judge; by default, the selection");
  bind_machine(arguments, options.machine);
  arguments.json(options.json);
}

}  // namespace

void add_check_commands(CommandLine& line) {
  line.start_group("Check");
  line.add(
      {"check", "Say whether a toolkit will work here", "cudaenv check 13.0 --driver 550.54.15"},
      check, bind_check);
}

}  // namespace cudaenv::cli
