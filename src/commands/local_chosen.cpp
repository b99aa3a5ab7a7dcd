#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void local(const LocalOptions& options, Context& context) {
  Specs named = options.unset ? Specs() : parse_specs(options.specs);
  if (!options.framework.empty() && find_request(named, toolkit_package()) != nullptr) {
    throw Error(k_usage, "--for chooses the versions itself")
        .with_hint("give either versions or --for");
  }
  const Specs suited =
      options.framework.empty() ? Specs() : pin_for_framework(options.framework, context);
  append(named, filtered(suited, [&](auto& each) {
           return find_request(named, each.package()) == nullptr;
         }));
  PinAdditions additions =
      options.detect ? pin_for_project(named, options.force, context) : PinAdditions();
  for (const Request& request : suited) {
    std::erase_if(additions.chosen,
                  [&](const Request& each) { return &each.package() == &request.package(); });
    add_request(additions.chosen, request);
  }
  pin_locally(options, additions, context);
}

}  // namespace cudaenv::commands
