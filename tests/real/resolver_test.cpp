#include "real/real.hpp"
#include "support/agreement.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

TEST_CASE("with --source conda every command names conda's toolkit, beside NVIDIA's", "[real]") {
  Sandbox box;
  box.install({"12.4.1"});
  if (!use_conda(box)) {
    return;
  }
  box.variables().erase("CUDAENV_SOURCE");
  box.pin("p", "12.4");
  write(box.home() / "p/a.cu", "#include <nvrtc.h>");
  CHECK(box.output("cd p; cudaenv run -n --json --source conda true | jq "
                   "'[.installs[].archives[].size] | add < 2e8'") == "true");
  box.pin("p", "12.4\nprofile minimal\nwith nvrtc");
  box.pin("p/sub", "12.4.1");
  CHECK(box.output("cd p; cudaenv run --source conda sh -c 'cd sub; cudaenv exec nvcc'") ==
        "nvcc 12.4.1");
  check_agreement(box, "--source conda", {"cuda 12.4-conda"}, "release 12.4");
}

TEST_CASE("the gcc is in every plan, and a mirror serves a machine with no compiler", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  box.pin("p", "12.4\nprofile minimal");
  write(box.home() / "p/a.cu", "__global__ void kernel() {}\n");
  hide_compilers(box);
  const std::string gcc = box.output("cd p; cudaenv install -n --json | jq -r '.installs[1].name'");
  CHECK_THAT(gcc, has("-conda"));
  CHECK_THAT(box.output("cd p; cudaenv mirror ~/copy 2>&1"), has("gcc " + gcc));
  // The proxy that does not answer stands for having no network.
  box.output(
      "export CUDAENV_ROOT=~/offline CUDAENV_MIRROR=file://$HOME/copy "
      "https_proxy=http://127.0.0.1:1\n"
      "unset CONDA_PKGS_DIRS; cd p; cudaenv run nvcc -c a.cu; test -s a.o; rm a.o");
  check_agreement(box, "", {"cuda 12.4-conda", "gcc " + gcc}, "release 12.4");
}

TEST_CASE("install --for takes no toolkit that lacks nvcc", "[real]") {
  Sandbox box;
  if (use_conda(box)) {
    check_ending(box, "cudaenv install -n --for torch==2.0.1+cu118", 3,
                 {"no such toolkit with a compiler"});
  }
}

}  // namespace
}  // namespace cudaenv::test
