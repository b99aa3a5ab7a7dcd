#pragma once

#include "cudaenv/base/variables.hpp"

namespace cudaenv {

enum class CiFormat : std::uint8_t { github, azure, circleci, sh, dotenv, docker, powershell };

/// The format of that name or, with no name, of the CI system that is running.
CiFormat choose_ci_format(const std::string& name, const Variables& variables);

/// What later steps are to get.
struct CiExport {
  VariableChanges variables;  ///< Without PATH.
  Strings path_entries;       ///< To lead PATH, in order.
  std::map<std::string, std::string> outputs;
};

/// Text to append to the file that a variable names or, with no variable, to print.
struct CiOutput {
  std::string file_variable;
  std::string text;
};

std::vector<CiOutput> ci_outputs(const CiExport& exported, CiFormat format);

}  // namespace cudaenv
