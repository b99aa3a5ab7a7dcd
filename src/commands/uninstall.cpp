#include "cudaenv/commands/commands.hpp"
#include "cudaenv/commands/removing.hpp"
#include "cudaenv/install/leftovers.hpp"
#include "cudaenv/install/slot.hpp"

namespace cudaenv::commands {
namespace {

// "The newest match wins" is for choosing, not for deleting.
Install the_only_match(const Request& request, const Root& root) {
  std::vector<Install> matches = root.matching(request);
  if (request.names_a_compiler()) {
    std::erase_if(matches, [&](const Install& match) { return match.name.str() != request.str(); });
  }
  if (matches.empty()) {
    throw suggesting_an_install(Error("{} is not installed", request.title()), request,
                                root.installs(request.package()))
        .with_hint("`cudaenv list` shows what is");
  }
  if (matches.size() > 1 && matches.front().name != request.pattern()) {
    Strings names;
    for (const Install& match : matches) {
      names.push_back(match.name.str());
    }
    throw Error("{} could mean {}", request.title(), enumerate(names, "or"))
        .with_hint("give the full name: `cudaenv uninstall {}`", matches.front().spec());
  }
  return matches.front();
}

/// What selects `install`, here or as the user's global version.
std::optional<std::string> selected_by(const Install& install, const Context& context) {
  for (const Situation& situation : {Situation(context), Situation{context.root, {}, {}}}) {
    const Selection selection = select(situation);
    const Choice* choice = selection.find(*install.package);
    if (choice != nullptr && choice->install && choice->install->prefix == install.prefix) {
      return context.display(choice->origin);
    }
  }
  return std::nullopt;
}

void require_removable(const Install& install, bool force, const Context& context) {
  if (install.shared) {
    throw Error("{} belongs to a site root, at {}", install.title(), install.prefix.string())
        .with_hint("its admin can remove it, with CUDAENV_ROOT set to that root");
  }
  if (const Path folder = install.prefix.parent_path(); !lies_inside(context.root, folder)) {
    throw Error("{} lies outside the root, behind a link to {}", install.title(),
                real_path(folder).string())
        .with_hint("delete it there yourself, then run `cudaenv rehash`");
  }
  if (const auto origin = force ? std::nullopt : selected_by(install, context)) {
    throw Error("{} is selected by {}", install.title(), *origin)
        .with_hint("select another first, or add `--force`");
  }
}

}  // namespace

void uninstall(const UninstallOptions& options, Context& context) {
  const Specs specs = parse_specs(options.specs);
  const std::vector<Install> gone = recover_from_killed_runs(context);
  std::vector<Install> doomed;
  for (const Request& request : specs) {
    const auto is_meant = [&](const Install& install) {
      return install.package == &request.package() && request.matches(install.name);
    };
    if (std::ranges::none_of(gone, is_meant)) {
      require_removable(doomed.emplace_back(the_only_match(request, context.root)), options.force,
                        context);
    }
  }
  for (const Install& install : doomed) {
    Slot(context.root, install, context.console).empty([&] { forget(install, context); });
  }
}

}  // namespace cudaenv::commands
