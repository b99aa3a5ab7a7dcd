#include "cudaenv/cli/program.hpp"

#include <cstdio>

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/store/root_folder.hpp"

namespace cudaenv::cli {
namespace {

OwnFiles own_files(const Program& program) {
  const Path path = this_executable();
  return {program.is_complete
              ? path.parent_path().parent_path().parent_path() / "bin" / path.filename()
              : path};
}

[[noreturn]] void hand_over(Strings words, const OwnFiles& own, const Variables& variables) {
  if (!is_program(own.complete_program())) {
    throw incomplete_installation(own.complete_program());
  }
  words.insert(words.begin(), own.complete_program());
  replace_process({words, variables});
}

int run_command(const Program& program, const Strings& given, const Variables& variables,
                commands::Console& console) {
  Strings words = given;
  // The integration leads with this where it will evaluate what is printed.
  if (words.size() >= 2 && words.front() == "--shell-code") {
    console.speak_to(parse_shell(words[1]));
    words.erase(words.begin(), words.begin() + 2);
  }
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  // pyenv's users type `init -`.
  if (words.size() >= 2 && words[0] == "init" && words[1] == "-") {
    words.erase(words.begin() + 1);
  }
  CommandLine line;
  program.add_commands(line);
  if (!program.is_complete && line.command_for(words) == nullptr) {
    hand_over(given, own_files(program), variables);
  }
  const CommandLine::Action action = line.parse(words, console);
  if (!action) {
    return 0;
  }
  // `config` has to work where the site-roots setting is faulty.
  const CommandInfo& command = *line.command_for(words);
  const bool needs_sites = command.name != "config";
  const Situation situation{needs_sites ? Root::locate(variables) : Root::own(variables), variables,
                            working_directory()};
  commands::Context context{
      {situation, console, own_files(program), console.shell()}, console, line.wants_json()};
  context.hand_over = [&] { hand_over(given, context.own, variables); };
  // A terminal has to open, whatever the folder holds.
  if (!command.group.empty() && command.name != "init") {
    require_own_folder(situation.root, variables);
  }
  bring_root_up_to_date(context);
  action(context);
  return context.exit_code;
}

int run_and_report(const Program& program, const Strings& words) {
  const Variables variables = process_variables();
  commands::Console console(variables);
  try {
    return run_command(program, words, variables, console);
  } catch (const Error& error) {
    console.fail(error);
    return error.exit_code();
  } catch (const fs::filesystem_error& error) {
    console.fail(system_error("use", Path(error.path1()), error.code()));
  } catch (const std::exception& error) {
    console.fail(Error(k_internal, "{}", error.what()));
  }
  return 1;
}

}  // namespace
int run(const Program& program, int argc, char** argv) noexcept {
  try {
    return run_and_report(program, Strings(argv + 1, argv + argc));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", printable(error.what()).c_str());
    return 1;
  }
}

}  // namespace cudaenv::cli
