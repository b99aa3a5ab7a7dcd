#include "cudaenv/project/clues.hpp"

#include "cudaenv/model/component.hpp"
#include "cudaenv/model/owners.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_most_defaults = 500'000;

std::string plain(std::string_view text) {
  const std::string quoted = excerpt(without_addresses(text));
  return quoted.substr(1, quoted.size() - 2);
}

/// The first of each kind speaks for the rest, so only its evidence is worded.
void note_use(const Reading& reading, std::size_t line, const auto& says, Use use) {
  use.distance = reading.folder.distance;
  const Survey& survey = reading.survey;
  const bool is_elsewhere = survey.compiled.empty()
                                ? survey.other_builds.contains(reading.folder.path)
                                : !survey.compiled.contains(reading.path);
  // Should the command need it after all, the front fetches it.
  if (is_elsewhere && find_package(use.name) == nullptr && !use.condition.is_never()) {
    use = {use.name, false, false, {Truth::no, "another part of the project"}, {}, use.distance};
  }
  const std::string kind =
      fmt::format("{} {} {} {} {} {}", use.name, use.is_linked, use.is_static, use.distance,
                  static_cast<int>(use.condition.truth), use.condition.is_about(use.name));
  if (!use.condition.is_never() && reading.survey.known_uses.insert(kind).second) {
    use.evidence = {reading.survey.project.display(reading.path), line, says()};
    reading.survey.uses.push_back(std::move(use));
  }
}

std::set<std::string> library_stems() {
  Strings names;
  for (const Package& library : library_packages()) {
    append(names, library.file_stems);
  }
  for (const Component& component : known_components()) {
    names.push_back(component.name);
    append(names, component.other_words);
  }
  const Strings stems = collect(names, stem_of);
  return {stems.begin(), stems.end()};
}

/// `owner_of_library` goes through every component. It is asked once, and only about likely words.
std::string owner_of_word(std::string_view word, Survey& survey) {
  if (word.empty() || !contains_text("cCnN", word.substr(0, 1))) {
    return {};
  }
  static const std::set<std::string> k_stems = library_stems();
  const std::string lower = lowercase(word);
  if (const auto known = survey.owners.find(lower); known != survey.owners.end()) {
    return known->second;
  }
  return k_stems.contains(bare_stem(lower)) ? survey.owners[lower] = owner_of_library(lower) : "";
}

}  // namespace

std::string Evidence::place() const {
  return line == 0 ? printable(file) : fmt::format("{}:{}", printable(file), line);
}

const std::string* Survey::value_of_option(const std::string& name) const {
  for (const Variables* values : {&settings, &defaults}) {
    if (const auto found = values->find(name); found != values->end()) {
      return &found->second;
    }
  }
  return nullptr;
}

void Survey::add_default(std::string_view name, std::string_view value) {
  if (defaults.size() >= k_most_defaults) {
    static const std::string k_note =
        fmt::format("cudaenv reads only the first {} options and macros", k_most_defaults);
    project.note(k_note);
    return;
  }
  // Each test of an option reads its value, and of a long one only a `$` matters.
  const bool is_unknown = value.size() > k_longest_cause && contains(value, '$');
  defaults.try_emplace(std::string(name), is_unknown ? "$" : value.substr(0, k_longest_cause));
}

void Survey::note_too_many_versions() {
  static const std::string k_note = fmt::format(
      "cudaenv considers only the first {} versions that the files name", k_most_versions);
  project.note(k_note);
}

void Reading::claim(std::size_t line, const std::string& says, Clue clue) const {
  if (survey.version_count >= k_most_versions) {
    survey.note_too_many_versions();
    return;
  }
  // A repeat adds nothing, and would crowd out what follows it.
  if (!survey.known_clues[path]
           .insert({says + " " + clue.version.str(), clue.claim, clue.trust, clue.is_alternative,
                    clue.is_implied, clue.sway, folder.distance})
           .second) {
    return;
  }
  survey.version_count +=
      std::max<std::size_t>(clue.framework ? clue.framework->bounds.size() / 2 : 0, 1);
  clue.evidence = {survey.project.display(path), line, plain(says)};
  clue.distance = folder.distance;
  survey.clues.push_back(std::move(clue));
}

void Reading::link(std::size_t line, std::string_view word, const Condition& when) const {
  if (const std::string owner = owner_of_word(word, survey); !owner.empty()) {
    const bool is_static = is_static_word(std::string(word)) && when.truth == Truth::yes;
    note_use(*this, line, [&] { return "a link to " + plain(word); },
             {owner, true, is_static, when});
    if (word == "nvToolsExt" && when.truth == Truth::yes) {
      claim(line, "a link to nvToolsExt, which needs CUDA 12.8 or earlier",
            {.claim = Claim::at_most, .version = Version("12.8"), .is_implied = true});
    }
  }
}

void Reading::include(std::size_t line, std::string_view header, const Condition& when) const {
  if (const std::string_view owner = owner_of_include(header); !owner.empty()) {
    note_use(*this, line, [&] { return "#include <" + plain(header) + ">"; },
             {std::string(owner), false, false, when});
  }
}

void Reading::extend_torch(std::size_t line, const std::string& says, const Condition& when) const {
  survey.extends_torch = true;
  for (const char* name : {"libcublas", "libcusolver", "libcusparse"}) {
    note_use(*this, line, [&] { return plain(says) + ", for torch's own headers"; },
             {name, false, false, when});
  }
}

void Reading::compile_for(std::size_t line, std::string_view architecture) const {
  if (!consume(architecture, "sm_")) {
    consume(architecture, "compute_");
  }
  const Version number = leading_version(architecture);
  const std::uint32_t digits =
      number.size() == 2 ? (number.part(0) * 10) + number.part(1) : number.part(0);
  if (digits >= 10) {
    claim(line, fmt::format("sm_{}", digits),
          {Claim::architecture, Version(fmt::format("{}.{}", digits / 10, digits % 10))});
  }
}

Version series_below(const Version& version) {
  if (version.part(2) > 0) {
    return version.series();
  }
  return version.part(1) == 0 ? Version(std::to_string(std::max(version.part(0), 1U) - 1))
                              : Version(fmt::format("{}.{}", version.part(0), version.part(1) - 1));
}

void for_each_statement(std::string_view text, const std::function<void(const Statement&)>& take) {
  Statement statement{};
  bool continues = false;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line = trim(line);
    if (line.starts_with('#')) {
      continue;
    }
    line = trim(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
    if (!continues) {
      statement.line = line.empty() ? 0 : number;
      statement.text.clear();
    }
    continues = line.ends_with('\\');
    if (!line.empty()) {
      std::string& joined = statement.text;
      joined.append(joined.empty() || joined.ends_with(' ') ? "" : " ")
          .append(line, 0, line.size() - (continues ? 1 : 0));
    }
    if (!continues && statement.line != 0) {
      take(statement);
    }
  }
  if (continues) {
    take(statement);
  }
}

}  // namespace cudaenv
