#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {
namespace {

void show_requests(const std::optional<Pin>& pin, const char* command, const Context& context) {
  if (!pin || pin->requests.empty()) {
    throw Error(k_not_selected, "no {} version is set", command)
        .with_hint("set one with `cudaenv {} 12.4`", command);
  }
  for (const Request& request : pin->requests) {
    context.console.print(request.spec());
  }
}

}  // namespace

void pin_locally(const LocalOptions& options, PinAdditions additions, Context& context) {
  if (!context.directory.is_absolute()) {
    throw Error(k_system, "the working folder has been deleted")
        .with_hint("change to the project's folder");
  }
  if (!options.profile.empty()) {
    additions.components.profile = parse_profile(options.profile);
  }
  additions.components.include(take_libraries(options.with, additions.chosen));
  Path file = context.directory / k_pin_name;
  if (options.unset && !additions.empty()) {
    throw Error(k_usage, "--unset takes only package names, such as cuda or cudnn")
        .with_hint("use --unset without --detect, --for, --profile or --with");
  }
  if (options.specs.empty() && !options.unset && !options.detect && options.framework.empty()) {
    const auto nearest = context.select_and_warn().project;
    if (additions.empty()) {
      show_requests(nearest, "local", context);
      return;
    }
    // A new file here would hide the project's libraries.
    file = nearest ? nearest->file : file;
  }
  context.console.emit(change_pin(file, Scope::project, options, context, additions));
}

void local_quickly(const LocalOptions& options, Context& context) {
  if (options.detect || !options.framework.empty()) {
    context.hand_over();
  }
  pin_locally(options, {}, context);
}

void global(const SwitchOptions& options, Context& context) {
  if (options.specs.empty() && !options.unset) {
    show_requests(read_pin(context.root.version_file()), "global", context);
  } else {
    context.console.emit(change_pin(context.root.version_file(), Scope::user, options, context));
  }
}

}  // namespace cudaenv::commands
