#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cudaenv/catalog/micromamba.hpp"
#include "cudaenv/catalog/nvidia_source.hpp"
#include "cudaenv/net/network.hpp"
#include "cudaenv/select/selection.hpp"

namespace cudaenv {

struct Listing {
  std::string source;
  std::vector<Release> releases;
};

/// The releases in the last list that each source gave.
std::vector<Version> remembered_releases(const Root& root, const Package& package);

/// The configured sources, in order. The next is asked only where one cannot be reached.
class Catalog {
 public:
  /// `source_option` overrules the `source` setting unless it is empty.
  Catalog(const Situation& situation, const std::string& source_option, Reporter& reporter);

  /// Without `fall_back`, only the first source that carries the package is asked.
  Plan plan(const Want& want, bool fall_back = true);
  /// These two throw if the settings leave NVIDIA's files out.
  Plan plan_from_nvidia(const Want& want);
  void keep_only_nvidia();
  Path path_on_server(const std::string& url) const { return m_nvidia->path_on_server(url); }
  bool carries(const Package& package) const;
  /// What can be installed. With no source in reach, the last list that one gave, and a warning.
  Listing list(const Package& package);
  /// Asks the first source in reach afresh, and returns the releases that its last list lacked.
  Listing update(const Package& package);

  const Network& network() const { return m_network; }
  Micromamba& micromamba() { return m_micromamba; }

 private:
  void require_nvidia() const;
  void ask_in_turn(const Package& package, const std::function<void(Source&)>& ask,
                   bool fall_back = true);
  Path list_file(const Source& source, const Package& package) const;

  Root m_root;
  Reporter* m_reporter;
  Network m_network;
  Micromamba m_micromamba;
  std::unique_ptr<NvidiaSource> m_nvidia;
  std::unique_ptr<Source> m_conda;
  std::vector<Source*> m_order;
  std::vector<Source*> m_out_of_reach;
  std::vector<Source*> m_refreshed;
};

}  // namespace cudaenv
