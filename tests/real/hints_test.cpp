#include "real/real.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

struct Failure {
  std::string code;
  std::string source;   ///< Of a.cu and a.cpp.
  std::string command;  ///< In sh. `$OLD` and `$NEW` are the folders of two toolkits.
  /// For a hint that has no command: its words, and the command that follows them.
  std::string words{};
  std::string mended{};
};

/// The first command that a hint quotes.
std::string command_in(const std::string& hint) {
  const Strings pieces = split(hint, '`');
  return pieces.size() > 1 ? pieces[1] : "false";
}

/// `selected` is the toolkit under which it fails; without one, nvcc is not on PATH.
void provoke_and_cure(const Sandbox& box, const std::string& selected, const Failure& failure) {
  INFO(failure.code << ": " << failure.command);
  box.output("rm -rf p .cudaenv/version; mkdir -p p/.git" +
             (selected.empty() ? "" : "; cudaenv global " + selected));
  for (const char* name : {"p/a.cu", "p/a.cpp"}) {
    write(box.home() / name, failure.source + "\nint main() {}\n");
  }
  write(box.home() / "p/CMakeLists.txt", "cmake_minimum_required(VERSION 3.24)\nproject(a CUDA)\n");
  write(box.home() / "p/build.sh", failure.command);
  const std::string start =
      R"sh(export OLD=$(cudaenv prefix 12.4) NEW=$(cudaenv prefix 13.2); cd p; )sh";
  const std::string plain = selected.empty() ? "sh build.sh" : "cudaenv exec sh build.sh";
  REQUIRE(box.attempt(start + plain + " > ../log 2>&1").status != 0);
  INFO(read(box.home() / "log"));
  const std::string finding =
      json_at(box.attempt("cudaenv explain log --json").output, "/findings/0");
  CHECK(json_at(finding, "/code") == failure.code);
  const std::string hint = json_at(finding, "/hint");
  CHECK_THAT(hint, has(failure.words));
  std::string cure = replace_all(command_in(hint), "COMMAND", "sh build.sh");
  if (!failure.mended.empty()) {
    write(box.home() / "p/build.sh", failure.mended);
    cure = plain;
  } else if (!cure.starts_with("cudaenv run")) {
    cure += " && " + plain;
  }
  // `use` is for one shell.
  const Outcome outcome = box.attempt(start + replace_all(cure, "cudaenv use", "cudaenv global"));
  INFO(cure << "\n" << outcome.errors);
  CHECK(outcome.status == 0);
}

bool install_two_toolkits(Sandbox& box) {
  if (!use_conda(box)) {
    return false;
  }
  box.set_machine(R"("driver": "580.65.06", "gpus": ["RTX 4090"])");
  box.output("cudaenv install 12.4 --profile minimal; cudaenv install 13.2 --profile minimal");
  return true;
}

TEST_CASE("the hint for a missing toolkit or part cures it", "[real]") {
  Sandbox box;
  if (!install_two_toolkits(box)) {
    return;
  }
  const std::string by_python =
      R"(/usr/bin/python3 -c 'import os, subprocess; subprocess.run([os.environ["CUDA_HOME"] + "/bin/nvcc", "-V"])')";
  for (const Failure& each : std::vector<Failure>{
           {"nvcc-not-found", "", "nvcc -c a.cu"},
           {"nvcc-path-wrong", "", "export CUDA_HOME=${CUDA_HOME-/opt/gone}; " + by_python},
           {"cuda-home-is-a-list", "", "export CUDA_HOME=${CUDA_HOME-:$OLD}; " + by_python},
           {"cmake-no-toolkit", "",
            "cmake -B BUILD -DCMAKE_CUDA_COMPILER=/opt/gone/nvcc -DCMAKE_CUDA_ARCHITECTURES=89"},
           {"meson-no-toolkit", "",
            "echo \"project('a', 'cuda')\" > meson.build; meson setup BUILD"},
           {"header-missing", "#include <cuda_runtime.h>", "g++ -c a.cpp"},
           {"link-driver-missing", "", "g++ a.cpp -lcuda"},
           {"library-not-found", "",
            "[ -f a.out ] || g++ a.cpp -Wl,--no-as-needed -L$OLD/lib64 -lcudart; ./a.out"}}) {
    provoke_and_cure(box, "", each);
  }
  for (const Failure& each : std::vector<Failure>{
           {"program-missing", "", "cuobjdump --version"},
           {"link-library-missing", "", "nvcc a.cu -lnvrtc"},
           {"link-flag-missing", "#include <cuda_runtime.h>\nint x = cudaFree(0);",
            "g++ -I$OLD/include a.cpp", "-lcudart",
            "g++ -I$OLD/include a.cpp -L$OLD/lib64 -lcudart"},
           {"driver-stub", "#include <cstdio>\nint x = puts(cudaGetErrorString(cudaFree(0)));",
            "nvcc a.cu; ln -s $OLD/lib64/stubs/libcuda.so libcuda.so.1; ! LD_LIBRARY_PATH=. "
            "./a.out | grep stub",
            "off LD_LIBRARY_PATH", "./a.out > said && ! grep stub said"}}) {
    provoke_and_cure(box, "12.4", each);
  }
}

