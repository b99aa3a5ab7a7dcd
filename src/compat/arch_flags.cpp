#include "cudaenv/compat/arch_flags.hpp"

namespace cudaenv {

std::optional<Version> target_for(const Version& capability, const Version& cuda,
                                  const Matrix& matrix) {
  std::optional<Version> target;
  for (const Architecture& row : matrix.architectures) {
    if (row.capability < capability && !row.own_only &&
        contains(matrix.targets_of(cuda), row.capability)) {
      target = row.capability;
    }
  }
  const auto native = native_target(capability, cuda, matrix);
  return native ? native : target;
}

ArchFlags arch_flags(std::vector<Version> targets) {
  std::ranges::sort(targets);
  targets = distinct(targets);
  Strings nvcc;
  Strings cmake;
  for (const Version& target : targets) {
    const std::string real = target_number(target);
    // There is no compute_21.
    const std::string virtual_name = real == "21" ? "20" : real;
    const bool is_last = target == targets.back();
    nvcc.push_back(fmt::format("-gencode arch=compute_{},code=sm_{}", virtual_name, real));
    if (is_last) {
      nvcc.push_back(fmt::format("-gencode arch=compute_{0},code=compute_{0}", virtual_name));
    }
    cmake.push_back(virtual_name + (is_last ? "" : "-real"));
  }
  return {join(nvcc, " "), join(cmake, ";"), join(to_strings(targets), ";") + "+PTX"};
}

}  // namespace cudaenv
