#include "cudaenv/compat/judge.hpp"

#include "cudaenv/compat/arch_flags.hpp"
#include "cudaenv/store/compilers.hpp"
#include "cudaenv/store/file_versions.hpp"

namespace cudaenv {

Subject subject_of(const std::vector<Part>& parts, const std::optional<Framework>& framework) {
  Subject subject{.cuda = {}, .framework = framework};
  for (const auto& [package, version, has_compiler, is_at_hand, prefix] : parts) {
    switch (package->kind) {
      case Kind::toolkit:
        subject.cuda = version;
        subject.has_compiler = has_compiler;
        subject.limits = prefix.empty() ? CompilerLimits() : read_compiler_limits(prefix);
        break;
      case Kind::library:
        if (package->name == "cudnn") {
          subject.cudnn = version;
          subject.cudnn_is_at_hand = is_at_hand;
        } else {
          subject.libraries.push_back({package, version, is_at_hand});
        }
        break;
      case Kind::compiler:
        subject.gcc = version.empty() ? std::nullopt : std::optional(version);
        break;
      case Kind::driver:
        subject.forward = {version, prefix.empty()
                                        ? Version()
                                        : newest_library_version(prefix / "lib", "libcuda")};
        break;
      case Kind::tool: break;
    }
  }
  return subject;
}

Findings Judge::findings(const Subject& subject) const {
  Findings all;
  for (std::size_t index = 0; index < m_machines.size(); ++index) {
    for (Finding& finding : judge({subject, m_machines[index], m_matrix, &m_is_offered})) {
      if (m_machines.size() > 1) {
        finding.message = m_labels[index] + ": " + finding.message;
      }
      all.push_back(std::move(finding));
    }
  }
  return all;
}

Verdict Judge::verdict(const Subject& subject) const {
  return std::ranges::max(collect(m_machines, [&](const Machine& machine) {
    return verdict_of(apply_rules({subject, machine, m_matrix}));
  }));
}

std::vector<GpuTarget> Judge::targets(const Version& cuda) const {
  std::vector<GpuTarget> targets;
  for (const Machine& machine : m_machines) {
    for (const Gpu& gpu : machine.gpus) {
      targets.push_back(
          {gpu, gpu.capability ? target_for(*gpu.capability, cuda, m_matrix) : std::nullopt});
    }
  }
  return targets;
}

}  // namespace cudaenv
