#pragma once

#include "cudaenv/compat/judge.hpp"
#include "cudaenv/model/order.hpp"
#include "cudaenv/project/build_folder.hpp"
#include "cudaenv/project/needs.hpp"
#include "cudaenv/resolve/workload.hpp"
#include "cudaenv/select/selection.hpp"
#include "cudaenv/store/project_records.hpp"

namespace cudaenv {

/// What is asked of one package.
struct Requirement {
  Choice choice;
  ComponentChoice components{};
  Strings optional_components{};          ///< Done without where the source lacks them.
  Specs alternatives{};                   ///< Tried in turn where the source lacks the request.
  std::vector<InstallName> preferred{};   ///< The first of these that the request allows is kept.
  std::optional<Provenance> source{};     ///< No other is asked.
  std::optional<InstallName> replaces{};  ///< For an upgrade, in which no install will do.
  Version floor{};           ///< What the project has now; a bare major means no older series.
  Version below{};           ///< Releases from this one on cannot be loaded.
  bool is_named = false;     ///< The user has asked for this very package to be installed.
  bool needs_index = false;  ///< The plan that came with cudaenv has failed.

  const Package& package() const { return choice.request.package(); }
};

/// All that options, the shell, pins, locks, project files and the global choice ask for.
struct Requirements {
  Order order{};
  /// The toolkit first. One with the scope `run` or a weaker one is only a proposal.
  std::vector<Requirement> packages{};
  std::optional<Selection> selection{};  ///< What a command would get before anything is resolved.
  Needs needs{};
  Workload workload{};
  std::vector<Requirement> tools{};  ///< What Python compiles with. It is done without if need be.
  std::optional<ProjectRecord> last_run{};  ///< Set where the project's files add to `packages`.
  std::optional<BuildFolder> build_folder{};
  Profile default_profile = Profile::standard;
  std::optional<Framework> framework{};  ///< In place of `packages`: whatever suits it.
  bool is_for_run = false;
  bool is_for_mirror = false;  ///< No gcc of cudaenv's counts, and a described machine's do.
  bool adds_gcc = false;
  /// Libraries that come without a toolkit are for the selected one, which gets what they need.
  bool adds_to_toolkit = false;
  std::vector<Error> warnings{};
  Strings notes{};
};

/// For `exec`, which fetches nothing.
Requirements requirements_for_exec(const Specs& specs, const Situation& situation);
/// `ignores_pins` gives what `run` would take if the project had none, and the shell chose nothing.
Requirements requirements_for_run(const Order& order, const Strings& command,
                                  const LazyJudge& judge, const Situation& situation,
                                  bool ignores_pins = false);
/// The order's SPECS, or else the project's pin. Throws if the order is `locked` and the lock does
/// not decide all of it.
Requirements requirements_for_install(const Order& order, const Situation& situation);

/// The components that the project's sources use, unless its pin or lock says which to take.
Strings detected_components(const ComponentChoice& named, const Situation& situation);
/// A note for each of a pin's requests that Windows goes without.
Strings linux_only_notes(const Specs& pinned);
/// The `auto-gcc` setting.
bool is_auto_gcc_on(const Situation& situation);

}  // namespace cudaenv
