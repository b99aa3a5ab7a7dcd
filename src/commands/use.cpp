#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void use(const SwitchOptions& options, Context& context) {
  if (options.unset || !options.specs.empty()) {
    context.console.emit(switch_shell(options, context));
    return;
  }
  Strings specs;
  for (const Package& package : all_packages()) {
    if (const std::string value = value_of(context.variables, package.selector_variable());
        !value.empty()) {
      specs.push_back(package.spec(value));
    }
  }
  if (specs.empty()) {
    throw Error(k_not_selected, "no version has been selected with `cudaenv use` in this shell")
        .with_hint(
            "select one with `cudaenv use 12.4`, or run `cudaenv current` to see what applies "
            "here");
  }
  context.console.print(join(specs, "\n"));
}

}  // namespace cudaenv::commands
