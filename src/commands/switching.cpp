#include "cudaenv/commands/switching.hpp"

#include "cudaenv/commands/judging.hpp"

namespace cudaenv::commands {

void approve_switch(const Specs& specs, const Selection& selection, bool force,
                    const Context& context) {
  const bool names_nothing = std::ranges::all_of(specs, &Request::steps_aside);
  // A library that this switch leaves behind is dropped, and is no reason to refuse it.
  Selection judged = selection;
  std::erase_if(judged.libraries, [&](const Choice& library) {
    return library.problem && find_request(specs, library.request.package()) == nullptr;
  });
  const Findings findings = names_nothing ? Findings() : Judge(context).findings(judged);
  for (const Finding& finding : findings) {
    if (finding.verdict == Verdict::incompatible && !force) {
      throw as_error(finding).with_hint("`--force` switches anyway").as(Failure::incompatible);
    }
  }
  for (const Request& request : specs) {
    if (const auto& problem = selection.find(request.package())->problem) {
      if (!force) {
        throw Error(*problem);
      }
      context.console.warn(*problem);
    }
  }
  report_findings(findings, context);
}

std::vector<Choice> left_over_libraries(const Specs& specs, const Selection& selection,
                                        Scope scope) {
  std::vector<Choice> left_over;
  for (const Choice& library : selection.libraries) {
    if (library.scope == scope && find_request(specs, library.request.package()) == nullptr &&
        library.problem && library.problem->failure() == Failure::incompatible) {
      left_over.push_back(library);
    }
  }
  return left_over;
}

std::vector<const Package*> packages_to_unset(const Strings& names) {
  std::vector<const Package*> packages;
  for (const std::string& name : names) {
    packages.push_back(&require_package(name));
  }
  if (names.empty()) {
    for (const Package& package : all_packages()) {
      packages.push_back(&package);
    }
  }
  return packages;
}

Environment usable_environment(const Specs& specs, const Context& context) {
  const Selection selection = select(context, specs);
  selection.require_usable();
  for (const Choice& library : selection.libraries) {
    if (library.problem) {
      context.console.warn(library.problem->in("dropped"));
    }
  }
  return environment_for(selection, context);
}

std::string describe(const Selection& selection) {
  Strings titles;
  for (const Choice* choice : selection.choices()) {
    if (choice->install) {
      titles.push_back(choice->install->title() +
                       (choice->install->is_runtime_only() ? " (runtime only)" : ""));
    } else if (choice == &selection.toolkit) {
      titles.push_back(choice->problem ? choice->request.title() : "the system's CUDA");
    }
  }
  return enumerate(titles);
}

}  // namespace cudaenv::commands
