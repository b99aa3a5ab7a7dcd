#include "cudaenv/model/python_packages.hpp"

#include <embedded/python_packages.hpp>

#include "cudaenv/base/lines.hpp"

namespace cudaenv {
namespace {

struct PythonPackages {
  std::vector<PythonModule> modules;
  std::vector<TorchExtension> extensions;
};

void read_field(PythonModule& module, const Line& line) {
  const Strings values = line.values();
  if (line.key == "title") {
    module.title = line.value;
  } else if (line.key == "unless") {
    module.unless = line.value;
  } else if (line.key == "compiles") {
    module.compiles = true;
    module.components = values;
  } else if (line.key == "needs") {
    module.programs = values;
  } else if (line.key == "at-least") {
    module.floors.emplace_back(Version(values.at(0)), Version(values.at(1)));
  } else if (line.key == "at-most") {
    module.ceiling = Version(values.at(0));
    module.has_ceiling_below = Version(values.at(1));
  } else if (line.key == "same-series-from") {
    module.same_series_from = Version(line.value);
  } else if (line.key == "ptxas") {
    module.ptxas_variable = line.value;
  } else if (line.key == "without-wheels") {
    module.is_without_wheels = true;
  } else if (line.key == "self-contained") {
    module.is_self_contained = true;
  } else if (line.key == "misses-wheels") {
    module.misses_wheels = true;
  } else if (line.key == "optional") {
    module.optional_files = values;
  } else {
    throw Error(k_internal, "data/python-packages.txt:{}: this line is not understood",
                line.number);
  }
}

PythonPackages read_python_packages() {
  PythonPackages packages;
  for (const Line& line : parse_lines(embedded::k_python_packages)) {
    if (line.key == "module") {
      packages.modules.push_back({line.values(), line.values().front()});
    } else if (line.key == "extension") {
      packages.extensions.push_back({line.values()});
    } else if (line.key == "builds-with") {
      packages.extensions.back().builds_with = line.values();
    } else if (line.key == "memory") {
      packages.extensions.back().memory = parse_number(line.value).value();
    } else if (line.key != "schema") {
      read_field(packages.modules.back(), line);
    }
  }
  return packages;
}

const PythonPackages& python_packages() {
  static const PythonPackages k_packages = read_python_packages();
  return k_packages;
}

}  // namespace

const std::vector<PythonModule>& known_modules() { return python_packages().modules; }

const PythonModule* module_in(const std::string& folder) {
  return find_first(known_modules(), [&](auto& each) { return contains(each.folders, folder); });
}

const TorchExtension* find_extension(const std::string& name) {
  return find_first(python_packages().extensions,
                    [&](auto& each) { return contains(each.names, name); });
}

}  // namespace cudaenv
