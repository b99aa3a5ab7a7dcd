#include "cudaenv/catalog/release_search.hpp"

#include <tuple>

namespace cudaenv {
namespace {

/// The newest first, but for those that may not load. Of 8.9.7 and 8.9.7.29, which are one release,
/// the shorter label leads.
std::vector<Version> candidates(Source& source, const Request& request) {
  auto found = filtered(distinct(source.releases(request), &Release::version),
                        [&](const Version& each) { return each.agrees_with(request.version()); });
  const std::size_t asked = std::max<std::size_t>(request.version().size(), 3);
  std::ranges::sort(found, std::greater(), [&](const Version& version) {
    return std::tuple(version.first(3), version.size() == asked, version);
  });
  std::ranges::stable_sort(found, {}, [&](const Version& release) {
    return source.risk_of(request.package(), release);
  });
  return found;
}

/// The variants of a release that would do, the best first.
std::vector<Version> fitting_variants(Source& source, const Want& want, const Version& release) {
  if (!want.request.package().traits().has_builds) {
    return {Version()};
  }
  std::vector<Version> variants = source.variants(want.request.package(), release);
  std::erase_if(variants, [&](const Version& variant) {
    return !variant.agrees_with(want.request.pattern().cuda) ||
           (want.cuda && !want.cuda->agrees_with(variant));
  });
  // 11.0 is the better build for CUDA 11.0, but not for "11".
  std::ranges::sort(variants, std::greater(), [&](const Version& variant) {
    return std::pair(want.cuda && want.cuda->starts_with(variant), variant);
  });
  return variants;
}

/// The newest release that was built for the toolkit, of the requested major if there is one.
std::optional<Version> nearest_fitting_release(Source& source, const Want& want) {
  const Package& package = want.request.package();
  for (const std::string& scope : Strings{want.request.version().first(1).str(), "latest"}) {
    const Want wider{Request(package, scope.empty() ? "latest" : scope), want.cuda};
    for (const Version& release : candidates(source, wider.request)) {
      if (!fitting_variants(source, wider, release).empty()) {
        return release;
      }
    }
  }
  return std::nullopt;
}

Error impossible_pair(Source& source, const Want& want, const Version& toolkit,
                      std::vector<Version> built_for) {
  const Package& package = want.request.package();
  const auto has_compiler = [&](const Version& cuda) {
    return cuda.part(0) >= source.origin().first_major_with_compiler;
  };
  // The toolkit that most of the releases were built for is the one that people have used.
  const Version usual = std::ranges::max(built_for, {}, [&](const Version& cuda) {
    return std::tuple(has_compiler(cuda), std::ranges::count(built_for, cuda), cuda);
  });
  std::ranges::sort(built_for);
  built_for = distinct(built_for);
  const std::string fact = source.origin().is_original
                               ? want.request.title() + " was built"
                               : source.title() + " has " + want.request.title();
  Error error(k_incompatible, "{} for CUDA {}, not for CUDA {}", fact,
              enumerate(to_strings(built_for)), toolkit.series().str());
  if (const auto other = nearest_fitting_release(source, want)) {
    error =
        error.with_hint("to keep CUDA {}, use {} {}: `cudaenv install {}`", toolkit.series().str(),
                        package.title, other->series().str(), package.spec(other->series().str()));
  }
  if (!has_compiler(usual)) {
    return error.with_hint("{} has no compiler for CUDA {}", source.title(), usual.str());
  }
  return error.with_hint("to keep {}, use CUDA {}: `cudaenv install {} {}`", want.request.title(),
                         usual.str(), usual.str(), want.request.spec());
}

Error no_such_release(Source& source, const Request& request, bool listed) {
  const Package& package = request.package();
  Error error(k_not_offered, "{} has no {}{}", source.title(), request.title(),
              listed ? " that can be installed on this platform" : "");
  // Old releases are known without the source, which may be out of reach.
  const auto offered = unless_failing([&] { return list_releases(source, package); });
  if (const auto meant = nearest_version(request.version(), collect(offered, &Release::version))) {
    error = error.with_hint("did you mean `{}`?", package.spec(meant->str()));
  }
  if (!source.lists_all_of(package)) {
    error = error.with_hint(
        "cudaenv knows the addresses of only some releases; {}`cudaenv install --from FILE` "
        "installs any that you download",
        package.conda_names.empty() ? "" : "`--source conda` has others, and ");
  }
  return error.with_hint("run `cudaenv list --remote {}` to see what the source has", package.name);
}

/// A fourth number names one upload: by its release's label, or else by the archive's version.
bool is_the_upload_asked_for(const Plan& plan, const Version& release, const Version& wanted) {
  const auto uploaded = Version::parse(plan.archives.front().version);
  return wanted.size() < 4 || release.starts_with(wanted) ||
         (uploaded && uploaded->agrees_with(wanted));
}

}  // namespace

Plan plan_newest(Source& source, const Want& want) {
  const Package& package = want.request.package();
  const auto releases = filtered(candidates(source, want.request), [&](const Version& release) {
    return want.below.empty() || release.first(3) < want.below;
  });
  std::vector<Version> built_for;
  for (const Version& release : releases) {
    for (const Version& variant : fitting_variants(source, want, release)) {
      auto plan = source.plan(want, release, variant);
      if (plan && is_the_upload_asked_for(*plan, release, want.request.version())) {
        return *plan;
      }
    }
    if (package.traits().has_builds) {
      append(built_for, source.variants(package, release));
    }
  }
  if (want.cuda && !built_for.empty() && std::ranges::none_of(built_for, [&](const Version& cuda) {
        return want.cuda->agrees_with(cuda);
      })) {
    const auto loading = filtered(built_for, [&](const Version& cuda) {
      return InstallName{{}, cuda}.loads_with(*want.cuda);
    });
    if (!loading.empty()) {
      Want earlier = want;
      earlier.cuda = std::ranges::max(loading);
      return plan_newest(source, earlier);
    }
    throw impossible_pair(source, want, *want.cuda, built_for);
  }
  throw no_such_release(source, want.request,
                        !releases.empty() && want.request.version().size() < 4);
}

std::vector<Release> list_builds(Source& source, const Package& package) {
  std::vector<Release> releases = list_releases(source, package);
  if (!package.traits().has_builds) {
    return releases;
  }
  // Of the labels 8.9.7 and 8.9.7.29, the first speaks.
  std::vector<Version> labels = candidates(source, Request(package, "latest"));
  const auto label_of = [&](const Release& release) {
    return *find_first(labels,
                       [&](const Version& label) { return label.first(3) == release.version; });
  };
  source.prefetch(package, collect(releases, label_of));
  for (Release& release : releases) {
    release.built_for = distinct(source.variants(package, label_of(release)));
    std::ranges::sort(release.built_for);
  }
  return releases;
}

std::vector<Release> list_releases(Source& source, const Package& package) {
  auto releases = distinct(source.releases(Request(package, "latest")), [](const Release& each) {
    return Release{each.version.first(3), each.runtime_only};
  });
  std::ranges::sort(releases, std::greater(), &Release::version);
  return releases;
}

}  // namespace cudaenv
