// The program behind every shim, linked statically so that it starts in well under a millisecond.
// Under its name in a root it serves the activate scripts. Under its name in libexec it takes over
// from a root's older copy, and its arguments are that root and the copy's own.

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/base/os/terminal.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/select/programs.hpp"
#include "cudaenv/select/python_path.hpp"
#include "cudaenv/shell/shell_code.hpp"
#include "cudaenv/shell/shim_cache.hpp"
#include "cudaenv/shell/shims.hpp"
#include "print_plainly.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_depth_variable = "CUDAENV_SHIM_DEPTH";
constexpr std::uint64_t k_deepest = 8;

/// A shim serves the root that it stands in, so it needs no variable under cron or an editor.
Root own_root(const Root& physical, const Variables& variables) {
  const auto is_physical = [&](const Root& root) {
    return root.path() == physical.path() || is_same_folder(root.path(), physical.path());
  };
  try {
    // The user's name for that root may go through a link, or it may be one of their site roots.
    Root named = Root::locate(variables);
    if (is_physical(named) || std::ranges::any_of(named.sites(), is_physical)) {
      return named;
    }
  } catch (const Error&) {
    return physical.with_sites(variables);
  }
  return physical.with_sites(variables);
}

/// A wrapper script further down PATH may call the shim again, without end.
void count_forwarding(Variables& variables, const Path& program) {
  const std::uint64_t depth = parse_number(value_of(variables, k_depth_variable)).value_or(0);
  if (depth >= k_deepest) {
    throw Error(k_no_program, "{} calls cudaenv's shim, which calls it again", program.string())
        .with_hint("select a toolkit with `cudaenv use`, or take that wrapper off PATH");
  }
  variables[k_depth_variable] = std::to_string(depth + 1);
}

/// The installs that the caller was started with, unless it has chosen others since.
Specs inherited_specs(const Variables& variables) {
  const Specs specs = parse_specs({value_of(variables, k_shim_variable)});
  const Specs all = specs.empty() ? specs : with_no_other_library(specs);
  return std::ranges::all_of(all,
                             [&](const Request& each) {
                               const std::string chosen =
                                   value_of(variables, each.package().selector_variable());
                               return chosen.empty() || chosen == each.str() ||
                                      Request(each.package(), chosen).matches(each.pattern());
                             })
             ? all
             : Specs();
}

/// A profiler or a debugger does. A build has no time to look for Python at each call of nvcc.
bool may_start_python(const std::string& name, const Strings& arguments) {
  return name != "nvcc" && (arguments.size() > 1 || name.ends_with("gdb") || name.ends_with("-ui"));
}

ShimTarget choose_target(const std::string& name, bool keeps_wheels, Situation situation) {
  const Selection selection = select(situation, inherited_specs(situation.variables));
  for (const Error& warning : selection.ignored) {
    print_plainly("warning", warning);
  }
  const Path program = locate_program(name, selection, situation);
  selection.require_usable();
  note_use(selection, situation);
  const Environment environment =
      keeps_wheels ? environment_with_wheels(selection, situation, {.runs_a_command = true})
                   : environment_for(selection, situation);
  Variables variables = activate(std::move(situation.variables), environment);
  if (!selection.toolkit.install) {
    count_forwarding(variables, program);
  }
  return {program, name == "nvcc" ? environment.ccbin : Path(), std::move(variables)};
}

[[noreturn]] void forward(Strings arguments, const Root& physical, const Path& executable) {
  const std::string name = program_name(arguments.front());
  const Path directory = working_directory();
  const bool keeps_wheels = may_start_python(name, arguments);
  const auto choose = [&](const Variables& variables) {
    return choose_target(name, keeps_wheels, {own_root(physical, variables), variables, directory});
  };
  // The search for wheels, and Windows, ask the system things that no LookupLog notes.
  ShimTarget target =
      keeps_wheels || k_is_windows
          ? choose(process_variables())
          : ShimCache(physical, executable, name, directory).target(process_variables(), choose);
  const bool names_a_compiler = std::ranges::any_of(arguments, [](const std::string& argument) {
    return argument.starts_with("-ccbin") || argument.starts_with("--compiler-bindir");
  });
  if (!target.ccbin.empty() && !names_a_compiler) {
    arguments.insert(arguments.begin() + 1, {"-ccbin", target.ccbin});
  }
  // nvcc finds its headers and helpers from argv[0].
  arguments.front() = target.program;
  replace_process({std::move(arguments), std::move(target.variables)});
}

