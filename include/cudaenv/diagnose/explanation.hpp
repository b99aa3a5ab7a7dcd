#pragma once

#include "cudaenv/compat/judge.hpp"
#include "cudaenv/diagnose/log_scanner.hpp"

namespace cudaenv {

/// Where an error is being explained.
struct ExplainInput {
  const Matrix& matrix;
  Machine machine{};
  Subject subject{};
  std::vector<Install> selected{};
  std::vector<Install> installs{};
  IsOffered is_offered{};

  const Install* install_of(const Package& package) const {
    return find_by(selected, &package, &Install::package);
  }
};

struct Explanation {
  std::string code;
  std::size_t line;
  std::string message;
  Strings hints;
  Facts facts{};
};

/// Two matches that come to the same give one explanation.
std::vector<Explanation> explain_matches(const std::vector<LogMatch>& matches,
                                         const ExplainInput& input);

/// The known errors in Markdown, each explained by its first example.
std::string tabulate_known_errors();

// Each adds the facts that data/errors.txt lists, to those that the message has given.

/// What a header, a library or a program belongs to, and how to get that.
void add_file_facts(Facts& facts, const ExplainInput& input);
void add_machine_facts(Facts& facts, const ExplainInput& input);

/// The command that selects it, after installing it if need be.
std::string command_to_switch(const Package& package, const Version& version,
                              const ExplainInput& input);

}  // namespace cudaenv
