#pragma once

#include "cudaenv/compat/rules.hpp"
#include "cudaenv/machine/driver_offers.hpp"

namespace cudaenv {

/// What a machine's driver allows, and which others it could have.
struct DriverReport {
  struct Offer : DriverOffer {
    std::optional<Version> cuda;
    Strings drops;  ///< The GPUs that it no longer drives.
  };

  std::optional<Version> cuda;
  std::optional<Version> cuda_with_limits;
  std::vector<Version> last_branches{};  ///< For each GPU; empty where it has none yet.
  std::vector<Offer> offers{};
  const DriverRow* next = nullptr;  ///< The first release that none of them serves in full.
  Strings sentences{};              ///< All of that, for people.
};

DriverReport report_on_driver(const Machine& machine, const Matrix& matrix,
                              const Variables& variables);

}  // namespace cudaenv
