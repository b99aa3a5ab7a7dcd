#include "support/redist.hpp"

#include <fmt/core.h>

#include "cudaenv/model/version.hpp"
#include "support/sandbox.hpp"

namespace cudaenv::test {
namespace {

/// Writes one archive and returns its entry in the manifest.
std::string publish_archive(const Path& base, const std::string& component,
                            const std::string& platform, const std::string& version,
                            const Entries& files) {
  const std::string name = fmt::format("{}-{}-{}-archive", component, platform, version);
  const bool is_zip = platform.starts_with("windows");
  const std::string path =
      fmt::format("{}/{}/{}.{}", component, platform, name, is_zip ? "zip" : "tar.xz");
  const Entries all = under(name, files + Entries{{"LICENSE", "licence of " + component}});
  const std::string bytes = is_zip ? pack(all, "zip", "none") : pack(all);
  write(base / path, bytes);
  return fmt::format(R"({{"relative_path": "{}", "sha256": "{}", "md5": "", "size": "{}"}})", path,
                     sha256_of(bytes), bytes.size());
}

void publish_manifest(const Path& base, const std::string& version, const Strings& components) {
  write(base / fmt::format("redistrib_{}.json", version),
        fmt::format(R"({{"release_date": "2024-01-01", {}}})", join(components, ",\n")));
}

}  // namespace

Components toolkit_components(const std::string& version) {
  const Version release(version);
  const std::string major = release.first(1).str();
  return {
      {"cuda_nvcc",
       {program("bin/nvcc", fmt::format("echo nvcc {} \"$@\"; exit ${{NVCC_STATUS:-0}}", version)),
        program("bin/run-with", "exec \"$@\""),
        {"bin/nvcc.profile", "TOP = $(_HERE_)/..\n"},
        {"nvvm/bin/cicc", "cicc"},
        {"include/crt/host_config.h", ""}}},
      {"cuda_cudart",
       {{"include/cuda_runtime.h", ""},
        {"include/cuda.h", fmt::format("#define CUDA_VERSION {}\n",
                                       (release.part(0) * 1000) + (release.part(1) * 10))},
        link("lib/libcudart.so", "libcudart.so." + major),
        {"lib/libcudart.so." + major, version},
        {"lib/libcudart_static.a", ""},
        {"lib/libcudadevrt.a", ""},
        {"lib/stubs/libcuda.so", ""},
        {"pkg-config/cudart.pc",
         "cudaroot=/usr/local/cuda\nincludedir=${cudaroot}/targets/x86_64-linux/include\n"
         "Name: cudart\nDescription: runtime\nVersion: 1\nCflags: -I${includedir}\n"}}},
      {"cuda_cccl", {{"include/thrust/version.h", ""}}},
      {"libcublas",
       {{"include/cublas.h", ""}, {"lib/libcublas.so", ""}, {"lib/libcublas_static.a", ""}}},
      {"libcurand", {{"lib/libcurand.so", ""}}},
      {"cuda_cupti", {{"include/cupti.h", ""}, {"lib/libcupti.so", ""}, {"samples/a.c", ""}}},
      {"cuda_gdb", {program("bin/cuda-gdb", "echo cuda-gdb " + version)}},
      {"cuda_sanitizer_api", {program("compute-sanitizer/compute-sanitizer", "echo sanitizer")}},
      {"nsight_compute", {program("nsight-compute/2024.1/ncu", "echo ncu")}},
      {"nvidia_driver", {{"lib/libcuda.so.550", ""}}}};
}

Entries cudnn_files(const std::string& version, const std::string& cuda) {
  const Version release(version);
  const std::string defines =
      fmt::format("#define CUDNN_MAJOR {}\n#define CUDNN_MINOR  {}\n#define CUDNN_PATCHLEVEL {}\n",
                  release.part(0), release.part(1), release.part(2));
  const std::string soname = "libcudnn.so." + release.first(1).str();
  Entries headers{{"include/cudnn.h", defines}};
  if (release.part(0) >= 8) {
    headers = {{"include/cudnn.h", "#include \"cudnn_version.h\"\n"},
               {"include/cudnn_version.h", defines}};
  }
  return headers + Entries{link("lib/libcudnn.so", soname),
                           link("lib/" + soname, "libcudnn.so." + version),
                           {"lib/libcudnn.so." + version, version + " for " + cuda},
                           {"lib/libcudnn_static.a", ""}};
}

void publish_toolkit(const Path& mirror, const std::string& version, const Components& components,
                     const std::string& platform) {
  const Path base = mirror / "compute/cuda/redist";
  Strings entries;
  for (const auto& [name, files] : components) {
    // As in real releases, only the parts of the compiler share its version.
    const bool with_compiler = contains_text(name, "nvcc") || contains_text(name, "ptxas");
    const std::string own_version = version + (with_compiler ? ".1" : ".2");
    entries.push_back(fmt::format(R"("{}": {{"version": "{}", "{}": {}}})", name, own_version,
                                  platform,
                                  publish_archive(base, name, platform, own_version, files)));
  }
  publish_manifest(base, version, entries);
}

void publish_library(const Path& mirror, const std::string& product, const std::string& component,
                     const std::string& version, const std::map<std::string, Entries>& builds,
                     const std::string& platform) {
  const Path base = mirror / "compute" / product / "redist";
  Strings entries;
  for (const auto& [cuda, files] : builds) {
    entries.push_back(
        fmt::format(R"("cuda{}": {})", cuda,
                    publish_archive(base, component, platform,
                                    fmt::format("{}.29_cuda{}", version, cuda), files)));
  }
  publish_manifest(base, version,
                   {fmt::format(R"("{}": {{"version": "{}.29", "{}": {{{}}}}})", component, version,
                                platform, join(entries, ", "))});
}

void publish_cudnn(const Path& mirror, const std::string& version, const Strings& cuda_majors) {
  std::map<std::string, Entries> builds;
  for (const std::string& cuda : cuda_majors) {
    builds[cuda] = cudnn_files(version, cuda);
  }
  publish_library(mirror, "cudnn", "cudnn", version, builds);
}

}  // namespace cudaenv::test
