#include "cudaenv/base/os/process.hpp"
#include "cudaenv/cli/program.hpp"

int main(int argc, char** argv) {
  using namespace cudaenv::cli;
  cudaenv::prepare_for_heavy_work();
  const auto add_commands = [](CommandLine& line) {
    add_install_commands(line);
    add_maintain_commands(line);
    add_switch_commands(line, cudaenv::commands::local);
    add_check_commands(line);
    add_diagnose_commands(line);
    add_team_commands(line);
    add_shell_commands(line);
    add_self_commands(line);
  };
  return run({add_commands, true}, argc, argv);
}
