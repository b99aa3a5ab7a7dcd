#include "cudaenv/commands/commands.hpp"
#include "cudaenv/install/slot.hpp"
#include "cudaenv/shell/shims.hpp"

namespace cudaenv::commands {
namespace {

// "The newest match wins" is for choosing, not for deleting.
Install the_only_match(const Request& request, const Root& root) {
  const std::vector<Install> matches = root.matching(request);
  if (matches.empty()) {
    throw Error("{} is not installed", request.title()).with_hint("`cudaenv list` shows what is");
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

/// A global version that is gone would make every terminal complain.
void forget_global(const Package& package, const Context& context) {
  const auto pin = read_pin(context.root.version_file());
  const Request* request = pin ? find_request(pin->requests, package) : nullptr;
  if (request != nullptr && !request->steps_aside() && context.root.matching(*request).empty()) {
    PinEditor editor(context.root.version_file());
    editor.remove(package);
    editor.save();
    context.console.note(
        fmt::format("You now have no global {}; `cudaenv global` sets one.", package.title));
  }
}

}  // namespace

void uninstall(const UninstallOptions& options, Context& context) {
  std::vector<Install> doomed;
  for (const Request& request : parse_specs(options.specs)) {
    const Install& install = doomed.emplace_back(the_only_match(request, context.root));
    if (install.shared) {
      throw Error("{} belongs to a site root, at {}", install.title(), install.prefix.string())
          .with_hint("its admin can remove it, with CUDAENV_ROOT set to that root");
    }
    if (const auto origin = options.force ? std::nullopt : selected_by(install, context)) {
      throw Error("{} is selected by {}", install.title(), *origin)
          .with_hint("select another first, or add `--force`");
    }
  }
  for (const Install& install : doomed) {
    Slot(context.root, install, context.console).empty();
    context.console.note(
        install.name.provenance == Provenance::linked
            ? fmt::format("Unlinked {}; its own files are untouched.", install.title())
            : fmt::format("Removed {}.", install.title()));
    cudaenv::rehash(context.root, context.own);
    forget_global(*install.package, context);
  }
}

}  // namespace cudaenv::commands
