#include "cudaenv/model/library_name.hpp"

#include "cudaenv/base/files.hpp"
#include "cudaenv/model/owners.hpp"
#include "cudaenv/model/package.hpp"

namespace cudaenv {

LibraryName read_library_name(std::string_view name) {
  const bool is_dll = name.ends_with(".dll");
  if (!is_dll && !(consume(name, "lib") && contains_text(name, ".so"))) {
    return {};
  }
  const std::size_t end = is_dll ? std::min(name.find("64_"), name.find('.')) : name.find(".so");
  const std::string stem = lowercase(name.substr(0, end));
  const Version number =
      leading_version(name.substr(std::min(end + (is_dll ? 3 : 4), name.size())));
  // cuDNN and TensorRT come in parts: libcudnn_ops.
  std::string owner = stem == "cuda" || stem == "nvidia-ml" ? "" : owner_of_library(stem);
  if (owner.empty() && contains(stem, '_')) {
    const std::string whole = owner_of_library(stem.substr(0, stem.find('_')));
    owner = find_package(whole) != nullptr ? whole : "";
  }
  return {owner, is_dll && !number.empty() ? cuda_of_tag(number) : number};
}

bool is_nvidia_library(const std::string& name) {
  const auto starts_it = [&](const char* start) { return name.starts_with(start); };
  return std::ranges::any_of(std::array{"libcu", "libnv", "libnpp", "libnccl"}, starts_it) &&
         std::ranges::none_of(std::array{"libcurl", "libcups", "libcurses", "libnvme"},
                              starts_it) &&
         contains_text(name, ".so");
}

bool is_driver_library(const std::string& name) {
  return matches_any(name, {"libcuda.*", "libnvidia-*", "libnvcuvid.*", "libnvoptix.*"});
}

std::vector<Version> toolkits_with(const Component& component, const Version& number) {
  for (const std::string& entry : component.sonames) {
    if (std::string_view rest = entry; consume(rest, number.str() + ":")) {
      return collect(split(rest, ','), [](const std::string& each) { return Version(each); });
    }
  }
  return number.empty() ? std::vector<Version>() : std::vector{number.series()};
}

std::vector<Version> toolkits_with(const std::string& library) {
  const auto [owner, number] = read_library_name(library);
  const Component* component = find_by(known_components(), owner, &Component::name);
  return component != nullptr ? toolkits_with(*component, number) : std::vector<Version>();
}

}  // namespace cudaenv
