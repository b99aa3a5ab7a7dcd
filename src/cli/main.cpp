#include <cstdio>

#include "cudaenv/base/process.hpp"
#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

int run_command(Strings words, const Variables& variables, commands::Console& console) {
  // The integration leads with this where it will evaluate what is printed.
  if (words.size() >= 2 && words.front() == "--shell-code") {
    console.speak_to(parse_shell(words[1]));
    words.erase(words.begin(), words.begin() + 2);
  }
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  CommandLine line;
  add_install_commands(line);
  add_switch_commands(line);
  add_check_commands(line);
  add_diagnose_commands(line);
  add_team_commands(line);
  add_shell_commands(line);
  const CommandLine::Action action = line.parse(words, console);
  if (!action) {
    return 0;
  }
  commands::Context context{
      {Root::locate(variables), variables, working_directory()}, console, {this_executable()}};
  action(context);
  return context.exit_code;
}

int run(const Strings& words) {
  const Variables variables = process_variables();
  commands::Console console(variables);
  try {
    return run_command(words, variables, console);
  } catch (const Error& error) {
    console.fail(error);
    return error.exit_code();
  } catch (const fs::filesystem_error& error) {
    console.fail(Error("cannot use {}: {}", error.path1().string(), error.code().message()));
    return 1;
  }
}

}  // namespace
}  // namespace cudaenv::cli

int main(int argc, char** argv) {
  try {
    return cudaenv::cli::run(cudaenv::Strings(argv + 1, argv + argc));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
