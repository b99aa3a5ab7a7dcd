#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {

bool write_setting(const Root& root, const std::string& key,
                   const std::optional<std::string>& value) {
  const Path file = root.config_file();
  const std::string wanted = key + " " + value.value_or("");
  if (value && (contains(*value, '\n') || contains(*value, '\r') ||
                parse_settings(wanted).front().value != *value)) {
    throw Error(
        k_usage,
        "the value of {} cannot be stored, because it contains quotes, a line break or ` #`", key)
        .with_hint("set the variable {} instead", setting_variable(key));
  }
  const EditLock lock(file);
  TypedLines content(file);
  Strings edited(content.lines.empty() && value ? 1 : 0, "schema 1");
  bool was_there = false;
  for (const std::string& line : content.lines) {
    const std::vector<Line> parsed = parse_settings(line);
    if (!parsed.empty() && parsed.front().key == "schema") {
      failing_in(file, [&] { require_schema(parsed.front().value); });
    }
    if (parsed.empty() || setting_key(parsed.front().key) != key) {
      edited.push_back(line);
    } else if (!std::exchange(was_there, true) && value) {
      edited.push_back(wanted + trailing_comment(line));
    }
  }
  if (!was_there && value) {
    edited.push_back(wanted);
  }
  if (was_there || value) {
    content.lines = edited;
    if (key == "mirror" && Url(value.value_or("")).has_secret()) {
      File(file, File::Use::append).close();
      make_private(file);
    }
    save_users_file(file, content.text());
  }
  return was_there;
}

}  // namespace cudaenv
