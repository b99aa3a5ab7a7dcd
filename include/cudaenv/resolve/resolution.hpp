#pragma once

#include "cudaenv/catalog/offers.hpp"
#include "cudaenv/resolve/reason.hpp"
#include "cudaenv/resolve/requirements.hpp"

namespace cudaenv {

/// One exact install.
struct Resolved {
  Requirement requirement;
  Plan plan{};
  Install install{};               ///< Where it is, or will be.
  std::vector<Archive> missing{};  ///< What is still to be fetched.
  Strings lacking{};               ///< The optional components that its source does not have.
  std::vector<Error> warnings{};
  bool reinstall = false;
};

inline constexpr const char* k_compiles_nothing = "the command compiles nothing";

/// What a command gets. Whatever consumes it chooses nothing again.
struct Resolution {
  std::vector<Resolved> installs{};  ///< The toolkit first.
  std::optional<Resolved> gcc{};     ///< To be fetched, as no compiler here fits the toolkit.
  std::optional<CompilerChoice> compiler{};
  std::optional<Error> compiler_problem{};  ///< Holds unless `gcc` gets installed.
  ToolkitReason reason{};
  std::map<std::string, std::string> basis{};  ///< For the project's record.
  Findings findings{};
  std::vector<Error> warnings{};
  Strings notes{};

  const Resolved* find(const Package& package) const;
  const Resolved* toolkit() const { return find(toolkit_package()); }
  std::vector<Plan> plans() const { return collect(installs, &Resolved::plan); }
  /// The installs and the gcc.
  std::vector<Resolved> all() const;
  bool needs_downloads() const;
};

/// The inputs of a resolution. `inventory` has the installs, and the host's compilers.
struct Resolver {
  const Requirements& wanted;
  const Situation& inventory;
  const LazyJudge& judge;
  Offers& offers;
};

/// The one place that chooses. It writes nothing, and reaches a source only through `offers`.
Resolution resolve(const Resolver& resolver);

/// The requirements' selection, with the resolution's installs in it.
Selection selection_of(const Resolution& resolution, const Resolver& resolver);
/// The verdict on a set that need not be installed yet.
Findings judge_plans(const std::vector<Plan>& plans, const Judge& judge);

// The steps of `resolve`. An install repeats one where the files have shown what no list could.

/// Those that the first source in reach has with a compiler.
std::vector<Version> offered_series(Offers& offers);
/// Settles which toolkit is to be asked for, where nobody has named its series.
Requirement choose_toolkit(Requirement toolkit, const Resolver& resolver, Resolution& resolution);
/// The libraries that the project's files call for, and on which the user has said nothing.
std::vector<Need> detected_libraries(const Requirements& wanted);
/// Those and the named ones. `cuda` is the toolkit that they have to serve, if that can be told.
void resolve_libraries(const std::optional<Version>& cuda, const Resolver& resolver,
                       Resolution& resolution);
/// Finds the install, or else the release. `cuda` is the toolkit that a library has to serve.
Resolved resolve_package(const Requirement& requirement, const std::optional<Version>& cuda,
                         const Resolver& resolver);
void resolve_compiler(const Resolver& resolver, Resolution& resolution);

}  // namespace cudaenv
