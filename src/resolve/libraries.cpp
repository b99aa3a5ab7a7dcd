#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/resolve/resolution.hpp"

namespace cudaenv {
namespace {

/// The toolkit that a library which is installed by itself has to fit.
std::optional<Version> toolkit_to_serve(const Situation& situation) {
  const Choice toolkit = select(situation).toolkit;
  const std::vector<Install> installed = situation.root.installs(toolkit_package());
  return toolkit.scope == Scope::fallback && !installed.empty()
             ? installed.front().name.version
             : toolkit_version(toolkit, situation.variables);
}

/// The files say which version. Within that the global choice decides, then the last run's.
Requirement requirement_for(const Need& need, const Version& cuda, const Resolver& resolver) {
  const Package& package = *need.library();
  const auto installs_of = [&](const Request& request) {
    return usable_installs(request, cuda, resolver.inventory.root);
  };
  const Request request = request_for(need);
  Requirement library{{request, Scope::run, need.evidence.place()}};
  const Choice* global = resolver.wanted.selection->find(package);
  ProjectRecord last = resolver.wanted.last_run.value();
  const Request* ran = find_request(last.ran, package);
  for (const Request* earlier : {global != nullptr ? &global->request : nullptr, ran}) {
    append(library.preferred,
           collect(earlier != nullptr ? installs_of(*earlier) : std::vector<Install>(),
                   &Install::name));
  }
  if (ran != nullptr && last.basis[package.name] == request.str() &&
      !request.matches(ran->pattern()) && ran->pattern().loads_with(cuda) &&
      !installs_of(*ran).empty()) {
    library.choice.request = *ran;  // It was the nearest that the source had.
  } else if (need.version.size() > 1) {
    library.alternatives = {Request(package, need.version.first(1).str())};
  } else if (need.version.empty() && package.name == "cudnn" && installs_of(request).empty()) {
    // The newest may have dropped this machine's GPUs.
    Specs ranked =
        collect(unless_failing([&] { return resolver.judge().recommend({cuda}, {}).cudnns; }),
                [&](const Version& series) { return Request(package, series.str()); });
    ranked.push_back(request);
    library.choice.request = ranked.front();
    library.alternatives = {ranked.begin() + 1, ranked.end()};
  }
  return library;
}

/// The command may not need it, so it is done without where it cannot be had.
void resolve_detected(const Need& need, const Version& cuda, const Resolver& resolver,
                      Resolution& resolution) {
  Requirement library = requirement_for(need, cuda, resolver);
  resolution.basis[need.name] = request_for(need).str();
  try {
    resolution.installs.push_back(resolve_package(library, cuda, resolver));
  } catch (const Error& error) {
    throw_if_interrupted();
    const auto at_hand = usable_installs(
        library.alternatives.empty() ? library.choice.request : library.alternatives.back(), cuda,
        resolver.inventory.root);
    const std::string way =
        at_hand.empty() ? "without " + need.title() : "with " + at_hand.front().title();
    resolution.warnings.push_back(
        error.in(fmt::format("continuing {}, although {}", way, need.evidence.str())));
    resolution.basis.erase(need.name);
    if (!at_hand.empty()) {
      library.choice.request = at_hand.front().request();
      resolution.installs.push_back(resolve_package(library, cuda, resolver));
    }
  }
}

}  // namespace

std::vector<Need> detected_libraries(const Requirements& wanted) {
  std::vector<Need> needs = wanted.last_run ? wanted.needs.libraries() : std::vector<Need>();
  const auto is_settled = [&](const Need& need) {
    const Choice* choice = wanted.selection->find(*need.library());
    return (choice != nullptr && choice->scope <= Scope::project) ||
           (need.library()->is_linux_only && !k_own_system.is_posix);
  };
  std::erase_if(needs, is_settled);
  for (const Request& request : with_needed_packages(collect(needs, request_for))) {
    if (!contains(needs, request.package().name, &Need::name)) {
      needs.push_back({request.package().name, needs.front().evidence, request.version()});
    }
  }
  std::erase_if(needs, is_settled);
  return needs;
}

void resolve_libraries(const std::optional<Version>& cuda, const Resolver& resolver,
                       Resolution& resolution) {
  const Requirements& wanted = resolver.wanted;
  const std::vector<Need> detected = cuda ? detected_libraries(wanted) : std::vector<Need>();
  for (Requirement library : wanted.packages) {
    Choice& choice = library.choice;
    if (library.package().traits().is_cuda_release ||
        contains(detected, library.package().name, &Need::name)) {
      continue;
    }
    auto served = cuda;
    if (!cuda && wanted.is_for_run && choice.install) {
      choice.request = choice.install->request();  // The system's toolkit has picked the build.
    } else if (!cuda && !choice.locked && wanted.adds_to_toolkit &&
               choice.request.pattern().cuda.empty()) {
      served = toolkit_to_serve(resolver.inventory);
    }
    const auto is_installed_for = [&](const std::optional<Version>& toolkit) {
      return !usable_installs(choice.request, toolkit, resolver.inventory.root).empty();
    };
    if (choice.scope > Scope::project && served && is_installed_for({}) &&
        !is_installed_for(served)) {
      resolution.warnings.push_back(
          Error(k_incompatible, "{} (chosen by {}) is not installed for CUDA {}, so it is left out",
                choice.request.title(), choice.origin, served->series().str()));
    } else {
      resolution.installs.push_back(resolve_package(library, served, resolver));
    }
  }
  for (const Need& need : detected) {
    resolve_detected(need, *cuda, resolver, resolution);
  }
}

}  // namespace cudaenv
