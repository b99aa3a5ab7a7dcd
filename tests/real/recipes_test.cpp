// The manual's recipes for other tools, with those tools and a real toolkit.

#include "real/real.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// Defines `recipe FILE`, which saves the guide's block that starts with a comment of that name.
std::string recipes_of(const std::string& guide) {
  return fmt::format(
      R"sh(recipe() {{ sed -n "/^# $1\$/,/^\`/p" '{}' | sed '$d' > "$1"; test -s "$1"; }}
  )sh",
      (source_directory() / "docs/guides" / guide).string());
}

bool prepare(Sandbox& box) {
  if (!use_conda(box)) {
    return false;
  }
  box.variables()["TOOLS"] = test_cache() / "tools";
  box.output(
      R"sh(test -x "$TOOLS/bin/uv" || micromamba create -qy -p "$TOOLS" -c conda-forge --override-channels mise uv
    ln -s "$TOOLS"/bin/{mise,uv} ../bin)sh");
  copy_project(box, "project");
  box.pin("project", "12.4\nprofile minimal\n");
  return true;
}

TEST_CASE("mise gives its commands the project's toolkit", "[real]") {
  Sandbox box;
  if (prepare(box)) {
    CHECK_THAT(box.output(recipes_of("tools.md") + R"sh(cd project; cudaenv install
      export MISE_OFFLINE=1; recipe mise.toml; recipe cuda.sh; mise trust
      mise exec -- sh -c 'nvcc --version; echo $LD_LIBRARY_PATH $PATH')sh"),
               has("release 12.4") && has("12.4-conda/lib64") && !has("/project"));
  }
}

TEST_CASE("uv builds a package with the project's toolkit", "[real]") {
  Sandbox box;
  if (!prepare(box)) {
    return;
  }
  write(box.home() / "project/backend.py", R"py(import subprocess, zipfile
def build_editable(folder, *_, **__):
    subprocess.run("nvcc -c versions.cu && nvcc --version >> builds", shell=True, check=True)
    with zipfile.ZipFile(folder + "/k-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("k-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: k\nVersion: 1\n")
        wheel.writestr("k-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("k-1.dist-info/RECORD", "")
    return "k-1-py3-none-any.whl"
)py");
  const std::string builds =
      box.output(recipes_of("tools.md") + R"sh(cd project; recipe pyproject.toml
    printf '%s\n' '[project]' 'name = "k"' 'version = "1"' '[build-system]' 'requires = []' \
      'build-backend = "backend"' 'backend-path = ["."]' >> pyproject.toml
    export UV_OFFLINE=1 UV_PYTHON=/usr/bin/python3
    cudaenv run -- uv sync; cudaenv run -- uv sync
    cudaenv upgrade 13.2; cudaenv run -- uv sync; cat builds)sh");
  CHECK(count_of(builds, "release 12.4") == 1);
  CHECK(count_of(builds, "release 13.2") == 1);
}

// Each instruction is played in the home folder, which stands for the image.
TEST_CASE("the manual's Dockerfile leaves a program that runs with only its own libraries",
          "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  copy_project(box, "project");
  box.pin("project", "12.4\nprofile minimal\n");
  const std::string printed =
      box.output(recipes_of("ci.md") + R"sh(cd project; cudaenv lock; recipe Dockerfile
    sed -nE '/apt-get|tar -C/d; s,([ =])/(opt|app),\1$HOME/\2,g; s/^RUN //p; s/^ENV /export /p' Dockerfile > steps
    . ./steps; rm -r ~/opt; ls ~/app/lib; ldd ~/app/main)sh");
  CHECK(printed.starts_with("libcudart.so.12\n\t"));
  CHECK_THAT(printed, has("/app/lib/libcudart.so.12") && !has("not found"));
}

TEST_CASE("clangd finds the selected toolkit with nothing of cudaenv's in its environment",
          "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  box.pin(".", "12.4\nprofile minimal\nwith curand\n");
  const std::string header = "#include <cuda_runtime.h>\nstatic_assert(CUDART_VERSION == 12040);\n";
  write(box.home() / "host.cpp", header);
  write(box.home() / "kernel.cu", header +
                                      "__global__ void twice(float* x) { x[threadIdx.x] *= 2; "
                                      "}\nvoid go() { twice<<<1, 1>>>(nullptr); }\n");
  write(box.home() / "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.21)\nproject(k CUDA)\nadd_library(k kernel.cu)\n");
  const std::string check =
      "for file in host.cpp kernel.cu; do clangd-22 --check=$file --tweaks= || exit; done";
  CHECK(box.attempt("cudaenv install; " + check).status != 0);
  check_ending(box, "cudaenv env --format clangd > .clangd; " + check, 0, {"0 errors"});
  check_ending(box, "cudaenv exec cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON && " + check, 0,
               {"compile_commands.json"});
}

}  // namespace
}  // namespace cudaenv::test
