#include "cudaenv/select/system_toolkit.hpp"

#include <fmt/core.h>

#include "cudaenv/base/process.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/select/root.hpp"

namespace cudaenv {
namespace {

bool calls_a_shim_again(const Path& program) {
  const std::string name = real_path(program).filename();
  return name == k_shim_binary || name == "ccache" || name == "sccache";
}

std::vector<Path> system_programs(const std::string& name, const Variables& variables) {
  std::vector<Path> programs = programs_on_path(name, deactivate(variables));
  std::erase_if(programs, calls_a_shim_again);
  return programs;
}

}  // namespace

std::optional<Path> find_system_program(const std::string& name, const Variables& variables) {
  const std::vector<Path> programs = system_programs(name, variables);
  return programs.empty() ? std::nullopt : std::optional(programs.front());
}

std::optional<Path> system_toolkit(const Variables& variables) {
  // The first nvcc may be a wrapper script that stands far from its toolkit.
  for (const Path& nvcc : system_programs("nvcc", variables)) {
    if (Path root = real_path(nvcc).parent_path().parent_path(); is_file(root / "include/cuda.h")) {
      return root;
    }
  }
  return std::nullopt;
}

std::optional<Version> system_toolkit_version(const Variables& variables) {
  const auto root = system_toolkit(variables);
  return root ? header_version(*root / "include") : std::nullopt;
}

std::optional<Version> header_version(const Path& include_directory) {
  constexpr std::size_t k_searched = std::size_t{64} * 1024;
  const std::string header = read_file(include_directory / "cuda.h", k_searched).value_or("");
  const auto number = defined_number(header, "CUDA_VERSION");
  if (!number) {
    return std::nullopt;
  }
  return Version::parse(fmt::format("{}.{}", *number / 1000, *number % 1000 / 10));
}

std::optional<std::uint64_t> defined_number(std::string_view header, std::string_view name) {
  for (const std::string& line : split(header, '\n')) {
    if (contains_text(line, name)) {
      const Strings words = split_words(line);
      if (words.size() >= 3 && words[0] == "#define" && words[1] == name) {
        return parse_number(words[2]);
      }
    }
  }
  return std::nullopt;
}

Version newest_library_version(const Path& folder, const std::string& library) {
  Version newest;
  for (const std::string& name : list_directory(folder)) {
    if (std::string_view suffix = name; consume(suffix, library + ".so.")) {
      newest = std::max(newest, Version::parse(suffix).value_or(Version()));
    }
  }
  return newest;
}

}  // namespace cudaenv
