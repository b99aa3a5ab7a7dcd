#include "cudaenv/compat/matrix.hpp"

namespace cudaenv {

std::string Range::str() const {
  if (to.empty()) {
    return from.str() + " or later";
  }
  const std::string end = to.size() == 1 ? to.str() + ".x" : to.str();
  return from == to ? end : from.str() + " to " + end;
}

std::vector<Version> Matrix::series() const {
  auto all = distinct(drivers, [](const DriverRow& row) { return row.cuda.series(); });
  return {all.rbegin(), all.rend()};
}

Strings Matrix::framework_names() const { return distinct(frameworks, &FrameworkBuild::name); }

std::vector<Version> Matrix::targets_of(const Version& cuda) const {
  const auto has = [&](const Architecture& row) { return Range{row.first, row.last}.holds(cuda); };
  return collect(filtered(architectures, has), &Architecture::capability);
}

Version Matrix::default_target_of(const Version& cuda) const {
  const auto later = default_targets.upper_bound(cuda);
  return later == default_targets.begin() ? Version() : std::prev(later)->second;
}

CompilerLimits Matrix::limits_of(const Version& cuda) const {
  CompilerLimits limits;
  for (const CompilerRow& row : compilers) {
    if (row.cuda.series() == cuda.series() && row.cuda.first(cuda.size()) <= cuda) {
      limits = row.limits;
    }
  }
  return limits;
}

const Generation* Matrix::generation_of(const Version& capability) const {
  const auto found = std::ranges::lower_bound(generations, capability, {}, &Generation::up_to);
  return found == generations.end() ? nullptr : &*found;
}

Version Matrix::last_with_lockstep_warps() const {
  Version last;
  for (const Architecture& row : architectures) {
    last = row.capability < Version("7.0") ? std::max(last, row.last) : last;
  }
  return last;
}

}  // namespace cudaenv
