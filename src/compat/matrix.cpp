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
  std::vector<Version> all;
  for (auto row = drivers.rbegin(); row != drivers.rend(); ++row) {
    add_unique(all, row->cuda.series());
  }
  return all;
}

std::vector<Version> Matrix::targets_of(const Version& cuda) const {
  std::vector<Version> targets;
  for (const Architecture& row : architectures) {
    if (Range{row.first, row.last}.holds(cuda)) {
      targets.push_back(row.capability);
    }
  }
  return targets;
}

Version Matrix::default_target_of(const Version& cuda) const {
  Version target;
  for (const DefaultTarget& row : default_targets) {
    target = row.cuda <= cuda ? row.capability : target;
  }
  return target;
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

}  // namespace cudaenv
