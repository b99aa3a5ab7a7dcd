#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cudaenv/catalog/plan.hpp"

namespace cudaenv {

struct Release {
  Version version;
  bool runtime_only = false;
};

/// A place that releases come from. Any call may throw `Failure::unreachable`.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// As in CUDAENV_SOURCE.
  virtual std::string name() const = 0;
  /// For messages: "NVIDIA's server".
  virtual std::string title() const = 0;
  virtual Provenance provenance() const = 0;

  virtual bool carries(const Package& package) const = 0;
  /// The releases that may match `request`, in any order.
  virtual std::vector<Release> releases(const Request& request) = 0;
  /// The toolkits that a library's release was built for on this platform.
  virtual std::vector<Version> variants(const Package& library, const Version& release) = 0;
  /// Nothing if the release cannot be had after all. `variant` is empty for a toolkit.
  virtual std::optional<Plan> plan(const Want& want, const Version& release,
                                   const Version& variant) = 0;
  /// Makes the next answers come from the server, not from a cached index.
  virtual void refresh() {}
};

}  // namespace cudaenv
