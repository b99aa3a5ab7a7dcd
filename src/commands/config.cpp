#include "cudaenv/manage/switch/config.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {
namespace {

Json::Fields fields_of(const Setting& setting) {
  return {{"key", setting.key},
          {"value", setting.value.empty() ? Json() : Json(setting.value)},
          {"origin", setting.origin},
          {"variable", setting_variable(setting.key)}};
}

std::string origin_of(const Setting& setting, const Context& context) {
  return setting.origin == "default" ? "default" : "set by " + context.display(setting.origin);
}

void show_all(const Context& context) {
  const std::vector<Setting> settings = list_settings(context);
  const auto row = [&](const Setting& each) {
    return Strings{each.key, each.value.empty() ? "-" : printable(each.value),
                   "(" + origin_of(each, context) + ")"};
  };
  context.show(
      {{"settings", collect(settings, [](auto& each) { return Json::object(fields_of(each)); })}},
      tabulate(collect(settings, row)));
}

}  // namespace

void config(const ConfigOptions& options, Context& context) {
  const auto& [action, key, value] = options;
  const Strings actions{"list", "get", "set", "unset"};
  if (!action.empty() && !contains(actions, action)) {
    const Error error = no_such("action", action, actions);
    throw contains(setting_keys(), action) ? error.with_hint("did you mean `cudaenv config {} {}`?",
                                                             key.empty() ? "get" : "set", action)
                                           : error;
  }
  const bool lists = action.empty() || action == "list";
  if (lists != key.empty() || (action != "set" && !value.empty())) {
    throw Error(k_usage, "`cudaenv config {}` takes {}", action,
                lists             ? "no key"
                : action == "set" ? "a key and a value"
                                  : "one key")
        .with_hint("`cudaenv config` lists the keys");
  }
  if (action == "unset") {
    unset_setting(key, context);
  } else if (action == "set") {
    set_setting(key, value, context);
  }
  if (lists || (context.json && action != "get")) {
    show_all(context);
  } else if (action == "get") {
    const Setting setting = get_setting(key, context);
    context.show(fields_of(setting), setting.value);
    context.console.note(
        fmt::format("({})", setting.value.empty() ? "not set" : origin_of(setting, context)));
  }
}

}  // namespace cudaenv::commands
