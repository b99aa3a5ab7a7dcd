#pragma once

#include "cudaenv/catalog/offers.hpp"
namespace cudaenv {

/// The releases in the last list that each source gave.
std::vector<Version> remembered_releases(const Root& root, const Package& package);

/// Those of `--source`, or else of the `source` setting; none if neither is given.
Strings named_sources(const Situation& situation, const std::string& option);

/// The configured sources, in order. The next is asked only where one cannot be reached.
class Catalog final : public Offers {
 public:
  /// `source_option` overrules the `source` setting unless it is empty.
  Catalog(const Situation& situation, const std::string& source_option, Reporter& reporter);

  Strings order() const override;
  bool carries(const Package& package) const override;
  Listing list(const Package& package) override;
  Plan plan(const Want& want, bool fall_back) override;
  Source& source_of(const InstallName& name) const override;
  std::string title_for(const Package& package) const override {
    return first_source_of(package).title();
  }

  /// From here on a source that is out of reach is a failure.
  void forbid_fallback() { m_falls_back = false; }
  Source& first_source_of(const Package& package) const { return *carriers_of(package).front(); }
  std::vector<Release> last_list(const Source& source, const Package& package) const;
  using Lister = std::vector<Release> (*)(Source&, const Package&);
  std::vector<Release> fresh_list(Source& source, const Package& package, Lister lister);
  /// Asks the first source in reach afresh, and returns the releases that its last list lacked.
  Listing update(const Package& package);

 private:
  std::vector<Source*> find_carriers(const Package& package) const;
  /// The same, and throws if there is none.
  std::vector<Source*> carriers_of(const Package& package) const;
  void ask_in_turn(const Package& package, const std::function<void(Source&)>& ask,
                   bool fall_back = true, std::optional<Provenance> only = {});
  Path list_file(const Source& source, const Package& package) const;

  Root m_root;
  bool m_is_for_windows;
  Reporter* m_reporter;
  Network m_network;
  std::vector<std::unique_ptr<Source>> m_sources;
  std::vector<Source*> m_order;
  bool m_is_order_named = false;
  bool m_falls_back = true;
  std::vector<Source*> m_out_of_reach;
  std::vector<Source*> m_refreshed;
};

}  // namespace cudaenv
