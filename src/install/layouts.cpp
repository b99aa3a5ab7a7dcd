#include "cudaenv/install/layouts.hpp"

namespace cudaenv {
namespace {

bool is_cudaenvs_own(const std::string& name) {
  return name == ".cudaenv" || name.starts_with("activate");
}

/// As NVIDIA's installer arranges them, which is what CMake and Visual Studio's build rules expect.
Placement place_on_windows(const std::string& path) {
  const Head head(path);
  if (head.first == "visual_studio_integration") {
    return "extras/" + path;
  }
  const std::string name = Path(path).filename();
  if (path == "lib/" + name || path == "lib/x64/" + name) {
    return (name.ends_with(".dll") ? "bin/" : "lib/x64/") + name;
  }
  return is_cudaenvs_own(lowercase(head.first)) ? std::nullopt : Placement(path);
}

Placement place_component(const std::string& path, const std::string& component,
                          const Platform& platform) {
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
  return platform.is_windows() ? place_on_windows(path) : place_in_toolkit(path, platform);
}

}  // namespace

bool is_licence_name(const std::string& name) {
  const std::string upper = uppercase(name);
  return upper.starts_with("LICEN") || contains_text(upper, "EULA") ||
         contains_text(upper, "_SLA_");
}

std::string licence_path(const std::string& component, const std::string& name) {
  return fmt::format("{}/{}/{}", k_licence_folder, component, name);
}

Placement place_in_toolkit(const std::string& path, const Platform& platform) {
  const Head head(path);
  if (head.first == "targets") {
    const std::string inner = Head(head.tail()).tail();
    return inner.empty() ? std::nullopt : place_in_toolkit(inner, platform);
  }
  if (head.first == "include") {
    return fmt::format("targets/{}/include{}", platform.target, head.rest);
  }
  if (head.first == "lib" || head.first == "lib64") {
    return fmt::format("targets/{}/lib{}", platform.target, head.rest);
  }
  if (head.first == "pkg-config" || head.first == "pkgconfig") {
    return fmt::format("targets/{}/lib/pkgconfig{}", platform.target, head.rest);
  }
  return is_cudaenvs_own(head.first) ? std::nullopt : Placement(path);
}

Layout component_layout(const Archive& archive, const Platform& platform) {
  return [component = archive.component, packaging = archive.packaging,
          platform](const std::string& member) -> Placement {
    const std::string path = packaging == Packaging::redist ? Head(member).tail() : member;
    const Head head(path);
    if (head.rest.empty() && is_licence_name(path)) {
      return licence_path(component, path);
    }
    if (std::string_view licence = path; consume(licence, "info/licenses/")) {
      return licence_path(component, std::string(licence));
    }
    // conda's own records, activation and link scripts.
    if (packaging == Packaging::conda &&
        (head.first == "info" || head.first == "etc" || path.starts_with("bin/."))) {
      return std::nullopt;
    }
    return place_component(path, component, platform);
  };
}

}  // namespace cudaenv
