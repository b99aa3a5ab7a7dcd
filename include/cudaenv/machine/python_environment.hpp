#pragma once

#include "cudaenv/base/variables.hpp"
#include "cudaenv/model/version.hpp"

namespace cudaenv {

/// A framework, as far as it is known which one.
struct Framework {
  std::string name;
  Version version{};
  Version cuda{};  ///< What this very wheel was built for.
};

/// The site-packages folders of the active venv, or else of the active conda environment.
std::vector<Path> site_packages(const Variables& variables);

/// Read from the names and texts of files; nothing is imported.
std::optional<Framework> installed_framework(const std::string& name, const Variables& variables);

/// "torch", "tensorflow==1.4", "torch==2.4.0+cu121". Throws a usage error.
Framework parse_framework(const std::string& text);

}  // namespace cudaenv
