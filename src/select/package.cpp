#include "cudaenv/select/package.hpp"

#include <embedded/packages.hpp>

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/lines.hpp"

namespace cudaenv {
namespace {

void read_field(Package& package, const Line& line) {
  Strings values = line.values();
  if (line.key == "title") {
    package.title = line.value;
  } else if (line.key == "variables") {
    package.variables = std::move(values);
  } else if (line.key == "include-variables") {
    package.include_variables = std::move(values);
  } else if (line.key == "redist") {
    package.redist_product = values.at(0);
    package.redist_since = Version(values.at(1));
    package.redist_component = values.size() > 2 ? values[2] : "";
  } else if (line.key == "flat-builds") {
    package.flat_builds[Version(values.at(0))] =
        std::vector<Version>(values.begin() + 1, values.end());
  } else if (line.key == "driver-folders") {
    package.driver_folders = std::move(values);
  } else if (line.key == "files") {
    package.file_stem = line.value;
  } else if (line.key == "version-macros") {
    package.version_macros = std::move(values);
  } else if (line.key == "version-number") {
    package.version_number = line.value;
  } else if (line.key == "one-series-before") {
    package.one_series_before = Version(line.value);
  } else if (line.key == "conda") {
    package.conda_names = std::move(values);
  } else {
    throw Error("data/packages.txt:{}: unknown field {}", line.number, line.key);
  }
}

std::vector<Package> read_packages() {
  std::vector<Package> packages;
  packages.reserve(8);
  for (const Line& line : parse_lines(embedded::k_packages)) {
    if (line.key == "package") {
      packages.emplace_back().name = line.value;
    } else if (!packages.empty()) {
      read_field(packages.back(), line);
    }
  }
  return packages;
}

}  // namespace

std::string Package::selector_variable() const {
  return is_toolkit() ? "CUDAENV_VERSION"
                      : fmt::format("CUDAENV_{}_VERSION", replace_all(uppercase(name), "-", "_"));
}

std::string Package::spec(const std::string& request) const {
  return is_toolkit() ? request : name + " " + request;
}

const std::vector<Package>& all_packages() {
  static const std::vector<Package> k_all = read_packages();
  return k_all;
}

const Package& toolkit_package() { return all_packages().front(); }

const Package* find_package(std::string_view name) {
  const auto found = std::ranges::find(all_packages(), lowercase(name), &Package::name);
  return found == all_packages().end() ? nullptr : &*found;
}

Strings package_names() {
  Strings names;
  std::ranges::transform(all_packages(), std::back_inserter(names), &Package::name);
  return names;
}

const Package& require_package(std::string_view name) {
  if (const Package* package = find_package(name)) {
    return *package;
  }
  if (Version::parse(name)) {
    throw Error("{} is a version, and a package's name belongs here", excerpt(name))
        .with_hint("write `cuda` or `cudnn`, or leave it out")
        .as(Failure::usage);
  }
  throw Error("there is no package {}", excerpt(name))
      .suggesting(std::string(name), package_names())
      .with_hint("the packages are {}", enumerate(package_names()))
      .as(Failure::usage);
}

}  // namespace cudaenv
