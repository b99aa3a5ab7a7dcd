#include "cudaenv/install/layouts.hpp"

namespace cudaenv {
namespace {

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
  return place_in_toolkit(path, platform);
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
  // These names are cudaenv's own.
  const bool reserved = head.first == ".cudaenv" || head.first.starts_with("activate");
  return reserved ? std::nullopt : Placement(path);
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
