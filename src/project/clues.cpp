#include "cudaenv/project/clues.hpp"

#include "cudaenv/model/component.hpp"
#include "cudaenv/model/owners.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_most_clues = 10'000;

/// The first of each kind speaks for the rest.
void note_use(const Reading& reading, std::size_t line, const std::string& says, Use use) {
  use.distance = reading.folder.distance;
  const std::string kind =
      fmt::format("{} {} {} {} {} {}", use.name, use.is_linked, use.is_static, use.distance,
                  static_cast<int>(use.condition.truth), use.condition.is_about(use.name));
  if (!use.condition.is_never() && reading.survey.known_uses.insert(kind).second) {
    use.evidence = {reading.survey.project.display(reading.path), line, says};
    reading.survey.uses.push_back(std::move(use));
  }
}

std::string plain(std::string_view text) {
  const std::string quoted = excerpt(text);
  return quoted.substr(1, quoted.size() - 2);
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

void Reading::claim(std::size_t line, const std::string& says, Clue clue) const {
  if (survey.clues.size() >= k_most_clues) {
    survey.project.note(fmt::format("only the first {} versions are weighed", k_most_clues));
    return;
  }
  clue.evidence = {survey.project.display(path), line, plain(says)};
  clue.distance = folder.distance;
  survey.clues.push_back(std::move(clue));
}

void Reading::link(std::size_t line, const std::string& word, const Condition& when) const {
  if (const std::string owner = owner_of_library(lowercase(word)); !owner.empty()) {
    const bool is_static = is_static_word(word) && when.truth == Truth::yes;
    note_use(*this, line, "a link to " + plain(word), {owner, true, is_static, when});
    if (word == "nvToolsExt" && when.truth == Truth::yes) {
      claim(line, "a link to nvToolsExt, which needs CUDA 12.8 or earlier",
            {.claim = Claim::at_most, .version = Version("12.8"), .is_implied = true});
    }
  }
}

void Reading::include(std::size_t line, std::string_view header, const Condition& when) const {
  if (const std::string_view owner = owner_of_include(header); !owner.empty()) {
    note_use(*this, line, "#include <" + plain(header) + ">",
             {std::string(owner), false, false, when});
  }
}

void Reading::extend_torch(std::size_t line, const std::string& says, const Condition& when) const {
  for (const char* name : {"libcublas", "libcusolver", "libcusparse"}) {
    note_use(*this, line, plain(says) + ", for torch's own headers", {name, false, false, when});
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

std::vector<Statement> statements_in(std::string_view text) {
  std::vector<Statement> statements;
  bool continues = false;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line = trim(line);
    if (line.starts_with('#')) {
      continue;
    }
    line = trim(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
    if (!continues && !line.empty()) {
      statements.push_back({number, ""});
    }
    continues = line.ends_with('\\');
    if (!line.empty()) {
      std::string& joined = statements.back().text;
      joined.append(joined.empty() || joined.ends_with(' ') ? "" : " ")
          .append(line, 0, line.size() - (continues ? 1 : 0));
    }
  }
  return statements;
}

}  // namespace cudaenv
