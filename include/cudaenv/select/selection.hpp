#pragma once

#include "cudaenv/model/host_compiler.hpp"
#include "cudaenv/select/lock_file.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// Where a request was made, from the strongest place to the weakest. `run` is what that command
/// has chosen from the project's files.
enum class Scope : std::uint8_t { command, shell, project, run, user, fallback };

/// One package's request, who made it, and what came of it.
struct Choice {
  Request request;
  Scope scope;
  std::string origin;  ///< The variable or file.
  std::optional<Install> install{};
  std::optional<Error> problem{};  ///< Why the request has no install, unless it asks for none.
  bool dropped = false;            ///< A left-over library: its problem is only a warning.
  std::optional<LockedInstall> locked{};  ///< The entry of the lock that has narrowed the request.

  /// Whether a lock stands beside its pin, and does not decide it.
  bool has_stale_lock() const;
};

struct Selection {
  Choice toolkit;
  std::vector<Choice> libraries{};
  std::optional<Pin> project{};  ///< The nearest `.cuda-version`.
  ComponentChoice components{};  ///< What it and the files that it inherits from ask for.
  Strings architectures{};
  bool is_pinned = false;  ///< A pin names a toolkit, whether or not that is overruled.
  std::optional<CompilerChoice> compiler{};  ///< Set by the resolver.
  bool library_path = true;
  bool insists_on_library_path = false;  ///< The pin says `library-path on`.
  Strings consulted{};                   ///< The files, present or not, that decided this.
  std::vector<Error> ignored{};          ///< Files and site roots that were passed over, and why.

  /// The toolkit's choice, then the libraries'.
  std::vector<const Choice*> choices() const;
  const Choice* find(const Package& package) const;
  /// Null unless one is both chosen and installed.
  const Install* install_of(const Package& package) const;
  bool selects(const Install& install) const;
  /// The full names of the installs.
  Specs exact_specs() const;
  /// Throws the first problem that is more than a warning.
  void require_usable() const;
};

/// Applies the order of precedence, with `overrides` above all. A missing install is recorded in
/// its Choice; only a faulty file or variable throws.
Selection select(const Situation& situation, const Specs& overrides = {});

/// Records that the selection is being used, and its project, for `prune`. With `is_for_shell`, the
/// calling shell keeps what it has chosen. It never fails, and usually only looks at one file's
/// time.
void note_use(const Selection& selection, const Situation& situation, bool is_for_shell = false);

/// What the files select in `folder`, whatever this shell has chosen; in none, the global choice.
Selection select_by_files(const Situation& situation, const Path& folder);

/// The installs that a request may mean beside the toolkit `cuda`, the best first.
std::vector<Install> usable_installs(const Request& request, const std::optional<Version>& cuda,
                                     const Root& root);

/// The toolkit that libraries have to fit, if that can be told.
std::optional<Version> toolkit_version(const Choice& toolkit, const Variables& variables);

/// "CUDA 12.4.1 and cuDNN 9.10.2-cuda12".
std::string describe(const Selection& selection);
/// The toolkit's name; its request and "?" where it is missing; empty under `system`.
std::string prompt_text(const Selection& selection);

}  // namespace cudaenv
