#include "cudaenv/commands/switching.hpp"

#include "cudaenv/commands/judging.hpp"

namespace cudaenv::commands {

namespace {

/// Also where a full name has selected a build for another toolkit.
bool lacks_a_build(const Choice& library, const Selection& selection) {
  const auto& toolkit = selection.toolkit.install;
  return library.problem
             ? library.problem->failure() == Failure::incompatible
             : library.install && toolkit && !library.install->name.serves(toolkit->name.version);
}

}  // namespace

Specs forced_specs(const SwitchOptions& options, const Context& context) {
  Specs specs = parse_specs(options.specs);
  if (!options.force) {
    return specs;
  }
  const Selection selection = select(context, specs);
  for (Request& request : specs) {
    if (lacks_a_build(*selection.find(request.package()), selection)) {
      request = Request(request.package(), context.root.matching(request).front().name.str());
    }
  }
  return specs;
}

void approve_switch(const Specs& specs, const Selection& selection, bool force,
                    const Context& context) {
  const bool names_nothing = std::ranges::all_of(specs, &Request::steps_aside);
  // A library that this switch leaves behind is dropped, and is no reason to refuse it.
  Selection judged = selection;
  std::erase_if(judged.libraries, [&](const Choice& library) {
    return (library.problem || lacks_a_build(library, selection)) &&
           find_request(specs, library.request.package()) == nullptr;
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
        find_request(specs, toolkit_package()) != nullptr && lacks_a_build(library, selection)) {
      left_over.push_back(library);
      if (!library.problem) {
        left_over.back().problem = Error("{} is for another toolkit", library.request.title());
      }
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
  const Selection selection = context.select_aloud(specs);
  selection.require_usable();
  for (const Choice& library : selection.libraries) {
    if (library.problem) {
      context.console.warn(library.problem->in("dropped"));
    }
  }
  return environment_for(selection, context);
}

std::string prompt_text(const Selection& selection) {
  const Choice& toolkit = selection.toolkit;
  return toolkit.install   ? toolkit.install->name.str()
         : toolkit.problem ? toolkit.request.str() + "?"
                           : "";
}

std::string describe(const Selection& selection) {
  Strings titles;
  for (const Choice* choice : selection.choices()) {
    if (choice->install) {
      titles.push_back(choice->install->title() + (choice->install->is_runtime_only()
                                                       ? " (" + choice->install->shortcoming() + ")"
                                                       : ""));
    } else if (choice == &selection.toolkit) {
      titles.push_back(choice->problem ? choice->request.title() : "the system's CUDA");
    }
  }
  return enumerate(titles);
}

}  // namespace cudaenv::commands
