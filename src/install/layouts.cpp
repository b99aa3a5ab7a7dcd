#include "cudaenv/install/layouts.hpp"

#include <fmt/core.h>

namespace cudaenv {
namespace {

using Placement = std::optional<std::string>;

/// A path as its first part and the rest; the rest keeps its slash, or is empty.
struct Head {
  explicit Head(const std::string& path)
      : first(path.substr(0, path.find('/'))), rest(path.substr(first.size())) {}

  std::string tail() const { return rest.empty() ? "" : rest.substr(1); }

  std::string first;
  std::string rest;
};

bool is_licence(const Head& path) {
  const std::string name = uppercase(path.first);
  return path.rest.empty() &&
         (name.starts_with("LICEN") || contains_text(name, "EULA") || contains_text(name, "_SLA_"));
}

// Every archive has a LICENSE of its own at the top, so each gets a folder.
std::string licence_path(const std::string& component, const std::string& rest) {
  return fmt::format("{}/{}/{}", k_licence_folder, component, rest);
}

/// A flat toolkit's `include` and `lib` belong below targets/, where nvcc and Meson look.
Placement place_in_toolkit(const std::string& path, const std::string& target) {
  const Head head(path);
  if (head.first == "targets") {
    const std::string inner = Head(head.tail()).tail();
    return inner.empty() ? std::nullopt : place_in_toolkit(inner, target);
  }
  if (head.first == "include") {
    return fmt::format("targets/{}/include{}", target, head.rest);
  }
  if (head.first == "lib" || head.first == "lib64") {
    return fmt::format("targets/{}/lib{}", target, head.rest);
  }
  if (head.first == "pkg-config" || head.first == "pkgconfig") {
    return fmt::format("targets/{}/lib/pkgconfig{}", target, head.rest);
  }
  return path;
}

Placement place_in_library(const std::string& path) {
  const Head head(path);
  if (head.first == "targets") {
    return place_in_library(Head(head.tail()).tail());
  }
  if (head.first == "lib" || head.first == "lib64") {
    return "lib" + head.rest;
  }
  return head.first == "include" ? Placement(path) : std::nullopt;
}

Placement place_component(const std::string& path, const std::string& component,
                          const std::string& target) {
  const Head head(path);
  if (component == "nsight_compute" || component == "nsight_systems") {
    return replace_all(component, "_", "-") + "/" + path;
  }
  if (component == "cuda_cupti" && (head.first == "samples" || head.first == "doc")) {
    return "extras/CUPTI/" + path;
  }
  if (head.first == "demo_suite") {
    return "extras/" + path;
  }
  return place_in_toolkit(path, target);
}

}  // namespace

Layout layout_for(const Plan& plan, const Archive& archive, const Platform& platform) {
  return [toolkit = plan.package->is_toolkit(), component = archive.component,
          packaging = archive.packaging,
          target = platform.target](const std::string& member) -> Placement {
    const std::string path = packaging == Packaging::redist ? Head(member).tail() : member;
    const Head head(path);
    if (is_licence(head)) {
      return licence_path(component, path);
    }
    if (packaging == Packaging::conda && (head.first == "info" || head.first == "etc")) {
      std::string_view licence = path;
      return consume(licence, "info/licenses/")
                 ? Placement(licence_path(component, std::string(licence)))
                 : std::nullopt;
    }
    // conda's link scripts, and anything that would stand for cudaenv's own records.
    if (path.starts_with("bin/.") || head.first == ".cudaenv") {
      return std::nullopt;
    }
    return toolkit ? place_component(path, component, target) : place_in_library(path);
  };
}

bool is_optional_static_library(const std::string& path) {
  const std::string name = Path(path).filename();
  return name.ends_with(".a") && contains_text(name, "_static") && name != "libcudart_static.a";
}

}  // namespace cudaenv
