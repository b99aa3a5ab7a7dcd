#include "cudaenv/model/component.hpp"

#include <embedded/components.hpp>

#include "cudaenv/base/lines.hpp"

namespace cudaenv {
namespace {

std::vector<Component> read_components() {
  const Strings roles{"core", "compiler", "library", "tool", "extra", "optional", "driver"};
  std::vector<Component> components;
  for (const Line& line : parse_lines(embedded::k_components)) {
    if (line.key == "component") {
      const Strings words = line.values();
      components.push_back({words.at(0), parse_named<Role>("role", words.at(1), roles)});
    } else if (line.key == "described") {
      components.back().description = line.value;
    } else if (line.key == "conda") {
      components.back().conda_names = line.values();
    } else if (line.key == "also") {
      components.back().other_words = line.values();
    } else if (line.key == "needs") {
      components.back().needs = line.values();
    } else if (line.key == "only") {
      components.back().only_for = line.value;
    } else if (line.key == "wheel") {
      components.back().wheel_folder = line.value;
    } else if (line.key == "formerly") {
      components.back().formerly = line.value;
    } else if (line.key == "headers") {
      append(components.back().header_starts, line.values());
    } else if (line.key == "sonames") {
      components.back().sonames = line.values();
    } else if (line.key == "files") {
      append(components.back().file_patterns, line.values());
    }
  }
  return components;
}

/// Backwards, because the runtime's patterns are the widest.
const Component* last_component(auto test) {
  const auto found = std::find_if(known_components().rbegin(), known_components().rend(), test);
  return found != known_components().rend() ? &*found : nullptr;
}

}  // namespace

std::string stem_of(const std::string& name) {
  const std::string plain = replace_all(lowercase(name), "-", "_");
  std::string_view stem = plain;
  if (!consume(stem, "cuda_")) {
    consume(stem, "lib");
  }
  return std::string(stem);
}

const std::vector<Component>& known_components() {
  static const std::vector<Component> k_known = read_components();
  return k_known;
}

std::vector<Component> linux_components() {
  return filtered(known_components(), [](auto& each) { return each.only_for != "windows"; });
}

const Component* recognise_component(const std::string& name, const std::string& description) {
  const std::string stem = stem_of(name);
  const Component* named = find_first(known_components(), [&](const Component& known) {
    return stem == stem_of(known.name) ||
           (known.role == Role::driver && name.starts_with(known.name + "_"));
  });
  return named != nullptr || description.empty()
             ? named
             : find_by(known_components(), description, &Component::description);
}

const Component* owner_of(const std::string& flat_path) {
  return last_component([&](auto& known) { return matches_any(flat_path, known.file_patterns); });
}

std::string bare_stem(const std::string& word) {
  std::string stem = stem_of(word);
  for (const std::string_view suffix : {"_dev", "_devel", "_static"}) {
    if (stem.ends_with(suffix)) {
      stem.erase(stem.rfind(suffix));
    }
  }
  return stem;
}

const Component* component_meant_by(const std::string& word) {
  const std::string lower = lowercase(word);
  const std::string stem = bare_stem(lower);
  const Component* named = find_first(known_components(), [&](const Component& known) {
    return stem == stem_of(known.name) ||
           std::ranges::any_of(known.other_words, [&](const std::string& other) {
             return other.ends_with('/') ? lower.starts_with(other) : stem == stem_of(other);
           });
  });
  const bool is_header = contains(lower, '.') || contains(lower, '/');
  if (named != nullptr || !is_header) {
    return named;
  }
  const std::string path = "include/" + lower;
  return last_component([&](const Component& known) {
    return matches_any(path, collect(known.file_patterns, lowercase));
  });
}

bool names_component(const std::string& word, const std::string& component) {
  const std::string wanted = stem_of(word);
  const std::string stem = stem_of(component);
  if (wanted == stem || (wanted == word && stem.starts_with(wanted + "_"))) {
    return true;
  }
  const Component* meant = component_meant_by(word);
  return meant != nullptr && stem_of(meant->name) == stem;
}

Strings components_named(const std::string& word, const Strings& components) {
  Strings named = filtered(components, [&](auto& each) { return names_component(word, each); });
  if (const Component* meant = named.empty() ? component_meant_by(word) : nullptr;
      meant != nullptr && contains(components, meant->formerly)) {
    named = {meant->formerly};
  }
  return named;
}

bool is_static_word(const std::string& word) {
  return word.ends_with("_static") || word.ends_with("-static");
}

}  // namespace cudaenv
