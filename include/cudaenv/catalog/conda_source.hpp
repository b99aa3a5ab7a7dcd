#pragma once

#include "cudaenv/catalog/conda_mirror.hpp"
#include "cudaenv/catalog/source.hpp"

namespace cudaenv {

/// NVIDIA's binaries as conda-forge packages them. It knows toolkits by series only, and before
/// CUDA 12 it has the run-time libraries alone.
class CondaSource final : public Source {
 public:
  CondaSource(const Situation& situation, const Network& network, Reporter& reporter);

  static std::vector<Leftover> leftovers(const Root& root);

  // Components name their own conda packages.

  bool carries(const Package& package) const override {
    return !m_platform.is_windows() &&
           (package.traits().has_components || !package.conda_names.empty());
  }
  std::vector<Release> releases(const Request& request) override;
  std::vector<Version> variants(const Package& library, const Version& release) override;
  std::optional<Plan> plan(const Want& want, const Version& release,
                           const Version& variant) override;
  bool is_on_mirror() override { return m_mirror.has_channel(); }
  std::size_t copy_to_mirror(const Plan& plan, const Path& folder) override;
  std::uint32_t risk_of(const Package& library, const Version& release) override;
  void locate(Plan& locked) override;
  void fetch(std::vector<Archive>& archives, const Receiver& receiver) override;
  void refresh() override { m_micromamba.refresh(); }

 private:
  std::vector<Release> toolkit_releases(const Version& wanted);
  std::vector<Version> series_of(const std::string& name);
  std::vector<CondaRecord> builds_of(const Package& library);
  std::optional<CondaRecord> find_build(const std::string& name, const std::string& spec);
  std::string main_name_of(const Package& package) const;
  void plan_gcc(Plan& plan, const Version& release);
  /// The packages that pin one of the plan's, such as its -dev, and that it lacks.
  std::vector<Archive> additions_to(const Plan& plan);
  void plan_library(Plan& plan, const Version& release);
  void plan_runtime(Plan& plan, const Want& want);
  void plan_toolkit(Plan& plan, const Want& want);

  Platform m_platform;
  CondaMirror m_mirror;
  Micromamba m_micromamba;
  Reporter* m_reporter;
};

/// The toolkits that a build serves, which only its dependencies tell; empty if they do not.
Version conda_variant(const Strings& depends);

}  // namespace cudaenv
