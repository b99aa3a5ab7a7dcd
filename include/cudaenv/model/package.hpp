#pragma once

#include <map>
#include <span>

#include "cudaenv/model/kind.hpp"
#include "cudaenv/model/version.hpp"

namespace cudaenv {

/// The toolkit or a library: one block of data/packages.txt, which explains the fields.
struct Package {
  std::string name;
  std::string title;
  Kind kind = Kind::library;
  Strings variables;
  Strings include_variables;
  Strings lib_variables;
  Strings needed_components;
  Strings needed_package;    ///< Its name and the request, or nothing.
  Strings opened_libraries;  ///< The first version that opens them, then their stems.
  std::string own_licence;
  std::string redist_product;
  Version redist_since;
  std::string redist_component;
  std::map<Version, std::vector<Version>> flat_builds;
  Strings conda_names;
  Strings conda_additions;
  bool is_compiled_by_conda = false;
  Strings file_stems;
  std::string version_header;
  Strings version_macros;
  std::string version_number;
  Version one_series_before;
  Strings driver_folders;
  bool is_linux_only = false;

  const KindTraits& traits() const { return k_kinds.at(static_cast<std::size_t>(kind)); }
  /// Of its main library; empty for a package that is none.
  std::string file_stem() const { return file_stems.empty() ? "" : file_stems.front(); }
  /// CUDAENV_VERSION, CUDAENV_CUDNN_VERSION and so on.
  std::string selector_variable() const;
  /// How a request for this package is typed: "12.4", "cudnn 9.1".
  std::string spec(const std::string& request) const;
};

/// The toolkit first. Packages live as long as the program and compare by address.
const std::vector<Package>& all_packages();
const Package& toolkit_package();
const Package& gcc_package();
/// All that go with a toolkit.
std::span<const Package> library_packages();
const Package* find_package(std::string_view name);
Strings package_names();
/// Throws a usage error that lists the known names.
const Package& require_package(std::string_view name);
/// The packages of these names; with no name, all of them.
std::vector<const Package*> packages_named(const Strings& names);

}  // namespace cudaenv
