#include "cudaenv/store/settings.hpp"

#include "cudaenv/base/lines.hpp"

namespace cudaenv {
namespace {

void check_line(const Line& line) {
  if (line.key == "schema") {
    require_schema(line.value);
  } else if (!contains(setting_keys(), line.key)) {
    throw Error(k_bad_setting, "there is no setting {}", excerpt(line.key))
        .suggesting(line.key, setting_keys())
        .with_hint("`cudaenv config unset {}` removes it; the settings are {}", excerpt(line.key),
                   enumerate(setting_keys()));
  } else if (line.value.empty()) {
    throw Error(k_bad_setting, "{} has no value", line.key)
        .with_hint("run `cudaenv config set {0} VALUE`, or `cudaenv config unset {0}`", line.key);
  }
}

}  // namespace

Strings setting_keys() {
  return collect(k_known_settings,
                 [](const KnownSetting& each) -> std::string { return each.key; });
}

std::string setting_key(const std::string& typed) {
  return replace_all(replace_all(lowercase(typed), "_", "-"), "cudaenv-", "");
}

std::string setting_variable(const std::string& key) {
  std::string name = "CUDAENV_" + uppercase(key);
  std::ranges::replace(name, '-', '_');
  return name;
}

Settings::Settings(const Root& root, const Variables& variables) {
  for (Line& line : parse_settings(root.config_text())) {
    line.key = setting_key(line.key);
    const std::string origin = fmt::format("{}:{}", root.config_file().string(), line.number);
    failing_in(origin, [&] { check_line(line); });
    // A relative path means the working folder only where nothing of that name is beside the file.
    const Path beside = root.path() / line.value;
    m_settings[line.key] = {line.key == "machine" && is_file(beside) ? beside.string() : line.value,
                            origin, line.key};
  }
  for (const std::string& key : setting_keys()) {
    const std::string variable = setting_variable(key);
    if (const std::string value = value_of(variables, variable); !value.empty()) {
      m_settings[key] = {value, variable, key};
    }
  }
  // No shell has been at a `~` in the file.
  for (auto& [key, setting] : m_settings) {
    const std::string lead(1, k_list_separator);
    if (contains_text(lead + setting.value, lead + "~/")) {
      const std::string home = home_directory(variables) / "";
      setting.value = replace_all(lead + setting.value, lead + "~/", lead + home).substr(1);
    }
  }
}

std::optional<Setting> Settings::get(const std::string& key) const {
  const auto found = m_settings.find(key);
  return found == m_settings.end() ? std::nullopt : std::optional(found->second);
}

Error with_setting_origin(const Error& error, const Setting& setting) {
  const bool is_stored = !setting.key.empty() && setting.origin != setting_variable(setting.key);
  return is_stored
             ? error.in(setting.origin)
                   .with_hint("run `cudaenv config set {0} VALUE`, or `cudaenv config unset {0}`",
                              setting.key)
             : error.in(setting.origin);
}

}  // namespace cudaenv
