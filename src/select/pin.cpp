#include "cudaenv/select/pin.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/typed_file.hpp"

namespace cudaenv {
namespace {

bool parse_switch(const Line& line) {
  const std::string value = lowercase(line.value);
  if (value != "on" && value != "off") {
    throw Error(k_bad_pin, "{} takes `on` or `off`, not {}", line.key, excerpt(line.value))
        .with_hint("write `{} off`, or remove the line", line.key);
  }
  return value == "on";
}

/// Reads one line into `pin`.
void read_line(Pin& pin, const Line& line) {
  const Strings settings{"profile", "without", "library-path"};
  if (!contains(settings, line.key) && line.key != "with" && closest(line.key, settings)) {
    throw Error(k_bad_pin, "there is no setting {}", excerpt(line.key))
        .suggesting(line.key, settings);
  }
  if ((line.key + line.value).find_first_of("<>~^") != std::string::npos) {
    throw Error(k_bad_pin, "ranges are not supported")
        .with_hint("`12` means the newest 12.x, and `12.4` the newest 12.4.x");
  }
  if (line.key == "schema") {
    require_schema(line.value);
  } else if (line.key == "profile") {
    pin.components.profile = parse_profile(line.value);
  } else if (line.key == "with") {
    pin.components.include({without_quotes(line.value)});
  } else if (line.key == "without") {
    pin.components.exclude({without_quotes(line.value)});
  } else if (line.key == "library-path") {
    pin.library_path = parse_switch(line);
  } else {
    const std::string words = line.key + " " + line.value;
    const Specs specs = parse_specs({words.substr(0, words.find('#'))});
    if (specs.empty()) {
      throw Error(k_bad_pin, "the line names no version")
          .with_hint("write one, such as 12.4, or remove the line");
    }
    for (const Request& request : specs) {
      add_request(pin.requests, request);
    }
  }
}

std::string trailing_comment(const std::string& line) {
  const std::size_t mark = line.find('#');
  if (mark == std::string::npos) {
    return {};
  }
  return line.substr(mark == 0 ? 0 : line.find_last_not_of(" \t", mark - 1) + 1);
}

}  // namespace

std::vector<Path> pin_candidates(const Path& directory) {
  std::vector<Path> candidates;
  std::string folder = directory.is_absolute() ? (directory / "").native() : "";
  while (!folder.empty()) {
    candidates.emplace_back(folder + std::string(k_pin_name));
    folder.pop_back();
    folder.resize(folder.rfind('/') + 1);
  }
  return candidates;
}

Pin parse_pin(std::string_view text, const Path& file) {
  Pin pin;
  pin.file = file;
  for (const Line& line : parse_settings(text)) {
    try {
      read_line(pin, line);
    } catch (const Error& error) {
      throw error.in(fmt::format("{}:{}", file.string(), line.number))
          .with_hint("edit that line, or delete the file")
          .as(k_bad_pin);
    }
  }
  return pin;
}

std::optional<Pin> read_pin(const Path& file) {
  const auto text = read_typed_file(file);
  return text ? std::optional(parse_pin(*text, file)) : std::nullopt;
}

PinEditor::PinEditor(Path file) : m_file(std::move(file)) {
  const std::string content = read_typed_file(m_file).value_or("");
  if (contains_text(content, "\r\n")) {
    m_line_end = "\r\n";
  }
  m_lines = split(replace_all(content, "\r\n", "\n"), '\n');
  if (!m_lines.empty() && m_lines.back().empty()) {
    m_lines.pop_back();
  }
}

void PinEditor::set(const Request& request) {
  if (!replace(request.package(), request)) {
    m_lines.push_back(request.spec());
  }
}

void PinEditor::remove(const Package& package) { replace(package, std::nullopt); }

void PinEditor::comment_out(const Request& request, const std::string& reason) {
  remove(request.package());
  m_lines.push_back(fmt::format("# {} ({})", request.spec(), reason));
}

bool PinEditor::replace(const Package& package, const std::optional<Request>& replacement) {
  bool found = false;
  Strings edited;
  for (const std::string& line : m_lines) {
    // A faulty line stays as it is.
    const Specs requests = unless_failing([&] { return parse_pin(line, {}).requests; });
    if (find_request(requests, package) == nullptr) {
      edited.push_back(line);
      continue;
    }
    Strings specs;
    for (const Request& request : requests) {
      if (&request.package() != &package) {
        specs.push_back(request.spec());
      } else if (replacement && !found) {
        specs.push_back(replacement->spec());
      }
    }
    found = true;
    const std::string rewritten(trim(join(specs, " ") + trailing_comment(line)));
    if (!rewritten.empty()) {
      edited.push_back(rewritten);
    }
  }
  m_lines = edited;
  return found;
}

std::string PinEditor::text() const {
  return m_lines.empty() ? "" : join(m_lines, m_line_end) + m_line_end;
}

Pin PinEditor::result() const { return parse_pin(text(), m_file); }

void PinEditor::save() const {
  if (trim(text()).empty()) {
    fs::remove(m_file);
  } else {
    make_directories(m_file.parent_path());
    replace_file(m_file, text());
  }
}

}  // namespace cudaenv
