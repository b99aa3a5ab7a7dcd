#include "cudaenv/commands/removing.hpp"

#include "cudaenv/install/leftovers.hpp"
#include "cudaenv/select/pin.hpp"
#include "cudaenv/shell/shims.hpp"

namespace cudaenv::commands {
namespace {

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

void forget(const Install& install, const Context& context) {
  context.console.note(
      install.name.provenance == Provenance::linked
          ? fmt::format("Unlinked {}; its own files are untouched.", install.title())
          : fmt::format("Removed {}.", install.title()));
  cudaenv::rehash(context.root, context.own);
  try {
    forget_global(*install.package, context);
  } catch (const Error& error) {
    context.console.warn(error);
  }
}

std::vector<Install> recover_from_killed_runs(const Context& context) {
  std::vector<Install> removed;
  recover_root(
      context.root, [&](const Install& install) { forget(removed.emplace_back(install), context); },
      context.console);
  return removed;
}

}  // namespace cudaenv::commands
