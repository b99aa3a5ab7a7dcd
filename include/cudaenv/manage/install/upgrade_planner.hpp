#pragma once

#include "cudaenv/manage/install/upgrade.hpp"

namespace cudaenv {

/// One package as it is before an upgrade.
struct CurrentInstall {
  Request request;           ///< As it is pinned; else the install's full name.
  std::optional<Plan> held;  ///< Its receipt, or else its block in the lock.
  ComponentChoice pinned{};

  const InstallName& name() const { return held ? held->name : request.pattern(); }
};

/// The part of a version that its patch releases share.
Version patch_series(const Package& package, const Version& version);

/// Finds what each package moves to, with the components that it has and from the same source.
class UpgradePlanner {
 public:
  UpgradePlanner(const UpgradeOrder& order, const Resolver& resolver, const World& world);

  /// The versions that the user has named.
  const Specs& named() const { return m_named; }
  /// The packages that are to move; all, if the user has named none.
  const std::vector<const Package*>& packages() const { return m_packages; }
  /// From now on this package stays as it is.
  void leave(const Package& package);

  /// Nothing if it is up to date. `cuda` is the toolkit that a library will go with.
  std::optional<Resolved> plan(const CurrentInstall& now, const Version& cuda,
                               bool is_new_series) const;

 private:
  Resolved plan_release(const CurrentInstall& now, const Request& request,
                        const Version& cuda) const;
  Resolved plan_other_build(const CurrentInstall& now, const Version& cuda) const;
  std::optional<Resolved> if_newer(const CurrentInstall& now, Resolved to) const;

  const UpgradeOrder* m_order;
  const Resolver* m_resolver;
  const World* m_world;
  Specs m_named;
  std::vector<const Package*> m_packages;
};

}  // namespace cudaenv
