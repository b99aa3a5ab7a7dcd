#include "cudaenv/commands/offers.hpp"

#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/catalog/components.hpp"
#include "cudaenv/compat/matrix.hpp"

namespace cudaenv::commands {

Strings installed_versions(const Package& package, const Root& root) {
  Strings names;
  for (const Install& install : root.installs(package)) {
    names.push_back(install.name.str());
  }
  return names;
}

Strings available_versions(const Package& package, const Context& context) {
  std::vector<Version> releases = KnownReleases::load(context.root).versions_of(package.name);
  std::ranges::move(remembered_releases(context.root, package), std::back_inserter(releases));
  Strings offers{"latest"};
  for (const Version& release : releases) {
    offers.insert(offers.end(), {release.series().str(), release.first(3).str()});
  }
  return offers;
}

Strings component_names() {
  Strings names{"static"};
  for (const Component& component : known_components()) {
    if (component.role != Role::driver) {
      const std::string& name = component.name;
      names.insert(names.end(), {name, name.substr(name.starts_with("cuda_") ? 5
                                                   : name.starts_with("lib") ? 3
                                                                             : 0)});
    }
  }
  return names;
}

Strings framework_names() {
  Strings names;
  for (const FrameworkBuild& build : built_in_matrix().frameworks) {
    add_unique(names, build.name);
  }
  return names;
}

}  // namespace cudaenv::commands
