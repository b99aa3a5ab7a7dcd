#include "cudaenv/catalog/components.hpp"
#include "cudaenv/catalog/known_releases.hpp"

namespace cudaenv {
namespace {

/// The name of the component that stands for a release's patch runfiles.
constexpr const char* k_patches = "patches";

Archive archive_for(const KnownFile& file, std::string component, Packaging packaging) {
  Archive archive{std::move(component), file.version.str(), file.url,
                  file.sha256.empty() ? "" : file.sha256.front()};
  archive.packaging = packaging;
  archive.earlier_uploads = file.sha256;
  return archive;
}

}  // namespace

std::vector<KnownFile> known_files(const KnownReleases& known, const Package& package,
                                   const std::string& platform) {
  return filtered(known.files, [&](const KnownFile& file) {
    return file.package == package.name && file.platform == platform && file.patch == 0;
  });
}

Strings choose_runfile_components(const ComponentChoice& choice, bool has_patches,
                                  const std::string& release) {
  std::vector<Component> offered = linux_components();
  if (has_patches) {
    offered.push_back({k_patches, Role::optional});
  }
  // Every runfile that the catalog lists has the profiler's API in cuda_nvprof.
  for (Component& component : offered) {
    component.role = component.name == "cuda_nvprof" ? Role::tool : component.role;
  }
  return choose_components(offered, choice, release);
}

Plan plan_known_file(const KnownReleases& known, const KnownFile& file, const Want& want) {
  const Package& package = want.request.package();
  Plan plan{&package, {file.version, file.cuda}, "nvidia"};
  plan.choice = want.choice_for(plan.name);
  const bool is_runfile = package.traits().has_components;
  plan.archives = {
      archive_for(file, package.name, is_runfile ? Packaging::runfile : Packaging::redist)};
  if (!is_runfile) {
    return plan;
  }
  std::vector<Archive> patches;
  for (const KnownFile& patch : known.files) {
    if (patch.patch > 0 && patch.version == file.version && patch.platform == file.platform) {
      patches.push_back(archive_for(patch, fmt::format("patch-{}", patch.patch), Packaging::patch));
    }
  }
  plan.components = choose_runfile_components(plan.choice, !patches.empty(), plan.title());
  if (contains(plan.components, k_patches)) {
    append(plan.archives, patches);
  }
  return plan;
}

}  // namespace cudaenv
