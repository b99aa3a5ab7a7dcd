#include "cudaenv/diagnose/explanation.hpp"

namespace cudaenv {
namespace {

Strings filled(const Strings& sentences, const Facts& facts) {
  Strings whole;
  for (const std::string& sentence : sentences) {
    if (const auto text = fill_in(sentence, facts)) {
      whole.push_back(printable(*text));
    }
  }
  return whole;
}

Explanation explanation_of(const LogMatch& match, const ExplainInput& input) {
  const KnownError& error = *match.error;
  Facts facts = match.facts;
  facts.insert(error.given.begin(), error.given.end());
  add_file_facts(facts, input);
  add_machine_facts(facts, input);
  return {error.code, match.line, join(filled(error.causes, facts), "; "),
          filled(error.hints, facts), facts};
}

}  // namespace

std::vector<Explanation> explain_matches(const std::vector<LogMatch>& matches,
                                         const ExplainInput& input) {
  std::vector<Explanation> explanations;
  for (const LogMatch& match : matches) {
    const Explanation next = explanation_of(match, input);
    const bool is_said = std::ranges::any_of(matches, [&](const LogMatch& other) {
      return other.error == match.error && other.facts != match.facts &&
             std::ranges::includes(other.facts, match.facts);
    });
    if (!is_said && std::ranges::none_of(explanations, [&](const Explanation& each) {
          return each.code == next.code && each.hints == next.hints;
        })) {
      explanations.push_back(next);
    }
  }
  return explanations;
}

std::string tabulate_known_errors() {
  const ExplainInput nowhere{built_in_matrix()};
  std::string text;
  std::string topic;
  for (const KnownError& error : known_errors()) {
    if (error.weight == KnownError::Weight::foreign) {
      continue;
    }
    if (std::exchange(topic, error.topic) != error.topic) {
      text += fmt::format("\n## {}\n\n| Message | Cause | Do | Code |\n| --- | --- | --- | --- |\n",
                          topic);
    }
    const std::string& example = error.examples.at(0);
    const auto said = explain_matches(scan_log(example).matches, nowhere).at(0);
    text += fmt::format("| `{}` | {} | {} | `{}` |\n", replace_all(example, "`", "'"), said.message,
                        join(said.hints, "; "), said.code);
  }
  return text;
}

}  // namespace cudaenv
