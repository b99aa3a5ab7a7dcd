#include "cudaenv/compat/rules.hpp"
#include "cudaenv/store/compilers.hpp"
#include "real/real.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {

TEST_CASE("the matrix agrees with the toolkits' own headers and nvcc", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  const Matrix& matrix = built_in_matrix();
  for (const std::string series : {"12.0", "12.4", "12.9", "13.2"}) {
    INFO("CUDA " << series);
    box.output("cudaenv install --profile minimal " + series);
    const CompilerLimits declared = read_compiler_limits(box.toolkit(series + "-conda"));
    CHECK(declared.gcc.str() == matrix.limits_of(Version(series)).gcc.str());
    CHECK(declared.clang.str() == matrix.limits_of(Version(series)).clang.str());
    Strings targets;
    std::ranges::transform(matrix.targets_of(Version(series)), std::back_inserter(targets),
                           target_number);
    CHECK(lines_of(box.output(fmt::format(
              "cudaenv exec --cuda {} nvcc --list-gpu-arch | cut -d_ -f2 | sort -n", series))) ==
          targets);
  }
}

TEST_CASE("a real gcc that is too new is bypassed", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  copy_project(box, "p");
  box.output(
      "cudaenv install 12.4 --profile minimal\n"
      "micromamba create -qy -r ~/mamba -p ~/gcc -c conda-forge --override-channels gxx=15 >&2");
  box.variables()["PATH"] = (box.home() / "gcc/bin").string() + ":" + box.variables()["PATH"];
  check_ending(box, "CUDAENV_HOST_COMPILER=off .cudaenv/shims/nvcc p/versions.cu", 1,
               {"unsupported GNU version"});
  CHECK(box.output(".cudaenv/shims/nvcc p/versions.cu; ./a.out") == "12040 12040");
  CHECK(box.output("eval \"$(cudaenv env)\"; nvcc p/versions.cu; cmake -S p -B build -G Ninja >&2; "
                   "ninja -C build >&2; build/versions") == "12040 12040");
}

TEST_CASE("the real cuda-compat installs and is selected like a library", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  box.set_machine(R"("driver": "535.54.03", "gpus": [{"name": "Tesla T4"}])");
  box.output(
      "cudaenv install 13.2 cuda-compat 13.2 --profile minimal; cudaenv local 13.2 cuda-compat "
      "13.2");
  CHECK_THAT(box.output("cudaenv check"), has("driver 595.45.04 runs CUDA 13.2"));
  CHECK(is_file(Path(box.output("cudaenv prefix cuda-compat")) / "lib64/libcuda.so.1"));
}

}  // namespace cudaenv::test
