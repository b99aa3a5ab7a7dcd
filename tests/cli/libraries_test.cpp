#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

Entries cudss_files() {
  return {{"include/cudss.h",
           "#define CUDSS_VERSION_MAJOR 0\n#define CUDSS_VERSION_MINOR 7\n#define "
           "CUDSS_VERSION_PATCH 1\n"},
          {"include/deep/er/part.cuh", ""},
          {"lib/libcudss.so.0", ""},
          {"lib/plugin.so", ""},
          {"lib/cmake/cudss/cudss-config.cmake", "message(\"found in ${CMAKE_CURRENT_LIST_DIR}\")"},
          {"lib/pkgconfig/own.pc",
           "prefix=/usr/local\nName: a\nDescription: a\nVersion: 1\nCflags: -I${prefix}/include\n"},
          program("bin/cudss-tool", "echo tool")};
}

Path library(const Sandbox& box, const std::string& name) { return box.root() / "versions" / name; }

TEST_CASE("a library's tree is kept whole, and build tools find it") {
  const Sandbox box;
  box.install({"12.4.1"});
  publish_library(box.mirror(), "cudss", "libcudss", "0.7.1",
                  {{"12", cudss_files()}, {"13", cudss_files()}});
  write(box.home() / "cudss_cuda12.tar.xz", pack(under("some/where", cudss_files())));
  box.output(GENERATE("cudaenv install cudss 0.7", "cudaenv install --from cudss_cuda12.tar.xz",
                      "tar -xf *.tar.xz; cudaenv install --from some --cuda 12"));
  const Path tree = library(box, "cudss/0.7.1-cuda12");
  for (const Entry& entry : cudss_files()) {
    CHECK(is_file(tree / entry.path));
  }
  write(box.home() / "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.18)\nproject(a NONE)\nfind_package(cudss REQUIRED)\n");
  write(box.home() / "a.c", "#include <cudss.h>\n#include <cuda_runtime.h>\n");
  const std::string found = box.output(
      "cudaenv local cudss 0.7; cudaenv exec sh -ec 'cudss-tool; gcc -M a.c; cmake -S . -B b 2>&1\n"
      "pkg-config --libs cudss; realpath $(pkg-config --variable=prefix own)'");
  CHECK_THAT(found, has("tool") && has("found in " + tree.string()) && has("-lcudss") &&
                        has(box.toolkit("12.4.1") / "include/cuda_runtime.h"));
  CHECK(lines_of(found).back() == tree);
  CHECK_THAT(box.output("cudaenv list --remote cudss"), has("for CUDA 12, 13"));
}

TEST_CASE("things come with what they need") {
  Sandbox box;
  publish_with(box, {{"libcusolver", {{"lib/libcusolver.so", ""}}},
                     {"libcusparse", {{"lib/libcusparse.so", ""}}},
                     {"libnvjitlink", {{"lib/libnvJitLink.so", ""}}}});
  publish_library(box.mirror(), "cudss", "libcudss", "0.7.1", {{"12", cudss_files()}});
  publish_library(box.mirror(), "cutensor", "libcutensor", "2.3.1",
                  {{"12", {{"lib/libcutensor.so.2", ""}}}});
  publish_library(box.mirror(), "cuquantum", "cuquantum", "25.09.1",
                  {{"12", {{"lib/libcustatevec.so.1", ""}}}});
  CHECK_THAT(box.output("cudaenv install 12.4 --profile minimal --with cusolver --dry-run"),
             has("libcublas") && has("libcusparse") && has("libnvjitlink") && !has("libcurand"));
  SECTION("the selected toolkit is added to") {
    box.output("cudaenv install 12.4 --profile minimal; cudaenv install cudss latest");
    CHECK(is_file(box.toolkit("12.4.1") / "lib64/libcublas.so"));
  }
  SECTION("a package is installed, locked and selected with the one that needs it") {
    box.pin(".", "12.4\nprofile minimal\ncuquantum 25.09\n");
    CHECK(box.output("cudaenv lock; cudaenv mirror copy; CUDAENV_MIRROR=file://$PWD/copy cudaenv "
                     "install --locked\n"
                     "cudaenv exec printenv CUTENSOR_ROOT") ==
          library(box, "cutensor/2.3.1-cuda12"));
    CHECK(is_file(box.toolkit("12.4.1") / "lib64/libcusolver.so"));
    CHECK_THAT(box.output("cd /; cudaenv env cuquantum 25.09.1"),
               has("CUTENSOR_ROOT") && has("CUQUANTUM_ROOT"));
    CHECK_THAT(box.output("cudaenv modulefiles m; find m -name '*.lua'"), has("cuquantum/25.09.1"));
  }
}

