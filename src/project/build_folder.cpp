#include "cudaenv/project/build_folder.hpp"

#include "cudaenv/model/standard_path.hpp"
#include "cudaenv/model/system.hpp"
#include "cudaenv/project/project.hpp"

namespace cudaenv {
namespace {

/// What follows `lead`, up to the end of its line or a quotation mark.
std::string text_after(std::string_view text, const std::string& lead) {
  const std::size_t start = text.find(lead);
  text = start == text.npos ? "" : text.substr(start + lead.size());
  return std::string(text.substr(0, text.find_first_of("\"\r\n")));
}

std::string cached(std::string_view cache, const std::string& name) {
  const std::string typed = text_after(cache, "\n" + name + ":");
  const std::string value = text_after(typed, "=");
  return value.ends_with("NOTFOUND") ? "" : value;
}

Path toolkit_in(const Path& folder, std::string_view cache) {
  const Path compiler = cached(cache, "CMAKE_CUDA_COMPILER");
  // This is nvcc's own word, which holds behind a shim or a link too.
  const std::string cmake = fmt::format("{}.{}.", cached(cache, "CMAKE_CACHE_MAJOR_VERSION"),
                                        cached(cache, "CMAKE_CACHE_MINOR_VERSION"));
  for (const std::string& name : list_directory(folder / "CMakeFiles", cmake)) {
    if (std::string root =
            text_after(read_or_empty(folder / "CMakeFiles" / name / "CMakeCUDACompiler.cmake"),
                       "set(CMAKE_CUDA_COMPILER_TOOLKIT_ROOT \"");
        !root.empty()) {
      return root;
    }
  }
  for (const Path& nvcc : {compiler, Path(cached(cache, "CUDA_NVCC_EXECUTABLE")),
                           Path(cached(cache, "CUDAToolkit_NVCC_EXECUTABLE"))}) {
    if (nvcc.is_absolute() && program_name(nvcc) == "nvcc") {
      return nvcc.parent_path().parent_path();
    }
  }
  return cached(cache, "CUDA_TOOLKIT_ROOT_DIR");
}

std::optional<BuildFolder> read_build_folder(const Path& folder, bool is_named) {
  BuildFolder build{folder.lexically_normal(), {}, {}, is_named};
  const std::string cache = "\n" + unless_failing([&] {
                              return read_file(build.cache(), k_largest_project_file).value_or("");
                            });
  build.toolkit = cache.size() > 1 ? toolkit_in(folder, cache) : Path();
  build.cuda = leading_version(cached(cache, "CUDA_VERSION"));
  // Under `run`, the standard path has meant the view that the host's compiler is in.
  for (const char* name : {"CMAKE_CXX_COMPILER", "CMAKE_C_COMPILER"}) {
    const Path programs = Path(cached(cache, name)).parent_path();
    if (length_of_standard_path(build.toolkit.string()) > 0 &&
        programs.string().ends_with("/.cudaenv/bin")) {
      build.toolkit = programs.parent_path().parent_path();
    }
  }
  return build.toolkit.empty() ? std::nullopt : std::optional(build);
}

/// `sh -c 'cd build && make'` is one word, and any other may be a path with a blank in it.
std::vector<std::string_view> words_of_command(const Strings& command) {
  std::vector<std::string_view> words;
  for (std::size_t index = 0; index < command.size(); ++index) {
    const bool is_script = index > 0 && matches_any(command[index - 1], {"-c", "-[elx]c"});
    append(words, split_at_any(command[index], is_script ? " \t\n;&|()\"'" : ""));
  }
  return words;
}

/// Where the build tools of a command work: each in its own folder, or else in the shell's. One
/// that the command clears first is left out.
std::vector<Path> folders_of_tools(const Strings& command, Path directory,
                                   const Situation& situation) {
  std::vector<Path> folders;
  Strings removed;
  std::string tool;
  const auto all = words_of_command(command);
  for (auto word = all.begin(); word != all.end(); ++word) {
    std::string_view rest = *word;
    const auto value = [&] {
      return std::string(!rest.empty() || word + 1 == all.end() ? rest : *++word);
    };
    const std::string name = program_name(Path(rest));
    if (contains(Strings{"cmake", "make", "gmake", "ninja", "rm"}, name)) {
      tool = name;
      folders.insert(folders.end(), name == "rm" ? 0 : 1, directory);
    } else if (rest == "cd") {
      rest = "";
      directory = directory / value();
    } else if (tool == "rm") {
      removed.push_back((directory / rest).lexically_normal().string() + "*");
    } else if (tool == "cmake" && (consume(rest, "--preset=") || consume(rest, "--preset"))) {
      folders.back() = folder_of_preset(value(), contains(all, "--build"), directory, situation);
    } else if (tool == "cmake"
                   ? consume(rest, "-B")
                   : !tool.empty() && (consume(rest, "-C") || consume(rest, "--directory="))) {
      folders.back() = directory / value();
    } else if (tool == "cmake" && contains(Strings{"-E", "-P", "--version", "--install"}, rest)) {
      folders.pop_back();
      tool.clear();
    } else if (tool == "cmake" && !rest.starts_with('-') &&
               (word[-1] == "--build" || is_file(directory / rest / "CMakeCache.txt"))) {
      folders.back() = directory / rest;
    }
  }
  return filtered(folders, [&](const Path& folder) {
    return !contains(all, "--fresh") &&
           !matches_any((folder / "CMakeCache.txt").lexically_normal(), removed);
  });
}

}  // namespace

bool BuildFolder::uses(const Install& install) const {
  const auto is_same = [&](const char* file) {
    std::error_code absent;
    return fs::equivalent(toolkit / file, install.prefix / file, absent);
  };
  return is_same("include/cuda.h") || is_same(k_own_system.nvcc) ||
         (length_of_standard_path(toolkit.string()) > 0 && cuda == install.name.version.series());
}

std::optional<BuildFolder> find_build_folder(const Strings& command, const Situation& situation,
                                             bool or_at_hand) {
  const Path& directory = situation.directory;
  for (const Path& folder : folders_of_tools(command, directory, situation)) {
    if (auto build = read_build_folder(folder, true)) {
      return build;
    }
  }
  for (const char* name : {".", "build"}) {
    if (auto build = or_at_hand ? read_build_folder(directory / name, false) : std::nullopt) {
      return build;
    }
  }
  return std::nullopt;
}

}  // namespace cudaenv
