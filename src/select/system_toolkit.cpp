#include "cudaenv/select/system_toolkit.hpp"

#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/file_versions.hpp"

namespace cudaenv {
namespace {

bool calls_a_shim_again(const Path& program) {
  return is_shim(program) ||
         contains(Strings{"ccache", "sccache"}, program_name(real_path(program)));
}

std::vector<Path> system_programs(const std::string& name, const Variables& variables) {
  return filtered(programs_on_path(name, deactivate(variables)), std::not_fn(calls_a_shim_again));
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

}  // namespace cudaenv
