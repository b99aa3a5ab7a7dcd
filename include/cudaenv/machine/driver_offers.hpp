#pragma once

#include <string>
#include <vector>

#include "cudaenv/base/variables.hpp"
#include "cudaenv/select/version.hpp"

namespace cudaenv {

struct DriverOffer {
  std::string package;
  Version driver;
  std::string command;  ///< For the user to run; cudaenv never does.
};

/// The drivers that apt or dnf offers, one for each branch, the oldest first. It reads their local
/// lists and changes nothing.
std::vector<DriverOffer> offered_drivers(const Variables& variables);

}  // namespace cudaenv