TEST_CASE("the hint for a refused source or target cures it", "[real]") {
  Sandbox box;
  if (!install_two_toolkits(box)) {
    return;
  }
  box.output("cudaenv install gcc 14");
  const auto kernel = [](const char* body) {
    return fmt::format("__global__ void k(int* p) {{ {}; }}", body);
  };
  for (const Failure& each : std::vector<Failure>{
           {"standard-header-missing", kernel("*p = FLT_MAX"), "nvcc -c a.cu"},
           {"thrust-include-missing", "#include <thrust/pair.h>\nauto policy = thrust::device;",
            "nvcc -c a.cu"},
           {"target-unsupported", "", "nvcc -c -arch=sm_35 a.cu"},
           {"target-too-low", kernel("*p = __dp4a(1, 2, 3)"), "nvcc -c a.cu"},
           {"warp-functions-removed", kernel("*p = __shfl_down(1, 2)"), "nvcc -c -arch=sm_80 a.cu"},
           {"atomic-add-defined-twice",
            "__device__ double atomicAdd(double* p, double v) { return v; }",
            "nvcc -c -arch=sm_80 a.cu", "delete it", "sed -i 1d a.cu; nvcc -c -arch=sm_80 a.cu"},
           {"ptxas-newer-than-nvcc", "",
            "[ -d old ] || { cp -al $OLD old; rm old/bin/ptxas; PATH=$PWD/old/bin:$NEW/bin:$PATH; "
            "}; nvcc -c a.cu"},
           {"gcc-too-new", "", "nvcc -c -ccbin $(cudaenv prefix gcc 14)/bin/g++ a.cu"},
           {"nvcc-option-unknown", "", "nvcc -c -fPIC a.cu", "-Xcompiler",
            "nvcc -c -Xcompiler -fPIC a.cu"},
           {"standard-unknown", "", "nvcc -c -std=c++23 a.cu", "-std=c++20",
            "nvcc -c -std=c++20 a.cu"},
           {"casts-removed", kernel("*p = float_as_int(1)"), "nvcc -c a.cu", "two underscores",
            "sed -i s/float_as/__float_as/ a.cu; nvcc -c a.cu"},
           {"compiled-without-nvcc", kernel(""), "g++ -c a.cpp", "nvcc -x cu",
            "nvcc -x cu -c a.cpp"},
           {"device-link-missing", "__device__ int f();\n" + kernel("*p = f()"),
            "echo '__device__ int f() { return 1; }' > b.cu; nvcc a.cu b.cu", "-rdc=true",
            "nvcc -rdc=true a.cu b.cu"},
           {"ptx-too-new", "", "$NEW/bin/nvcc -ptx a.cu; ptxas -arch=sm_75 a.ptx",
            "an old ptxas is first on PATH", "$NEW/bin/ptxas -arch=sm_75 a.ptx"}}) {
    provoke_and_cure(box, "12.4", each);
  }
  for (const Failure& each : std::vector<Failure>{
           {"api-removed-in-13", "cudaDeviceProp p; int rate = p.clockRate;", "nvcc -c a.cu"},
           {"thrust-too-new", "#include <cub/thread/thread_operators.cuh>\ncub::Sum sum;",
            "nvcc -c a.cu"},
           {"standard-too-old", "#include <thrust/pair.h>", "nvcc -std=c++14 -c a.cu"}}) {
    provoke_and_cure(box, "13.2", each);
  }
}

}  // namespace
}  // namespace cudaenv::test
