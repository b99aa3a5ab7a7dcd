#pragma once

#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/compat/finding.hpp"
#include "cudaenv/manage/world.hpp"

namespace cudaenv {

using Packages = std::vector<const Package*>;

struct InstalledPackage {
  Install install;
  Plan receipt;  ///< With its size; blank where it cannot be read.
  bool is_selected;
  Strings projects{};  ///< The folders of those that use it.
};
std::vector<InstalledPackage> list_installs(const Packages& packages, const World& world);
/// The folders of the toolkits on this machine that have not been adopted.
Strings linkable_toolkits(const World& world);

struct Offered {
  const Package* package;
  Release release;
  std::string source;
  std::optional<Verdict> verdict;  ///< A library is judged with the selected toolkit, if at all.
  bool is_installed;
};
/// Among several packages, a library whose only source is out of reach is passed over.
std::vector<Offered> list_offers(const Packages& packages, const std::string& source,
                                 const World& world);

/// Asks the sources afresh, and says what is new.
void update_lists(const std::string& source, const World& world);

/// For completions, so no server is asked: the built-in catalog, and each source's last list.
Strings available_versions(const Package& package, const World& world);
Strings component_names();

/// Warns if the receipt is damaged.
Plan receipt_or_blank(const Install& install, const World& world);

}  // namespace cudaenv
