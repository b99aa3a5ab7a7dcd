// NVIDIA's real manifests are not part of the project. These tests read them where they exist.

#include "cudaenv/model/package.hpp"
#include "cudaenv/model/version.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr std::array k_platforms{"linux-x86_64", "linux-sbsa", "linux-aarch64", "windows-x86_64"};

/// Puts the product's manifests on the sandbox's mirror and returns their texts by label.
std::map<std::string, std::string> serve_manifests(const Sandbox& box, const std::string& product) {
  const std::string given = value_of(process_variables(), "CUDAENV_TEST_MANIFESTS");
  const Path folder =
      (given.empty() ? source_directory() / "../shared/manifests" : Path(given)) / product;
  std::map<std::string, std::string> manifests;
  for (const std::string& name : list_directory(folder)) {
    const std::string label =
        Path(name).stem().string().substr(std::string_view("redistrib_").size());
    manifests[label] = read(folder / name);
    write(box.mirror() / "compute" / product / "redist" / name, manifests[label]);
  }
  if (manifests.empty()) {
    skip("CUDAENV_TEST_MANIFESTS names no folder with NVIDIA's manifests");
  }
  return manifests;
}

/// Checks each planned archive against the manifest, and returns the components.
Strings check_archives(const std::string& plan, const std::string& manifest,
                       const std::string& base, const std::string& entry_path) {
  const auto column = [&](const char* key) {
    return json_column(plan, "/installs/0/archives", key);
  };
  const Strings components = column("component");
  const std::array planned{column("url"), column("sha256"), column("size")};
  for (std::size_t index = 0; index < components.size(); ++index) {
    const std::string entry = "/" + components[index] + entry_path;
    CHECK(planned[0][index] == base + json_at(manifest, entry + "/relative_path"));
    CHECK(planned[1][index] == json_at(manifest, entry + "/sha256"));
    CHECK(planned[2][index] == json_at(manifest, entry + "/size"));
  }
  return components;
}

Strings toolkit_parts(const std::string& manifest, const std::string& platform) {
  Strings parts = json_keys(manifest, "");
  std::erase_if(parts, [&](const std::string& name) {
    const bool of_toolkit = name.starts_with("cuda_") || name.starts_with("lib") ||
                            name.starts_with("nsight_") || name == "visual_studio_integration";
    const bool of_driver = name == "cuda_compat" || name == "libnvidia_nscq" || name == "libnvsdm";
    return !of_toolkit || of_driver || !contains(json_keys(manifest, "/" + name), platform);
  });
  return parts;
}

}  // namespace

TEST_CASE("every real CUDA manifest gives the right plan") {
  Sandbox box;
  for (const auto& [label, manifest] : serve_manifests(box, "cuda")) {
    for (const std::string platform : k_platforms) {
      INFO(label << " on " << platform);
      box.variables()["CUDAENV_PLATFORM"] = platform;
      const std::string command =
          fmt::format("cudaenv install {} --dry-run --json --profile ", label);
      const Strings parts = toolkit_parts(manifest, platform);
      if (!contains(parts, "cuda_nvcc")) {
        check_ending(box, command + "full", 1, {"on this platform"});
        continue;
      }
      const auto plan = [&, &text = manifest](const char* profile) {
        return check_archives(box.output(command + profile), text,
                              box.server().url() + "/compute/cuda/redist/", "/" + platform);
      };
      CHECK(plan("full") == parts);
      Strings minimal =
          Version(label).part(0) >= 13
              ? Strings{"cuda_cccl", "cuda_crt", "cuda_cudart", "cuda_nvcc", "libnvvm"}
              : Strings{"cuda_cccl", "cuda_cudart", "cuda_nvcc"};
      minimal.insert(minimal.end(), platform.starts_with("windows") ? 1 : 0,
                     "visual_studio_integration");
      CHECK(plan("minimal") == minimal);
      const Strings standard = plan("default");
      for (const char* name :
           {"libcublas", "libcufft", "libnpp", "cuda_nvrtc", "libnvjitlink", "cuda_cupti",
            "cuda_cuobjdump", "cuda_gdb", "cuda_sanitizer_api", "cuda_memcheck"}) {
        CHECK(contains(standard, name) == contains(parts, name));
      }
      CHECK_THAT(join(standard, " "), !has("nsight") && !has("nvvp"));
    }
  }
}

TEST_CASE("every real cuDNN manifest gives the right plan") {
  Sandbox box;
  for (const auto& [label, manifest] : serve_manifests(box, "cudnn")) {
    for (const std::string platform : k_platforms) {
      box.variables()["CUDAENV_PLATFORM"] = platform;
      for (const std::string cuda : {"10.2", "11.8", "12.4", "13.0"}) {
        INFO(label << " on " << platform << " for " << cuda);
        const std::string variant = "cuda" + cuda.substr(0, 2);
        const Outcome outcome = box.attempt(
            fmt::format("cudaenv install cudnn {} --cuda {} --dry-run --json", label, cuda));
        REQUIRE((outcome.status == 0) ==
                contains(json_keys(manifest, "/cudnn/" + platform), variant));
        if (outcome.status == 0) {
          CHECK(json_at(outcome.output, "/installs/0/version") == label);
          CHECK(check_archives(outcome.output, manifest,
                               box.server().url() + "/compute/cudnn/redist/",
                               fmt::format("/{}/{}", platform, variant)) == Strings{"cudnn"});
        }
      }
    }
  }
}

TEST_CASE("every real manifest of the other libraries gives a plan for Windows") {
  Sandbox box;
  box.variables()["CUDAENV_PLATFORM"] = "windows-x86_64";
  for (const std::string product : {"cutensor", "cusparselt", "cudss", "nvcomp"}) {
    const Package& library = require_package(product);
    for (const auto& [label, manifest] : serve_manifests(box, product)) {
      const std::string entry = "/" + library.redist_component + "/windows-x86_64";
      const Strings keys = json_keys(manifest, entry);
      if (keys.empty() || Version(label) < library.redist_since) {
        continue;
      }
      CAPTURE(product, label);
      const std::string variant = keys.back().starts_with("cuda") ? keys.back() : "";
      const std::string cuda = !variant.empty() ? variant.substr(4)
                               : Version(label) < Version("1.6.2") && product == "cutensor" ? "11.8"
                                                                                            : "12";
      CHECK(check_archives(box.output(fmt::format("cudaenv install {} {} --cuda {} -n --json",
                                                  product, label, cuda)),
                           manifest,
                           fmt::format("{}/compute/{}/redist/", box.server().url(), product),
                           "/windows-x86_64" + (variant.empty() ? "" : "/" + variant)) ==
            Strings{library.redist_component});
    }
  }
}

}  // namespace cudaenv::test
