#include "cudaenv/model/library_name.hpp"
#include "cudaenv/resolve/runtime.hpp"

namespace cudaenv {
namespace {

Findings judge_majors(const RuntimeLibraries& libraries, const Selection& selection,
                      const LazyJudge& judge) {
  Findings findings;
  const auto& toolkit = selection.toolkit.install;
  const RuntimeLibraries firm = filtered(libraries, [](const RuntimeLibrary& each) {
    return !each.cuda.empty() && !each.need.toolkits.empty() &&
           each.need.kind != NeedKind::optional;
  });
  for (const Version& cuda : distinct(firm, &RuntimeLibrary::cuda)) {
    const RuntimeLibraries own = filtered(firm, [&](auto& each) { return each.cuda == cuda; });
    const bool is_ours = std::ranges::any_of(
        own, [](auto& each) { return each.is_missing() || !each.supplier.empty(); });
    // The selected toolkit has had its verdict.
    const Findings obstacles = !is_ours && toolkit && toolkit->name.version.starts_with(cuda)
                                   ? Findings()
                                   : obstacles_to_running(cuda, {}, selection, judge());
    if (!obstacles.empty()) {
      const Strings users = distinct(own, [](auto& each) { return each.need.user; });
      findings.push_back(
          {"library-cannot-run", is_ours ? Verdict::incompatible : Verdict::limited,
           fmt::format("{} {} built for CUDA {}, which cannot run here: {}", enumerate(users),
                       users.size() == 1 ? "is" : "are", cuda.str(), obstacles.front().message),
           "get a build for another CUDA version; `cudaenv driver` shows which versions this "
           "machine runs"});
    }
  }
  return findings;
}

}  // namespace

Version oldest_series_of(const Version& cuda) {
  return cuda.size() < 2 ? Version(cuda.str() + ".0") : cuda;
}

Findings obstacles_to_running(const Version& cuda, const std::optional<Version>& cudnn,
                              const Selection& selection, const Judge& judge) {
  std::vector<Part> parts{{&toolkit_package(), oldest_series_of(cuda), false}};
  if (cudnn) {
    parts.push_back({&require_package("cudnn"), *cudnn, true, true});
  }
  if (const Install* forward = selection.install_of(require_package("cuda-compat"))) {
    parts.push_back({forward->package, forward->name.version, true, true, forward->prefix});
  }
  const Subject subject = subject_of(parts);
  // With no driver at all, this may be a login node or an image that is being built.
  return filtered(apply_rules({subject, judge.machines().front(), judge.matrix()}),
                  [&](const Finding& each) {
                    return each.verdict == Verdict::incompatible &&
                           !contains(driver_troubles(judge.machines().front()), each);
                  });
}

Findings judge_runtime_libraries(const RuntimeLibraries& libraries, const Selection& selection,
                                 const LazyJudge& judge) {
  Findings findings = judge_majors(libraries, selection, judge);
  for (const RuntimeLibrary& each : libraries) {
    if (!each.file.empty() && !each.lacking.empty() && each.need.kind != NeedKind::optional) {
      add_unique(findings, {"library-too-old", Verdict::limited,
                            fmt::format("{} needs {}, which {} lacks", each.need.user,
                                        printable(*each.lacking.begin()), each.file.string()),
                            "it was built with a later release of that library; select that "
                            "release, or upgrade the wheel"});
    }
  }
  return findings;
}

std::string describe_needs(const RuntimeLibraries& libraries) {
  Strings clauses;
  for (const std::string& user : distinct(libraries, [](auto& each) { return each.need.user; })) {
    RuntimeLibraries own = filtered(libraries, [&](auto& each) { return each.need.user == user; });
    // One name speaks for the parts of its release.
    const auto owner = [](const RuntimeLibrary& each) {
      return read_library_name(each.need.name).owner;
    };
    Strings names;
    for (const std::string& each : distinct(own, owner)) {
      const auto shorter = [&](const RuntimeLibrary& library) {
        return std::tuple(owner(library) != each, library.is_companion, library.need.name.size());
      };
      names.push_back(printable(std::ranges::min(own, {}, shorter).need.name));
    }
    clauses.push_back(fmt::format("{} needs {}", user, enumerate(names)));
  }
  return join(clauses, ", and ");
}

}  // namespace cudaenv
