#include "cudaenv/manage/run/run.hpp"

namespace cudaenv {

void require_same_toolkit_in_build_folder(const Resolution& resolution, const Resolver& resolver) {
  const auto& build = resolver.wanted.build_folder;
  const Resolved* toolkit = resolution.toolkit();
  if (!build || !build->is_named || toolkit == nullptr || build->uses(toolkit->install)) {
    return;
  }
  const Situation& situation = resolver.inventory;
  const auto installs = situation.root.installs(toolkit_package());
  const Install* other =
      find_first(installs, [&](const Install& each) { return build->uses(each); });
  const auto typed = [&](const char* name) {
    return as_typed({(build->folder / name).lexically_relative(situation.directory)});
  };
  const Error error =
      Error(k_refused,
            "{} was configured with {}, so the build would keep using that instead of {}",
            typed("CMakeCache.txt"),
            other != nullptr ? other->title()
                             : "the toolkit in " + printable(build->toolkit.string()),
            toolkit->plan.title())
          .with_hint("clear it with `rm -r {} {}`, and configure again", typed("CMakeCache.txt"),
                     typed("CMakeFiles"));
  throw other != nullptr
      ? error.with_hint("to keep the configured toolkit, add `--cuda {}`", other->name.str())
      : error;
}

}  // namespace cudaenv
