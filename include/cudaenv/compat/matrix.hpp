#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cudaenv/select/version.hpp"

namespace cudaenv {

/// A driver's version in Linux's and in Windows' numbering.
struct DriverLevel {
  Version on_linux;
  std::optional<Version> on_windows;
};

struct DriverRow {
  Version cuda;
  DriverLevel paired;
  std::optional<Version> seen_on;
  bool confirmed = true;
};

struct DriverFloor {
  Version major;
  DriverLevel floor;
};

/// data/compatibility.json, which explains the fields. Rows go from the oldest to the newest.
struct Matrix {
  std::vector<DriverRow> drivers;
  std::vector<DriverFloor> driver_floors;

  /// Every toolkit series, the newest first.
  std::vector<Version> series() const;
};

Matrix parse_matrix(std::string_view text);
const Matrix& built_in_matrix();

}  // namespace cudaenv
