#pragma once

#include "cudaenv/base/variables.hpp"
#include "cudaenv/model/version.hpp"

namespace cudaenv {

struct DriverOffer {
  std::string package;
  Version driver;
  std::string command;  ///< For the user to run; cudaenv never does.
};

/// The drivers that apt or dnf offers, one for each branch, the oldest first. It reads their local
/// lists and changes nothing.
std::vector<DriverOffer> offered_drivers(Variables variables);

/// The lines that the package manager prints for these arguments.
using Question = std::function<Strings(Strings)>;
std::vector<DriverOffer> read_offers(bool is_dnf, const Question& ask);

}  // namespace cudaenv
