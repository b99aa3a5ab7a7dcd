#include "support/runfiles.hpp"

#include <fmt/core.h>

#include "cudaenv/model/version.hpp"

namespace cudaenv::test {
namespace {

constexpr const char* k_target = "targets/x86_64-linux";

std::string runfile_of(const Entries& entries, const std::string& filter = "gzip") {
  return makeself({pack(under(".", entries), "gnutar", filter)});
}

Entries compiler_files(const std::string& version) {
  return {
      program("bin/nvcc", "echo nvcc " + version), {"bin/nvcc.profile", ""}, {"nvvm/bin/cicc", ""}};
}

Entries runtime_files(const Version& version) {
  return {{"include/cuda_runtime.h", ""},
          {"include/cuda.h", fmt::format("#define CUDA_VERSION {}\n",
                                         (version.part(0) * 1000) + (version.part(1) * 10))},
          link("lib64/libcudart.so", "libcudart.so." + version.str()),
          {"lib64/libcudart.so." + version.str(), "64-bit"},
          {"lib64/libcudart_static.a", ""},
          {"lib64/stubs/libcuda.so", ""},
          {"include/" + std::string(120, 'x') + ".h", "a long name"},
          {"include/twin.h", "include/cuda_runtime.h", Entry::Kind::hard_link}};
}

Entries sample_files() { return {{"1_Utilities/deviceQuery/deviceQuery.cpp", ""}}; }

/// Moves a flat slice's files below targets/, and adds the links that come with every component.
Entries targeted(Entries entries) {
  const auto move = [](std::string& path) {
    if (path.starts_with("include/") || path.starts_with("lib64/")) {
      path = fmt::format("{}/{}", k_target, replace_all(path, "lib64/", "lib/"));
    }
  };
  for (Entry& entry : entries) {
    move(entry.path);
    if (entry.kind == Entry::Kind::hard_link) {
      move(entry.content);
    }
  }
  return Entries{link("include", fmt::format("{}/include", k_target)),
                 link("lib64", fmt::format("{}/lib", k_target)),
                 link(fmt::format("{}/include/include", k_target), "/dvs/p4/build/include"),
                 link(fmt::format("{}/lib/lib64", k_target), "targets/x86_64-linux/lib")} +
         entries;
}

Entry driver() { return program("NVIDIA-Linux-x86_64-440.33.01.run", "skip=9"); }

std::string nested_era(const std::string& version) {
  const bool early = Version(version) < Version("9");
  const Entries toolkit = flat_toolkit(version) + Entries{{"lib/libcudart.so." + version, "32-bit"},
                                                          {"install-linux.pl", ""},
                                                          {"InstallUtils.pm", ""},
                                                          {"bin/uninstall_cuda_8.0.pl", ""}};
  const Entries samples = under(early ? "cuda-samples" : "samples", sample_files()) +
                          Entries{{"install-sdk-linux.pl", ""}};
  return runfile_of(under("run_files", {driver(),
                                        {early ? "cuda-samples-linux-" + version + "-1.run"
                                               : "cuda-samples." + version + "-1-linux.run",
                                         runfile_of(samples)},
                                        {(early ? "cuda-linux64-rel-" : "cuda-linux.") + version +
                                             "-21551265.run",
                                         runfile_of(toolkit)}}) +
                        Entries{program("cuda-installer.pl", "touch ~/ran")},
                    "none");
}

std::string cublas_apart_era(const std::string& version, bool cublas_in_toolkit_too) {
  const Entries toolkit = compiler_files(version) + runtime_files(Version(version)) +
                          (cublas_in_toolkit_too ? cublas_files(version) : Entries()) +
                          Entries{{"version.txt", "CUDA Version " + version + "\n"},
                                  program("nsight-compute-2019.5.0/ncu", "echo ncu"),
                                  {"extras/CUPTI/lib64/libcupti.so", ""}};
  return runfile_of(
      Entries{program("cuda-installer", "touch ~/ran")} +
      under("builds",
            under("cublas", cublas_files(version)) + under("cuda-toolkit", targeted(toolkit)) +
                under("cuda-samples", sample_files()) +
                Entries{{"EULA.txt", "terms"}, driver(), program("integration/ncu", "")}));
}

std::string component_era(const std::string& version) {
  return runfile_of(
      under("builds", under("cuda_cudart", targeted(runtime_files(Version(version))) +
                                               Entries{{"EULA.txt", "terms"}}) +
                          under("cuda_nvcc", targeted(compiler_files(version))) +
                          under("libcublas", targeted(cublas_files(version))) +
                          under("cuda_samples", sample_files()) +
                          Entries{{"EULA.txt", "terms"},
                                  driver(),
                                  program("bin/cuda-uninstaller", ""),
                                  {"nvidia_fs/usr/src/x.c", ""},
                                  {"cuda_cupti/extras/CUPTI/lib64/libcupti.so", ""},
                                  program("nsight_compute/ncu", "echo ncu"),
                                  program("cuda_sanitizer_api/Sanitizer/compute-sanitizer", ""),
                                  program("cuda_novelty/bin/novelty", ""),
                                  program("integration/Sanitizer/compute-sanitizer", "")}) +
      Entries{program("cuda-installer", "touch ~/ran"), {"manifests/cuda_x86_64.xml", ""}});
}

}  // namespace

std::string makeself(const Strings& parts, bool with_skip_variable) {
  Strings sizes;
  for (const std::string& part : parts) {
    sizes.push_back(std::to_string(part.size()));
  }
  return fmt::format(R"sh(#!/bin/sh
# This script was generated using Makeself 2.1.4
label="NVIDIA CUDA"
filesizes="{}"
{}
touch ~/ran
	offset=`head -n {} "$1" | wc -c | tr -d " "`
exit 0
)sh",
                     join(sizes, " "), with_skip_variable ? "skip=\"8\"" : "",
                     with_skip_variable ? "\"$skip\"" : "8") +
         join(parts, "");
}

std::string toolkit_runfile(const std::string& version, bool cublas_in_toolkit_too) {
  if (Version(version) < Version("10.1")) {
    return nested_era(version);
  }
  return Version(version) < Version("11") ? cublas_apart_era(version, cublas_in_toolkit_too)
                                          : component_era(version);
}

Entries flat_toolkit(const std::string& version) {
  return compiler_files(version) + runtime_files(Version(version)) + cublas_files(version) +
         Entries{{"doc/EULA.txt", "terms"},
                 {"doc/guide.pdf", ""},
                 program("jre/bin/java", ""),
                 {"extras/CUPTI/lib64/libcupti.so", ""}};
}

Entries cublas_files(const std::string& version) {
  const std::string soname = "libcublas.so." + Version(version).series().str();
  return {link("lib64/libcublas.so", soname),
          link("lib64/" + soname, "libcublas.so." + version),
          {"lib64/libcublas.so." + version, version},
          {"lib64/libcublas_static.a", ""},
          {"include/cublas.h", ""}};
}

}  // namespace cudaenv::test
