#pragma once

#include "cudaenv/catalog/source.hpp"
namespace cudaenv {

struct Listing {
  std::string source;
  std::vector<Release> releases;
};

/// The releases in the last list that each source gave.
std::vector<Version> remembered_releases(const Root& root, const Package& package);

/// Those of `--source`, or else of the `source` setting; none if neither is given.
Strings named_sources(const Situation& situation, const std::string& option);

/// The configured sources, in order. The next is asked only where one cannot be reached.
class Catalog {
 public:
  /// `source_option` overrules the `source` setting unless it is empty.
  Catalog(const Situation& situation, const std::string& source_option, Reporter& reporter);

  /// The names of the sources that may be asked.
  Strings order() const;
  /// Without `fall_back`, only the first source that carries the package is asked.
  Plan plan(const Want& want, bool fall_back = true);
  /// The source of an install. A suffix names it whatever the settings say; without one, this
  /// throws if they leave it out.
  Source& source_of(const InstallName& name) const;
  /// From here on a source that is out of reach is a failure.
  void forbid_fallback() { m_falls_back = false; }

  bool carries(const Package& package) const;
  /// What can be installed. With no source in reach, the last list that one gave, and a warning.
  Listing list(const Package& package);
  Source& first_source_of(const Package& package) const { return *carriers_of(package).front(); }
  std::vector<Release> last_list(const Source& source, const Package& package) const;
  /// That of the first source that has ever given one.
  Listing last_list(const Package& package) const;
  using Lister = std::vector<Release> (*)(Source&, const Package&);
  std::vector<Release> fresh_list(Source& source, const Package& package, Lister lister);
  /// Asks the first source in reach afresh, and returns the releases that its last list lacked.
  Listing update(const Package& package);

  const Network& network() const { return m_network; }

 private:
  std::vector<Source*> find_carriers(const Package& package) const;
  /// The same, and throws if there is none.
  std::vector<Source*> carriers_of(const Package& package) const;
  void ask_in_turn(const Package& package, const std::function<void(Source&)>& ask,
                   bool fall_back = true);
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
