#include "real/real.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

void check_project_builds(const Sandbox& box, const std::string& series,
                          const std::string& number) {
  INFO("CUDA " << series);
  const std::string enter = "cd " + series + "\n";
  const std::string expected = number + " " + number;
  const std::string prefix = box.output(enter + "cudaenv prefix");
  CHECK(box.output(enter + "PATH=~/.cudaenv/shims:$PATH; nvcc versions.cu && ./a.out") == expected);
  const Outcome shimmed = box.attempt(enter + "~/.cudaenv/shims/nvcc -v x");
  const Outcome direct = box.attempt(enter + "cudaenv exec -- $(cudaenv which nvcc) -v x");
  CHECK(shimmed.errors == direct.errors);
  CHECK(shimmed.status == direct.status);
  CHECK(box.output("eval \"$(cudaenv init bash)\"\n" + enter +
                   "CXX=~/decoy/c++ cmake -S . -B build -G Ninja >&2 && ninja -C build >&2 && "
                   "build/versions\n"
                   "nvcc -cudart shared versions.cu -lcuda && ./a.out") ==
        expected + "\n" + expected);
  CHECK_THAT(read(box.home() / series / "build/CMakeCache.txt"),
             has("CMAKE_CUDA_COMPILER:FILEPATH=" + prefix + "/bin/nvcc") &&
                 has("CUDA_CUDART:FILEPATH=" + prefix + "/lib"));
}

void check_two_projects(const Sandbox& box) {
  write_program(box.home() / "decoy/c++", "exec g++ \"$@\"");
  write_program(box.home() / "decoy/nvcc", "exit 1");
  for (const std::string series : {"12.4", "13.2"}) {
    copy_project(box, series);
    box.pin(series, series + "\nprofile minimal\n");
    box.output("cd " + series + " && cudaenv install");
  }
  check_project_builds(box, "12.4", "12040");
  check_project_builds(box, "13.2", "13020");
}

}  // namespace

TEST_CASE("two toolkits from conda build their projects by nvcc and CMake past a decoy", "[real]") {
  Sandbox box;
  if (use_conda(box)) {
    check_two_projects(box);
    CHECK(json_column(box.output("cudaenv list --json"), "/installed", "name") ==
          Strings{"13.2-conda", "12.4-conda"});
  }
}

TEST_CASE("two toolkits in NVIDIA's layout build their projects by nvcc and CMake past a decoy",
          "[real]") {
  Sandbox box;
  if (use_conda(box)) {
    use_repacked_mirror(box, {"12.4.1", "13.2.0"});
    check_two_projects(box);
    CHECK(json_column(box.output("cudaenv list --json"), "/installed", "name") ==
          Strings{"13.2.0", "12.4.1"});
  }
}

TEST_CASE("two shells at once hold two cuDNNs", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  copy_project(box, "p");
  box.output("cudaenv install 12.4 cudnn 8.9.7 --profile minimal && cudaenv install cudnn 9.10.2");
  // Neither builds until both have switched.
  write(box.home() / "session", R"sh(set -e
eval "$(cudaenv init "$1")"
cudaenv use cudnn "$2"
touch "ready-$2"
timeout 60 sh -c 'until [ -e ready-8.9 -a -e ready-9.10 ]; do sleep 0.1; done'
gcc p/cudnn_version.c -I"$CUDA_HOME/include" -lcudnn -o "program-$2"
"./program-$2" > "result-$2"
)sh");
  CHECK(box.output(
            "bash session bash 8.9 & zsh session zsh 9.10; wait $!; cat result-8.9 result-9.10") ==
        "8907 8907\n91002 91002");
}

TEST_CASE("conda adds only the components that are missing", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  box.output("cudaenv install 12.4 --profile minimal");
  CHECK(json_column(box.output("cudaenv install 12.4 --with nvrtc --json"), "/installs/0/archives",
                    "component") == Strings{"cuda-nvrtc", "cuda-nvrtc-dev"});
  CHECK(is_file(box.toolkit("12.4-conda") / "lib64/libnvrtc.so"));
  CHECK(is_file(box.toolkit("12.4-conda") / "licenses/cuda-nvrtc/LICENSE"));
  CHECK(box.output("find .cudaenv/versions -xtype l").empty());
  check_ending(box, "cudaenv install 12.6.1", 1, {"ask for 12.6"});
}

TEST_CASE("before CUDA 12 conda is runtime only and says so", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  check_ending(box, "cudaenv run --cuda 10.2 --dry-run -- make", 0, {"10.2-conda has no nvcc"});
  check_ending(box, "CUDAENV_MACHINE='Driver Version: 440.82' cudaenv run -- make", 1,
               {"no compiler for CUDA that this machine's driver and GPUs can run"});
  check_ending(box, "cudaenv install 10.2", 0, {"runtime only"});
  CHECK_THAT(box.output("cudaenv list"), has("runtime only"));
  check_ending(box, ".cudaenv/shims/nvcc --version", 127, {"runtime only"});
  CHECK(is_file(box.toolkit("10.2-conda") / "lib64/libcudart.so.10.2"));
}

}  // namespace cudaenv::test