TEST_CASE("TensorRT and NCCL come by the catalog") {
  const Sandbox box;
  const std::string plan = "CUDAENV_MIRROR= CUDAENV_SOURCE=nvidia cudaenv install --dry-run >&2 ";
  check_ending(box, plan + "tensorrt 10.16 --cuda 13", 0,
               {"has its own licence", "TensorRT-10.16.1.11.Linux.x86_64-gnu.cuda-13.2.tar.gz"});
  check_ending(box, plan + "nccl 2.28 --cuda 12", 0,
               {"v2.28.9/nccl_2.28.9-1+cuda12.9_x86_64.txz", "91c68094"});
  check_ending(box, plan + "tensorrt 10.9 --cuda 13", 3, {"built for CUDA 11 and 12"});
  CHECK_THAT(
      box.output("cudaenv check 13.0 tensorrt 10.9; cudaenv check 12.8 tensorrt 10.9 --gpu V100"),
      has("not for CUDA 13.0") && has("needs capability 7.5"));
  const std::string macros =
      "#define TRT_A 10\n#define TRT_B 13\n#define TRT_C 3\n#define NV_TENSORRT_MAJOR TRT_A //!< "
      "major\n"
      "#define NV_TENSORRT_MINOR TRT_B\n#define NV_TENSORRT_PATCH TRT_C\n";
  const std::string target = "targets/x86_64-linux-gnu/";
  write(box.home() / "TensorRT-10.13.3.9.Linux.x86_64-gnu.cuda-12.9.tar.gz",
        pack(under("TensorRT-10.13.3.9", {{"include/NvInferVersion.h", macros},
                                          link("lib", target + "lib"),
                                          link("bin", target + "bin"),
                                          link(target + "include", "../../include"),
                                          {target + "lib/libnvinfer.so.10", ""},
                                          program(target + "bin/trtexec", ""),
                                          {"python/tensorrt.whl", ""}}),
             "gnutar", "gzip"));
  box.output("cudaenv install --from TensorRT*");
  for (const char* file :
       {"lib/libnvinfer.so", "bin/trtexec", "python/tensorrt.whl", "include/NvInferVersion.h"}) {
    CHECK(is_file(library(box, "tensorrt/10.13.3-cuda12") / file));
  }
}

TEST_CASE("doctor notices a library that was cut short, or that CMake took from elsewhere") {
  const Sandbox box;
  box.install({"12.4.1"});
  publish_library(box.mirror(), "cudss", "libcudss", "0.7.1", {{"12", cudss_files()}});
  box.output(
      "cudaenv install cudss 0.7; sed -i '/\"whole\"/d' "
      ".cudaenv/versions/cudss/*/.cudaenv/receipt.json");
  const std::string repair = "cudaenv install cudss 0.7.1-cuda12 --force";
  CHECK_THAT(box.run("cudaenv doctor", 1).output, has(repair));
  CHECK_THAT(box.run(repair + "; cudaenv doctor", 1).output, !has("earlier cudaenv"));
  write(box.system() / "cuda/include/cuda.h", "");
  write(box.home() / "build/CMakeCache.txt",
        "cudss_DIR:PATH=/opt/cudss/lib/cmake\nNCCL_INCLUDE_DIR:PATH=" +
            (box.system() / "cuda/include\n").string());
  CHECK_THAT(box.run("cudaenv doctor", 1).output, has("takes NCCL from") && !has("takes cuDSS"));
  CHECK_THAT(box.run("cudaenv local cudss 0.7; cudaenv doctor", 1).output,
             has("takes cuDSS from /opt/cudss"));
}

}  // namespace
}  // namespace cudaenv::test