Variables activated(const Specs& specs, const Situation& situation) {
  const Selection selection = select(situation, specs);
  for (const Request& request : specs) {
    if (const auto& problem = selection.find(request.package())->problem) {
      throw Error(*problem);
    }
  }
  note_use(selection, situation, true);
  return activate(with_selectors(situation.variables, specs),
                  environment_with_wheels(selection, situation));
}

/// For a modulefile, which cannot know the Pythons of whoever loads it.
void print_entries_for_python(const std::string& folder, const Situation& situation) {
  Environment environment{{}, {}, {{"LD_LIBRARY_PATH", {folder}}}};
  keep_wheels(environment, {}, situation);
  Strings& entries = environment.leading_entries.at("LD_LIBRARY_PATH");
  entries.pop_back();
  write_to(Stream::output, as_list(entries));
}

void serve_activate_script(const Strings& arguments, const Situation& situation) {
  if (arguments.size() == 3 && arguments[1] == "wheels") {
    print_entries_for_python(arguments[2], situation);
    return;
  }
  if (arguments.size() < 3 || (arguments[1] != "activate" && arguments[1] != "deactivate")) {
    throw Error(k_usage, "this program is run by shims and activate scripts");
  }
  const Specs specs = parse_specs(Strings(arguments.begin() + 3, arguments.end()));
  const VariableChanges changes = changes_between(
      situation.variables, arguments[1] == "activate"
                               ? activated(specs, situation)
                               : deactivate(without_selectors(situation.variables)));
  const Shell shell = parse_shell(arguments[2]);
  ShellCode code(shell);
  code.change(changes);
  write_to(Stream::output, shell == Shell::cmd ? render_assignments(changes) : code.str());
}

void serve(const Strings& arguments, const Root& physical, const Path& executable) {
  if (Path(arguments.at(0)).filename() != k_own_system.shim_binary) {
    forward(arguments, physical, executable);
  }
  const Variables variables = process_variables();
  serve_activate_script(arguments, {own_root(physical, variables), variables, working_directory()});
}

/// The first look into /proc/self takes a sixth of all that a shim adds to a call.
Path own_executable() {
  const Path started = real_path(started_file());
  return started.filename() == k_own_system.shim_binary ? started : this_executable();
}

/// cudaenv may have been upgraded, and then knows lines and schemas that this copy does not.
void serve_or_hand_over(Strings arguments) {
  const Path executable = own_executable();
  const Root physical(executable.parent_path().parent_path());
  try {
    serve(arguments, physical, executable);
  } catch (const Error&) {
    const Path newer = changed_original_of_shims(physical);
    if (newer.empty()) {
      throw;
    }
    arguments.insert(arguments.begin(), {newer, physical.path()});
    replace_process({arguments, process_variables()});
  }
}

int run(const Strings& arguments) {
  try {
    if (program_name(arguments.at(0)) == "cudaenv-shim" && arguments.size() > 2) {
      serve({arguments.begin() + 2, arguments.end()}, Root(arguments[1]), this_executable());
    } else {
      serve_or_hand_over(arguments);
    }
    return 0;
  } catch (const Error& error) {
    print_plainly("error", error);
    return error.exit_code();
  }
}

}  // namespace
}  // namespace cudaenv

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only for want of memory.
  try {
    return cudaenv::run(cudaenv::process_arguments(argc, argv));
  } catch (const std::exception& error) {
    cudaenv::print_plainly("error", cudaenv::Error(cudaenv::k_internal, "{}", error.what()));
    return 1;
  }
}
