#include "cudaenv/model/library_name.hpp"
#include "cudaenv/model/owners.hpp"
#include "cudaenv/resolve/workload.hpp"

namespace cudaenv {
namespace {

/// Empty for those of the runtime and the compiler, which have to be the toolkit's own, and for
/// CUPTI's, which are not told from those by their names.
std::string owner_of_header(const std::string& name) {
  if (std::string owner(owner_of_include(name)); find_package(owner) != nullptr) {
    return owner;
  }
  const Component* component = owner_of("include/" + name);
  return component != nullptr && component->role == Role::library && component->name != "cuda_cupti"
             ? component->name
             : "";
}

}  // namespace

WheelParts wheel_parts(const Workload& workload) {
  WheelParts parts;
  if (!workload.compiles_for_python()) {
    return parts;
  }
  for (const Path& site : workload.python->sites) {
    for (const Path& folder : wheel_folders(site)) {
      for (const std::string& name : list_directory(folder / "include")) {
        if (const std::string owner = owner_of_header(name); !owner.empty()) {
          parts.files.emplace("include/" + name, folder / "include" / name);
          add_unique(parts.owners, owner);
        }
      }
    }
  }
  for (const auto& [name, file] : wheel_libraries(*workload.python)) {
    const auto [owner, number] = read_library_name(name);
    if (owner == "cuda_cudart" || owner == "libcublas") {
      parts.cuda = std::max(parts.cuda, number.first(1));
    }
    // A wheel has no name without a number, which is the one that the linker looks for.
    if (contains(parts.owners, owner) || owner == "libnvjitlink") {
      parts.files["lib/" + name] = parts.files["lib/" + name.substr(0, name.find(".so") + 3)] =
          file;
    }
  }
  return parts;
}

}  // namespace cudaenv
