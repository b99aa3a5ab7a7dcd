#include "cudaenv/resolve/workload.hpp"

#include "cudaenv/model/library_name.hpp"
#include "cudaenv/project/project.hpp"

namespace cudaenv {
namespace {

/// Reading their files would only take time, and one of them is a script for Python.
bool is_build_tool(const std::string& name) {
  return contains(
      std::array{"bazel", "c++", "cargo", "cc", "clang", "clang++", "cmake", "conan", "ctest",
                 "cudaenv", "g++", "gcc", "go", "make", "meson", "ninja", "nvcc", "scons"},
      name);
}

/// The shell's own words, and tools that only handle text and files.
bool starts_nothing(const std::string& name) {
  static const Strings k_names = split_words(
      ": [ [[ } basename cat chmod cp curl date dirname done echo exit export false fi grep head "
      "local ls mkdir mv nproc printf pwd readlink readonly realpath rm set shift sleep tail tee "
      "test touch true ulimit uname unset wait wget");
  return contains(k_names, name);
}

bool only_manages_a_venv(const SimpleCommand& command) {
  const std::string line = join({command.words.begin() + 1, command.words.end()}, " ") + " ";
  const auto only_lists = [&](std::string_view start) {
    return std::ranges::any_of(
        std::array{"check", "freeze", "list", "show", "tree", "uninstall"},
        [&](auto* verb) { return line.starts_with(fmt::format("{}{} ", start, verb)); });
  };
  const std::string name = command.name();
  return name == "uv"              ? line.starts_with("venv ") || only_lists("pip ")
         : name.starts_with("pip") ? only_lists("")
                                   : name.starts_with("python") &&
                                         (line.starts_with("-m venv ") || only_lists("-m pip "));
}

/// Which recipes will run is for make to say, so any mention counts.
bool may_start_python(const SimpleCommand& command) {
  return command.name() == "make" &&
         std::ranges::any_of(std::array{"GNUmakefile", "makefile", "Makefile"}, [&](auto* name) {
           const std::string text = unless_failing([&] {
             return read_file(command.directory / name, k_largest_project_file).value_or("");
           });
           return contains_text(text, "python") || contains_text(text, "pytest") ||
                  contains_text(text, "uv run");
         });
}

bool mentions_compiling(std::string_view text) {
  return std::ranges::any_of(std::array{"cpp_extension", "nvcc", "CUDA_HOME", "CUDA_PATH"},
                             [&](const char* word) { return contains_text(text, word); });
}

/// Whether the project has kernels, or Python code that compiles some.
bool project_compiles(const Situation& situation) {
  constexpr std::size_t k_most_read = 500;
  std::size_t count = 0;
  return unless_failing([&] {
    const Project project(situation);
    for (const Folder& folder : project.folders()) {
      for (const std::string& name : folder.files) {
        if (name.ends_with(".cu") || (name.ends_with(".py") && ++count <= k_most_read &&
                                      mentions_compiling(unless_failing(
                                          [&] { return project.text_of(folder.path + name); })))) {
          return true;
        }
      }
    }
    return false;
  });
}

bool installs_only_torch(const PipCommand& pip) {
  return pip.folders.empty() && !pip.packages.empty() &&
         std::ranges::all_of(pip.packages, [](const PipRequirement& each) {
           return contains(std::array{"torch", "torchvision", "torchaudio"}, each.name);
         });
}

/// Each of these two returns whether the command may need nvcc.
bool add_install(Workload& workload, const PipCommand& pip) {
  workload.installs.push_back(pip);
  workload.python = pip.python ? pip.python : workload.python;
  if (pip.extension && pip.python && !pip.python->find("torch/version.py").empty() &&
      (!workload.extension || workload.extension->memory < pip.extension->memory)) {
    workload.extension = pip.extension;
  }
  return !installs_only_torch(pip);
}

bool add_program(Workload& workload, const SimpleCommand& command, const Situation& situation) {
  const LibraryNeeds needs =
      command.name() == "node" ? needs_of_node_modules(situation)
                               : needs_of_program(command.program, printable(command.words.front()),
                                                  situation.variables);
  append(workload.needs, needs);
  // A program with a static runtime names only the driver, as many tools do that build.
  return std::ranges::none_of(needs, [&](const LibraryNeed& each) {
    return !is_driver_library(each.name) || contains(command.words.front(), '/');
  });
}

void add_imports(Workload& workload, const Python& python, const Situation& situation) {
  workload.python = python;
  append(workload.needs, needs_of_python(python, situation));
  for (const PythonModule& module : known_modules()) {
    const Path folder =
        module.compiles || !module.programs.empty() ? python.find(module.folders.front()) : Path();
    if (!folder.empty() && (module.unless.empty() || !is_present(folder / module.unless))) {
      add_unique(workload.modules, &module);
    }
  }
}

}  // namespace

bool Workload::compiles_for_python() const {
  return extension || !ptxas_variable.empty() || contains(modules, true, &PythonModule::compiles) ||
         (builds && python && installs.empty() && !python->find("torch/version.py").empty());
}

bool Workload::needs_program(const std::string& name) const {
  return (name == "ninja" && compiles_for_python() && !python->find("torch/version.py").empty()) ||
         std::ranges::any_of(modules, [&](auto* each) { return contains(each->programs, name); });
}

Workload read_workload(const Strings& command, const LazyJudge& judge, const Situation& situation) {
  Workload workload;
  if (command.empty() || !k_own_system.is_posix) {
    return workload;
  }
  bool builds = false;
  bool manages_a_venv = false;
  std::vector<Path> imported;
  for (const SimpleCommand& each : simple_commands(command, situation)) {
    if (starts_nothing(each.name())) {
      continue;
    }
    if (only_manages_a_venv(each)) {
      manages_a_venv = true;
    } else if (each.program.empty() || is_build_tool(each.name())) {
      builds = true;
      if (const auto own = may_start_python(each) ? current_python(situation) : std::nullopt;
          own && own->is_venv) {
        append(workload.needs, needs_of_python(*own, situation));
      }
    } else if (const auto pip = read_pip_command(each, situation)) {
      builds |= add_install(workload, *pip);
    } else if (const auto python = python_of_program(each.program, situation)) {
      if (!contains(imported, python->prefix) && !each.name().starts_with("pip")) {
        imported.push_back(python->prefix);
        add_imports(workload, *python, situation);
      }
    } else {
      builds |= add_program(workload, each, situation);
    }
  }
  add_limits(workload, judge);
  // With no sign of CUDA in its packages, a script is run for the toolkit's sake.
  workload.builds = builds || !workload.ptxas_variable.empty() ||
                    contains(workload.modules, true, &PythonModule::compiles) ||
                    (workload.installs.empty() && workload.needs.empty() &&
                     (!manages_a_venv || !imported.empty())) ||
                    (!imported.empty() &&
                     (mentions_compiling(join(command, " ")) || project_compiles(situation)));
  return workload;
}

}  // namespace cudaenv
