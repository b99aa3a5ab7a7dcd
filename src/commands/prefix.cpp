#include "cudaenv/commands/commands.hpp"
#include "cudaenv/commands/output.hpp"

namespace cudaenv::commands {
namespace {

Path prefix_of(const Package& package, const Selection& selection) {
  const Choice* choice = selection.find(package);
  if (choice != nullptr && choice->problem) {
    throw choice->problem->as(Failure::general);
  }
  if (choice == nullptr || !choice->install) {
    throw Error("no {} of cudaenv's is selected", package.title)
        .with_hint("name one that `cudaenv list` shows: `cudaenv prefix {}`",
                   package.spec("VERSION"));
  }
  return choice->install->prefix;
}

Path find_prefix(const Strings& words, const Context& context) {
  const Package* named = words.size() == 1 ? find_package(words.front()) : nullptr;
  if (words.empty() || named != nullptr) {
    return prefix_of(named != nullptr ? *named : toolkit_package(), select(context));
  }
  const Specs specs = parse_specs(words);
  if (specs.size() != 1) {
    throw Error("prefix takes one package").with_hint("ask for each in turn").as(Failure::usage);
  }
  // With one match there is nothing to choose, whichever toolkit is selected.
  const std::vector<Install> matches = context.root.matching(specs.front());
  return matches.size() == 1 ? matches.front().prefix
                             : prefix_of(specs.front().package(), select(context, specs));
}

}  // namespace

void prefix(const PrefixOptions& options, Context& context) {
  const Path path = find_prefix(options.spec, context);
  context.console.print(options.json ? Json::object({{"prefix", path}}).str() : path.string());
}

}  // namespace cudaenv::commands
