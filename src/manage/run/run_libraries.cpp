#include "cudaenv/manage/run/run_libraries.hpp"

#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/manage/projects.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_exec_hint = "to start the command anyway, use `cudaenv exec`";

/// A wheel's library that one package finds by itself is linked for the others without a word.
void mention_supplied(const RuntimeLibraries& libraries, const World& world) {
  const RuntimeLibraries supplied = filtered(libraries, [&](const RuntimeLibrary& each) {
    return !each.supplier.empty() && each.need.kind != NeedKind::optional &&
           std::ranges::none_of(libraries, [&](auto& other) {
             return other.supplier.empty() && other.file == each.file;
           });
  });
  for (const std::string& supplier : distinct(supplied, &RuntimeLibrary::supplier)) {
    world.reporter.note(fmt::format(
        "note: {} from {}",
        replace_all(describe_needs(
                        filtered(supplied, [&](auto& each) { return each.supplier == supplier; })),
                    " needs ", " gets "),
        supplier));
  }
}

/// By a folder of the user's: the selection hides a wheel only where they have asked for that.
bool warn_of_hidden_wheels(const Environment& environment, const Selection& selection,
                           const Workload& workload, const World& world) {
  if (!workload.python || !workload.installs.empty()) {
    return false;
  }
  std::vector<Path> selected;
  for (const Choice* choice : selection.choices()) {
    if (choice->install) {
      selected.push_back(choice->install->prefix / "lib64");
    }
  }
  const Findings findings =
      check_wheel_shadowing(workload.python, activate(world.variables, environment), selected);
  report_findings(findings, world);
  return !findings.empty();
}

/// Otherwise the line that names the selection would mislead.
void mention_kept_wheels(const Selection& selection, const Requirements& wanted,
                         const World& world) {
  const Workload& workload = wanted.workload;
  if (!workload.python || !workload.installs.empty() || selection.insists_on_library_path) {
    return;
  }
  Strings titles;
  for (const auto& [name, file] : wheel_libraries(*workload.python)) {
    for (const Choice* choice : selection.choices()) {
      const Package& package = choice->request.package();
      if (choice->install && is_file(choice->install->prefix / "lib64" / name) &&
          (package.kind == Kind::toolkit || find_request(wanted.order.specs, package) == nullptr)) {
        add_unique(titles,
                   package.kind == Kind::toolkit ? std::string("CUDA libraries") : package.title);
      }
    }
  }
  if (!titles.empty()) {
    world.reporter.note(fmt::format(
        "note: Python will load the {} from its own wheels, not from cudaenv", enumerate(titles)));
  }
}

}  // namespace

RuntimeLibraries libraries_for(const Environment& environment, const Selection& selection,
                               const Resolver& resolver, const World& world, bool takes_any) {
  const Workload& workload = resolver.wanted.workload;
  if (workload.needs.empty() || !selection.library_path) {
    return {};
  }
  const Situation situation{world.root, activate(world.variables, environment), world.directory};
  return find_runtime_libraries({workload.needs,
                                 workload.python ? workload.python : current_python(world),
                                 selection, situation, resolver.judge, takes_any});
}

void require_runnable(const RuntimeLibraries& libraries, const Selection& selection,
                      const LazyJudge& judge) {
  for (const Finding& finding : judge_runtime_libraries(libraries, selection, judge)) {
    if (finding.verdict == Verdict::incompatible) {
      throw as_error(finding).with_hint(k_exec_hint);
    }
  }
}

Error for_lack_of(const RuntimeLibraries& missing, const Error& cause) {
  return cause.in(describe_needs(missing)).with_hint(k_exec_hint);
}

Strings supply_libraries(Environment& environment, const RuntimeLibraries& libraries,
                         const Selection& selection, const Resolver& resolver, const World& world) {
  if (const auto missing = filtered(libraries, std::mem_fn(&RuntimeLibrary::is_missing));
      !missing.empty()) {
    throw for_lack_of(missing,
                      Error(k_not_offered, "the source has no release with a file of that name"));
  }
  report_findings(judge_runtime_libraries(libraries, selection, resolver.judge), world);
  Links for_all;
  Links for_python;
  Specs installs;
  for (const RuntimeLibrary& each :
       filtered(libraries, [](auto& library) { return !library.supplier.empty(); })) {
    if (each.need.is_pythons) {
      for_python.emplace(path_for_python(each.need.origin, each.need.name), each.file);
    } else {
      for_all.emplace(each.need.name, each.file);
    }
    if (each.install && !each.install->shared &&
        !contains(installs, each.install->spec(), &Request::spec)) {
      installs.push_back(each.install->request());
    }
  }
  Strings added;
  if (!for_all.empty()) {
    added.push_back(folder_of_links(for_all, world));
    environment.leading_entries["LD_LIBRARY_PATH"].push_back(added.back());
    keep_wheels(environment, selection, purpose_of(resolver.wanted), world);
  }
  if (!for_python.empty()) {
    Strings& path = environment.leading_entries["LD_LIBRARY_PATH"];
    const Strings entries = entries_for_python(for_python, world);
    path.insert(path.begin(), entries.begin(), entries.end());
    append(added, entries);
  }
  if (!warn_of_hidden_wheels(environment, selection, resolver.wanted.workload, world)) {
    mention_kept_wheels(selection, resolver.wanted, world);
  }
  mention_supplied(libraries, world);
  remember_supplied(installs, world);
  return added;
}

}  // namespace cudaenv
