#include "cudaenv/select/pin_editor.hpp"

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/base/lines.hpp"

namespace cudaenv {

PinEditor::PinEditor(Path file) : m_file(std::move(file)), m_content(m_file) {}

void PinEditor::set(const Request& request) { apply({&request.package(), request}); }

void PinEditor::remove(const Package& package) { apply({&package}); }

void PinEditor::add(const ComponentChoice& components) {
  m_added.overlay(components);
  if (components.profile) {
    rewrite("profile", [&](auto& /*earlier*/) { return to_string(*components.profile); });
  }
  for (const std::string& word : components.with) {
    const Component* meant = is_static_word(word) ? nullptr : component_meant_by(word);
    const auto is_the_same = [&](const std::string& other) {
      return other == word || (meant != nullptr && names_component(other, meant->name));
    };
    const ComponentChoice now = result().components;
    if (std::ranges::any_of(now.without, is_the_same)) {
      // The later line counts.
      m_content.lines.push_back("with " + word);
    } else if (std::ranges::none_of(now.with, is_the_same)) {
      rewrite("with", [&](const std::string& earlier) { return earlier + " " + word; });
    }
  }
}

void PinEditor::rewrite(const std::string& key,
                        const std::function<std::string(const std::string&)>& value) {
  const auto found =
      std::find_if(m_content.lines.rbegin(), m_content.lines.rend(), [&](const std::string& line) {
        const std::vector<Line> parsed = parse_settings(line);
        return contains(parsed, key, &Line::key);
      });
  std::string& line = found != m_content.lines.rend() ? *found : m_content.lines.emplace_back(key);
  line = fmt::format("{} {}{}", key, trim(value(parse_settings(line).front().value)),
                     trailing_comment(line));
}

void PinEditor::comment_out(const Request& request, const std::string& reason) {
  apply({&request.package(), std::nullopt, fmt::format("# {} ({})", request.spec(), reason)});
}

void PinEditor::apply(const Edit& edit) {
  m_edits.push_back(edit);
  if (!replace(*edit.package, edit.replacement) && edit.replacement) {
    m_content.lines.push_back(edit.replacement->spec());
  }
  if (!edit.comment.empty()) {
    m_content.lines.push_back(edit.comment);
  }
}

bool PinEditor::replace(const Package& package, const std::optional<Request>& replacement) {
  bool found = false;
  Strings edited;
  for (const std::string& line : m_content.lines) {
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
  m_content.lines = edited;
  return found;
}

Pin PinEditor::result() const { return parse_pin(m_content.text(), m_file); }

void PinEditor::save() const {
  const EditLock lock(m_file);
  PinEditor current(m_file);
  for (const Edit& edit : m_edits) {
    current.apply(edit);
  }
  current.add(m_added);
  if (trim(current.m_content.text()).empty()) {
    fs::remove(m_file);
  } else {
    replace_file(m_file, current.m_content.text());
  }
}

}  // namespace cudaenv
