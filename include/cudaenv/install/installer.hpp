#pragma once

#include <cstdint>
#include <functional>

#include "cudaenv/catalog/catalog.hpp"

namespace cudaenv {

enum class InstallResult : std::uint8_t { installed, extended, unchanged };

struct InstallRequest {
  Plan plan;
  bool reinstall = false;
  /// Told which archives are needed, before the first byte is fetched.
  std::function<void(const std::vector<Archive>&)> announce{};
  /// Adds files to a new tree before it is published.
  std::function<void(const Path&)> decorate{};
};

/// Carries out a plan. An existing tree gets only what it lacks. A failure changes no version.
InstallResult run_plan(const InstallRequest& request, const Situation& situation, Catalog& catalog,
                       Reporter& reporter);

}  // namespace cudaenv
