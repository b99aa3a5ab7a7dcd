#include "cudaenv/select/settings.hpp"

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/lines.hpp"

namespace cudaenv {
namespace {

Strings known_keys() { return {"mirror", "source", "machine", "site-roots", "host-compiler"}; }

/// Accepts `key = value` and `key=value` as well as `key value`.
Line without_equals_sign(Line line, const std::string& raw) {
  if (const std::size_t equals = line.key.find('='); equals != std::string::npos) {
    line.key.resize(equals);
    line.value = parse_lines("key " + raw.substr(raw.find('=') + 1)).front().value;
  } else if (line.value.starts_with('=')) {
    line.value = std::string(trim(std::string_view(line.value).substr(1)));
  }
  return line;
}

void check_line(const Line& line) {
  if (line.key == "schema") {
    require_schema(line.value);
  } else if (!contains(known_keys(), line.key)) {
    throw Error("there is no setting {}", excerpt(line.key))
        .with_hint("the settings are {}", enumerate(known_keys()));
  } else if (line.value.empty()) {
    throw Error("{} has no value", line.key).with_hint("give it one, or remove the line");
  }
}

}  // namespace

Settings::Settings(const Root& root, const Variables& variables) {
  const std::string text = read_typed_file(root.config_file()).value_or("");
  const Strings raw_lines = split(text, '\n');
  for (const Line& typed : parse_lines(text)) {
    const Line line = without_equals_sign(typed, raw_lines[typed.number - 1]);
    const std::string origin = fmt::format("{}:{}", root.config_file().string(), line.number);
    try {
      check_line(line);
    } catch (const Error& error) {
      throw error.in(origin);
    }
    m_settings[line.key] = {line.value, origin};
  }
  for (const std::string& key : known_keys()) {
    const std::string variable = "CUDAENV_" + replace_all(uppercase(key), "-", "_");
    if (const std::string value = value_of(variables, variable); !value.empty()) {
      m_settings[key] = {value, variable};
    }
  }
}

std::optional<Setting> Settings::get(const std::string& key) const {
  const auto found = m_settings.find(key);
  return found == m_settings.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace cudaenv
