#pragma once

#include "cudaenv/catalog/micromamba.hpp"
#include "cudaenv/catalog/source.hpp"

namespace cudaenv {

/// The channel's name, and its folder in a mirror.
inline constexpr const char* k_conda_channel = "conda-forge";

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
  /// The mirror is asked once.
  bool is_on_mirror() override;
  std::size_t copy_to_mirror(const Plan& plan, const Path& folder) override;
  std::uint32_t risk_of(const Package& library, const Version& release) override;
  void locate(Plan& locked) override;
  void fetch(std::vector<Archive>& archives, const Receiver& receiver) override;
  void refresh() override { m_micromamba.refresh(); }

 private:
  /// Unpacks only what is wanted, as it arrives. Returns false where that is micromamba's job.
  bool stream(std::vector<Archive> archives, const Receiver& receiver);
  std::vector<Release> toolkit_releases(const Version& wanted);
  std::vector<Version> series_of(const std::string& name);
  std::vector<CondaRecord> builds_of(const Package& library);
  std::string main_name_of(const Package& package) const;
  /// Reading the index takes longer than downloading a small toolkit, so `want` may go without.
  std::optional<std::vector<CondaRecord>> solve(const Strings& specs, const Want& want, Plan& plan);
  void plan_gcc(Plan& plan, const Want& want, const Version& release);
  /// Adds the packages that pin one of the plan's, such as its -dev, and that it lacks.
  void include_additions(Plan& plan);
  void plan_library(Plan& plan, const Version& release);
  void plan_runtime(Plan& plan, const Want& want);
  void plan_toolkit(Plan& plan, const Want& want);

  Platform m_platform;
  const Network* m_network;
  Url m_mirror_channel;  ///< Its address; empty if there is no mirror.
  std::optional<bool> m_is_on_mirror;
  Micromamba m_micromamba;
  Reporter* m_reporter;
};

/// The toolkits that a build serves, which only its dependencies tell; empty if they do not.
Version conda_variant(const Strings& depends);

}  // namespace cudaenv
