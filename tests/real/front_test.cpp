#include "real/real.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// tests/gpu as `p`, on a machine whose driver cannot compile the toolkit's PTX.
bool use_old_project(Sandbox& box) {
  if (!use_conda(box)) {
    return false;
  }
  fs::copy(source_directory() / "tests/gpu", box.home() / "p");
  box.pin("p", "12.9\nprofile minimal");
  box.set_machine(R"("driver": "550.54.15", "gpus": ["RTX 4090"])");
  return true;
}

constexpr const char* k_runs = "runs the sm_89 machine code";

TEST_CASE("check-gpu builds its old kernels, and fails only where it needs a GPU", "[real]") {
  Sandbox box;
  if (!use_old_project(box)) {
    return;
  }
  box.variables()["BUILD"] = build_directory();
  box.variables()["SOURCE"] = source_directory();
  box.variables()["CUDA_VISIBLE_DEVICES"] = "";
  CHECK_THAT(
      box.run(
             R"sh(cmake --install "$BUILD" --prefix tree > /dev/null; tar -c tree | gzip -1 > t.tar.gz
    "$SOURCE/scripts/check-gpu" t.tar.gz)sh",
             1)
          .output,
      has("ok      run builds a kernel for sm_35") &&
          has("ok      run builds with /usr/local/cuda-8.0") &&
          has("ok      check accepts CUDA 12.4") && has("ok      inspect") &&
          has("FAILED  the warps' sums") && has("0 nvcc 12.4 runtime "));
}

TEST_CASE("what CMake has built under run starts, and builds again, in a plain shell", "[real]") {
  Sandbox box;
  if (!use_old_project(box)) {
    return;
  }
  const auto [compiler, text] = GENERATE(table<std::string, std::string>({
      {"",
       "project(p CXX CUDA)\nset(CMAKE_CUDA_ARCHITECTURES "
       "35)\nfind_package(CUDAToolkit)\nadd_executable(p squares.cu)\n"
       "set_target_properties(p PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RUNTIME_LIBRARY "
       "Shared BUILD_RPATH /own)"},
      {"CXX=/usr/bin/g++",
       "project(p CXX)\nset(CUDA_TOOLKIT_ROOT_DIR /usr/local/cuda CACHE PATH "
       "\"\")\nset(CUDA_USE_STATIC_CUDA_RUNTIME OFF CACHE BOOL \"\")\n"
       "find_package(CUDA)\ncuda_add_executable(p squares.cu OPTIONS -arch=sm_30)"},
  }));
  CAPTURE(text);
  write(box.home() / "p/CMakeLists.txt", "cmake_minimum_required(VERSION 3.18)\n" + text);
  const std::string loaded = "ldd b/p | grep -o 'libcudart.so.12 => .*'";
  box.output("cd p; " + compiler + " cudaenv run cmake -B b; cudaenv run cmake --build b");
  CHECK_THAT(box.output("cd p; cudaenv inspect b/p; b/p || :; " + loaded),
             has(k_runs) && has("nvcc 12.9") && has("/12.9-conda/"));
  if (compiler.empty()) {
    CHECK_THAT(box.output("cd p; rm b/p; touch squares.cu; cmake --build b; cudaenv inspect b/p; " +
                          loaded),
               has(k_runs) && has("/12.9-conda/"));
    CHECK_THAT(
        box.output("cd p; cudaenv install 12.4 --profile minimal; cudaenv exec --cuda 12.4 " +
                   loaded),
        has("/12.4-conda/"));
  }
  check_ending(box, "cd p; cudaenv run --cuda 12.4 cmake --build b", 1,
               {"was configured with CUDA 12.9-conda"});
}

TEST_CASE("real nvcc gets the component, header and architecture that a call lacks", "[real]") {
  Sandbox box("a home");
  if (!use_old_project(box)) {
    return;
  }
  const auto [options, code, note] = GENERATE(table<std::string, std::string, std::string>({
      {"-lnvrtc -Xlinker -rpath=/own", "#include <nvrtc.h>\nint a; auto b = nvrtcVersion(&a, &a);",
       "needs cuda_nvrtc"},
      {"", "__global__ void f(float* a) { *a = FLT_MAX; }", "<cfloat>"},
      {"", "__global__ void f(double* a) { atomicAdd(a, 1.0); }",
       "does not name a GPU architecture"},
      {"-arch=sm_86", "__global__ void f(int* a) { *a = __shfl_down(*a, 1); }",
       "compiled it as compute_61 code"},
      {"", "__global__ void f(double* a) { atomicAdd(a, __shfl_down(*a, 1)); }",
       "compiled it as compute_61 code"},
      {"-ccbin /usr/lib -Xlinker -lnvrtc,-rpath=/own -Xcompiler -I/usr/local/cuda/include",
       "#include <nvrtc.h>\nint a; auto b = nvrtcVersion(&a, &a);", "tells nvcc to use /usr/lib"},
  }));
  CAPTURE(code);
  write(box.home() / "p/a.cu", code + "\n__global__ void k() {}\nint main() {}");
  check_ending(box, "cd p; cudaenv run nvcc a.cu " + options + "; ./a.out", 0, {note});
  CHECK_THAT(box.output("cd p; cudaenv inspect a.out"), has("RTX 4090 runs the sm_8"));
}

TEST_CASE("code that cannot be compiled for the GPU keeps its own target, with a warning",
          "[real]") {
  Sandbox box;
  if (use_old_project(box)) {
    write(box.home() / "p/a.cu",
          "__global__ void f() { asm volatile(\"wgmma.fence.sync.aligned;\"); }");
    check_ending(box,
                 "cd p; cudaenv run nvcc -arch=sm_35 -gencode arch=compute_90a,code=sm_90a -c "
                 "a.cu; test -s a.o",
                 0, {"a.cu cannot be compiled for your RTX 4090"});
  }
}

TEST_CASE("Meson finds the toolkit that run has announced", "[real]") {
  Sandbox box;
  if (use_old_project(box)) {
    write(box.home() / "p/meson.build", "project('p', 'cpp')\ndependency('cuda', version: '>=10')");
    CHECK_THAT(box.output("cd p; cudaenv run meson setup b"), has("found: YES 12.9"));
  }
}

TEST_CASE("ccache hits for the same GPU, and misses for another", "[real]") {
  Sandbox box;
  if (!use_old_project(box)) {
    return;
  }
  const std::string build = "cudaenv run ccache nvcc";
  const auto compile = [&] {
    return box.output(
        "cd p; touch -d yesterday *.cu; " + build +
        " -arch=sm_35 -c warp_sum.cu -o a.o; cudaenv inspect a.o\n"
        "ccache --print-stats | awk '/_cache_hit/ { n += $2 } END { print \"hits\", n }'");
  };
  CHECK_THAT(compile(), has(k_runs) && has("hits 0"));
  CHECK_THAT(compile(), has(k_runs) && has("hits 1"));
  box.set_machine(R"("driver": "550.54.15", "gpus": ["H100"])");
  CHECK_THAT(compile(), has("runs the sm_90 machine code") && has("hits 1"));
}

}  // namespace
}  // namespace cudaenv::test
