#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cudaenv/base/text.hpp"
#include "cudaenv/select/version.hpp"

namespace cudaenv {

/// The toolkit or a library: one block of data/packages.txt, which explains the fields.
struct Package {
  std::string name;
  std::string title;
  Strings variables;
  Strings include_variables;
  std::string redist_product;
  Version redist_since;
  std::string redist_component;
  std::map<Version, std::vector<Version>> flat_builds;
  Strings conda_names;
  std::string file_stem;
  Strings version_macros;
  std::string version_number;
  Version one_series_before;
  Strings driver_folders;

  bool is_toolkit() const { return name == "cuda"; }
  bool is_driver() const { return !driver_folders.empty(); }
  /// CUDAENV_VERSION, CUDAENV_CUDNN_VERSION and so on.
  std::string selector_variable() const;
  /// How a request for this package is typed: "12.4", "cudnn 9.1".
  std::string spec(const std::string& request) const;
};

/// The toolkit first. Packages live as long as the program and compare by address.
const std::vector<Package>& all_packages();
const Package& toolkit_package();
const Package* find_package(std::string_view name);
Strings package_names();
/// Throws a usage error that lists the known names.
const Package& require_package(std::string_view name);

}  // namespace cudaenv
