#include "cudaenv/manage/report/components.hpp"

#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/catalog/components.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

/// conda has several packages for a component, which all start with its name.
std::optional<std::uint64_t> size_in(const Plan& plan, const std::string& component) {
  const auto plain = [](const std::string& name) {
    return stem_of(replace_all(name, "-", "_")) + "_";
  };
  const auto archives = filtered(plan.archives, [&](const Archive& archive) {
    return plan.name.provenance == Provenance::conda
               ? plain(archive.component).starts_with(plain(component))
               : archive.component == component;
  });
  return archives.empty() ? std::nullopt : std::optional(download_size(archives));
}

Choice toolkit_named(const Strings& words, const World& world) {
  const Specs specs = parse_specs(words);
  if (!specs.empty() && !specs.back().package().traits().has_components) {
    throw Error(k_usage, "{} has no components; only toolkits do", specs.back().package().title)
        .with_hint("name a toolkit, as in `cudaenv components 12.4`");
  }
  Choice toolkit = world.select_and_warn(specs).toolkit;
  if (toolkit.request.is_system_or_none()) {
    throw Error(k_usage, "no toolkit that cudaenv manages is selected")
        .with_hint("name one, as in `cudaenv components 12.4`");
  }
  return toolkit;
}

/// All that the source has of it; without the source, all that is known of an install.
Plan whole_release(const Request& request, const std::optional<Plan>& receipt,
                   const std::string& source, const World& world) {
  if (receipt && (receipt->name.origin().is_adopted || receipt->has_bundle())) {
    Plan whole = *receipt;
    for (const Archive& archive : whole.archives) {
      append(whole.components,
             filtered(archive.left_out, [](auto& part) { return part != "static"; }));
    }
    return whole;
  }
  Catalog catalog(world, source, world.reporter);
  const Want want{.request = receipt ? Request(toolkit_package(), receipt->name.str()) : request,
                  .choice = {Profile::full, {}, {}},
                  .dry_run = true,
                  .source = receipt ? std::optional(receipt->name.provenance) : std::nullopt};
  try {
    return catalog.plan(want, true);
  } catch (const Error& error) {
    if (!receipt) {
      throw;
    }
    world.reporter.warn(Error(error.code(), "{}; only what is installed is listed", error.what()));
    return *receipt;
  }
}

}  // namespace

ComponentList list_components(const Strings& words, const std::string& source, const World& world) {
  const Choice toolkit = toolkit_named(words, world);
  const bool means_install =
      toolkit.install && (source.empty() || source == toolkit.install->name.origin().name);
  const auto receipt = means_install ? std::optional(read_receipt(*toolkit.install)) : std::nullopt;
  ComponentList list{whole_release(toolkit.request, receipt, source, world)};
  const Plan& release = list.release;
  for (const std::string& name : distinct(release.components)) {
    const auto size = size_in(release, name);
    if (size || release.name.provenance != Provenance::conda) {
      list.components.push_back({name, size, first_profile_with(name, release),
                                 receipt && contains(receipt->components, name)});
    }
  }
  std::ranges::sort(list.components, {},
                    [](const ListedComponent& each) { return std::pair(each.profile, each.name); });
  return list;
}

}  // namespace cudaenv
