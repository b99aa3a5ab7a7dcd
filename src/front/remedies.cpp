#include "cudaenv/front/remedies.hpp"

#include <embedded/remedies.hpp>

#include "cudaenv/base/lines.hpp"
#include "cudaenv/model/component.hpp"
#include "cudaenv/model/owners.hpp"

namespace cudaenv {
namespace {

const std::vector<Remedy>& known_remedies() {
  static const std::vector<Remedy> k_all = [] {
    std::vector<Remedy> all;
    for (const Line& line : parse_lines(embedded::k_remedies)) {
      if (line.key == "names") {
        append(all.back().names, line.values());
      } else if (line.key == "says") {
        all.back().phrases.push_back(line.value);
      } else if (line.key == "below") {
        all.back().below = Version(line.value);
      } else if (line.key != "schema") {
        all.push_back({parse_named<Remedy::Kind>(
                           "remedy", line.key,
                           {"header", "option", "own-target", "older-source", "fitting-compiler"}),
                       line.values()});
      }
    }
    return all;
  }();
  return k_all;
}

/// `std::sort` is quoted whole, or as its two parts.
bool is_among(const std::string& name, const Strings& quoted) {
  const std::size_t colons = name.find("::");
  if (colons == name.npos) {
    return contains(quoted, name) || contains(quoted, "std::" + name);
  }
  return contains(quoted, name) ||
         (contains(quoted, name.substr(0, colons)) && contains(quoted, name.substr(colons + 2)));
}

std::string component_owning(std::string_view owner) {
  const Component* component = owner.empty() ? nullptr : recognise_component(std::string(owner));
  return component != nullptr && component->role > Role::compiler ? component->name : "";
}

}  // namespace

std::string without_colours(std::string_view text) {
  std::string plain;
  for (auto at = text.find("\033["); at != text.npos; at = text.find("\033[")) {
    plain += text.substr(0, at);
    text.remove_prefix(std::min(text.find_first_of("mK", at), text.size() - 1) + 1);
  }
  return plain.append(text);
}

// gcc's marks follow the locale.
Strings quoted_names(std::string_view line) {
  const auto is_mark = [](char each) {
    return each == '"' || each == '\'' || static_cast<unsigned char>(each) > '~';
  };
  constexpr std::string_view k_letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";
  Strings names;
  for (auto at = line.find_first_of(k_letters); at != line.npos;) {
    const std::size_t end = line.find_first_not_of(k_letters, at);
    if (at > 0 && end != line.npos && is_mark(line[at - 1]) && is_mark(line[end])) {
      names.emplace_back(line.substr(at, end - at));
    }
    at = line.find_first_of(k_letters, end);
  }
  return names;
}

std::vector<const Remedy*> remedies_for(std::string_view errors) {
  std::vector<const Remedy*> found;
  for (const std::string_view line : split_at_any(errors, "\n")) {
    const Strings quoted = contains_text(line, "error") ? quoted_names(line) : Strings();
    for (const Remedy& remedy : known_remedies()) {
      if (std::ranges::any_of(remedy.phrases,
                              [&](auto& each) { return contains_text(line, each); }) ||
          (!quoted.empty() &&
           std::ranges::any_of(remedy.names, [&](auto& each) { return is_among(each, quoted); }))) {
        add_unique(found, &remedy);
      }
    }
  }
  return found;
}

std::map<std::string, std::string> supplied_headers() {
  std::map<std::string, std::string> headers;
  for (const Remedy& remedy : known_remedies()) {
    if (remedy.kind == Remedy::Kind::header) {
      const bool needs_nvcc = remedy.words.front().starts_with("thrust/");
      std::string& text = headers[remedy.file()] =
          fmt::format("#ifdef {}\n#include <{}>\n#endif\n",
                      needs_nvcc ? "__CUDACC__" : "__cplusplus", remedy.words.front());
      if (remedy.words.size() > 1) {
        text += fmt::format("#ifndef __ASSEMBLER__\n#include <{}>\n#endif\n", remedy.words[1]);
      }
    }
  }
  return headers;
}

std::string missing_component(std::string_view errors, const Strings& libraries) {
  for (const std::string_view line : split_at_any(errors, "\n")) {
    const bool misses_a_file =
        contains_text(line, "fatal error") || contains_text(line, "cannot open source");
    const auto words = split_at_any(line, " :\"'<>");
    // The first word is the file that the error is in.
    for (const std::string_view word : std::span(words).subspan(words.empty() ? 0 : 1)) {
      std::string_view library = word;
      const bool is_linked = (consume(library, "-l") || contains_text(line, "library not found")) &&
                             contains(libraries, library);
      const std::string lower = lowercase(library);
      const std::string owner = is_linked       ? component_owning(owner_of_library(lower))
                                : misses_a_file ? component_owning(owner_of_include(word))
                                                : "";
      if (!owner.empty()) {
        return owner + (is_linked && is_static_word(lower) ? "_static" : "");
      }
    }
  }
  return {};
}

}  // namespace cudaenv
