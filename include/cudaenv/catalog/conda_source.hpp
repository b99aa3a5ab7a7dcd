#pragma once

#include "cudaenv/catalog/micromamba.hpp"
#include "cudaenv/catalog/source.hpp"

namespace cudaenv {

/// NVIDIA's binaries as conda-forge packages them. It knows toolkits by series only, and before
/// CUDA 12 it has the run-time libraries alone.
class CondaSource final : public Source {
 public:
  CondaSource(Micromamba& micromamba, Platform platform, Reporter& reporter);

  std::string name() const override { return "conda"; }
  std::string title() const override { return "conda-forge"; }
  Provenance provenance() const override { return Provenance::conda; }

  bool carries(const Package& package) const override {
    return package.is_toolkit() || !package.conda_names.empty();
  }
  std::vector<Release> releases(const Request& request) override;
  std::vector<Version> variants(const Package& library, const Version& release) override;
  std::optional<Plan> plan(const Want& want, const Version& release,
                           const Version& variant) override;
  void refresh() override { m_micromamba->refresh(); }

 private:
  std::vector<Version> series_of(const std::string& name);
  std::vector<CondaRecord> builds_of(const Package& library);
  void plan_library(Plan& plan, const Version& release);
  void plan_runtime(Plan& plan, const Want& want);
  void plan_toolkit(Plan& plan, const Want& want);

  Micromamba* m_micromamba;
  Platform m_platform;
  Reporter* m_reporter;
};

/// The toolkits that a build serves, which only its dependencies tell; empty if they do not.
Version conda_variant(const Strings& depends);

}  // namespace cudaenv
