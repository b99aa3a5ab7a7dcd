#include "cudaenv/model/package.hpp"

#include <embedded/packages.hpp>

#include "cudaenv/base/error.hpp"

namespace cudaenv {
namespace {

void read_field(Package& package, std::string_view key, std::string_view value) {
  using namespace std::string_view_literals;
  static constexpr std::array k_texts{std::pair("title"sv, &Package::title),
                                      std::pair("own-licence"sv, &Package::own_licence),
                                      std::pair("version-header"sv, &Package::version_header),
                                      std::pair("version-number"sv, &Package::version_number)};
  static constexpr std::array k_lists{std::pair("variables"sv, &Package::variables),
                                      std::pair("include-variables"sv, &Package::include_variables),
                                      std::pair("lib-variables"sv, &Package::lib_variables),
                                      std::pair("needs"sv, &Package::needed_components),
                                      std::pair("needs-package"sv, &Package::needed_package),
                                      std::pair("opens"sv, &Package::opened_libraries),
                                      std::pair("files"sv, &Package::file_stems),
                                      std::pair("conda"sv, &Package::conda_names),
                                      std::pair("conda-additions"sv, &Package::conda_additions),
                                      std::pair("version-macros"sv, &Package::version_macros),
                                      std::pair("driver-folders"sv, &Package::driver_folders)};
  const auto name = [](const auto& field) { return field.first; };
  if (const auto* text = find_by(k_texts, key, name)) {
    package.*text->second = value;
  } else if (const auto* list = find_by(k_lists, key, name)) {
    package.*list->second = split_words(value);
  } else if (const auto* kind =
                 key == "kind" ? find_by(k_kinds, value, &KindTraits::name) : nullptr) {
    package.kind = static_cast<Kind>(kind - k_kinds.data());
  } else if (key == "redist") {
    const Strings values = split_words(value);
    package.redist_product = values.at(0);
    package.redist_since = Version(values.at(1));
    package.redist_component = values.size() > 2 ? values[2] : "";
  } else if (key == "flat-builds") {
    const Strings values = split_words(value);
    package.flat_builds[Version(values.at(0))] =
        std::vector<Version>(values.begin() + 1, values.end());
  } else if (key == "conda-compiles") {
    package.is_compiled_by_conda = true;
  } else if (key == "linux-only") {
    package.is_linux_only = true;
  } else if (key == "one-series-before") {
    package.one_series_before = Version(value);
  } else {
    throw Error(k_internal, "data/packages.txt has no field {}", key);
  }
}

/// Every shim does this, so it copies no line. The build has taken the comments out.
std::vector<Package> read_packages() {
  std::vector<Package> packages;
  packages.reserve(16);
  for (std::string_view rest = trim(embedded::k_packages); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest = trim(rest.substr(line.size()));
    const std::string_view key = line.substr(0, line.find(' '));
    const std::string_view value = trim(line.substr(key.size()));
    if (key == "package") {
      packages.emplace_back().name = value;
    } else if (!packages.empty()) {
      read_field(packages.back(), key, value);
    }
  }

  return packages;
}

}  // namespace

std::string Package::selector_variable() const {
  std::string variable =
      traits().is_implied ? "CUDAENV_VERSION" : "CUDAENV_" + uppercase(name) + "_VERSION";
  std::ranges::replace(variable, '-', '_');
  return variable;
}

std::string Package::spec(const std::string& request) const {
  return traits().is_implied ? request : name + " " + request;
}

const std::vector<Package>& all_packages() {
  static const std::vector<Package> k_all = read_packages();
  return k_all;
}

const Package& toolkit_package() { return all_packages().front(); }

const Package& gcc_package() { return require_package("gcc"); }

std::span<const Package> library_packages() { return std::span(all_packages()).subspan(1); }

const Package* find_package(std::string_view name) {
  return find_by(all_packages(), lowercase(name), &Package::name);
}

Strings package_names() { return collect(all_packages(), &Package::name); }

const Package& require_package(std::string_view name) {
  if (const Package* package = find_package(name)) {
    return *package;
  }
  if (Version::parse(name)) {
    throw Error(k_usage, "{} is a version, but a package's name is expected here", excerpt(name))
        .with_hint("write `cuda` or `cudnn`, or leave it out");
  }
  throw Error(k_usage, "there is no package {}", excerpt(name))
      .suggesting(std::string(name), package_names())
      .with_hint("the packages are {}", enumerate(package_names()));
}

std::vector<const Package*> packages_named(const Strings& names) {
  return collect(names.empty() ? package_names() : names,
                 [](const std::string& name) { return &require_package(name); });
}

}  // namespace cudaenv
