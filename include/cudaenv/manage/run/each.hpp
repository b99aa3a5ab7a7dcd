#pragma once

#include "cudaenv/manage/world.hpp"

namespace cudaenv {

/// One command, to be run under every combination of some requests.
struct EachRequest {
  std::map<std::string, std::string> requests;  ///< By package name, separated by commas.
  Strings command;
  std::uint64_t repeats;
  Path logs;
};

struct EachRun {
  Specs specs;
  std::string skipped{};  ///< Why it did not run.
  bool is_impossible = false;
  std::optional<int> status{};
  std::vector<double> seconds{};
  Strings logs{};

  std::optional<double> median_seconds() const;
};

std::vector<EachRun> run_each(const EachRequest& each_request, const World& world);

}  // namespace cudaenv
