#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr const char* k_hooked = "eval \"$(cudaenv init bash)\"\n";
constexpr const char* k_packages = "venv/lib/python3.11/site-packages";

/// A healthy set-up with two toolkits and a cuDNN, and an empty venv.
void set_up(Sandbox& box) {
  box.install({"12.1.1", "11.8.0"});
  box.install_cudnn("9.1.0", {"12"});
  box.output("cudaenv global 12.1 cudnn 9");
  box.set_machine(R"("driver": "550.54.15", "gpus": [{"name": "GeForce RTX 3090"}])");
  make_directories(box.home() / k_packages);
  write_program(box.home() / "venv/bin/python", "");
  write(box.home() / "venv/pyvenv.cfg", "");
  box.variables()["VIRTUAL_ENV"] = box.home() / "venv";
  box.variables()["SITE"] = box.home() / k_packages;
  box.variables()["OLD"] = box.toolkit("11.8.0");
  // `put FILE [TEXT]` makes a file and its folders.
  write_program(box.bin() / "put", R"sh(mkdir -p "$(dirname "$1")"; echo "${2-}" > "$1")sh");
}

std::string script_of(const std::string& fault) {
  return fault.starts_with('!') ? fault.substr(1) : k_hooked + fault;
}

}  // namespace

TEST_CASE("a healthy set-up has no fault") {
  Sandbox box;
  set_up(box);
  const std::string json =
      box.output(std::string(k_hooked) +
                 "put build/CMakeCache.txt CMAKE_CUDA_COMPILER:FILEPATH=$CUDACXX\n"
                 "put out/CMakeCache.txt CMAKE_CUDA_COMPILER:FILEPATH=$(cudaenv run printenv "
                 "CUDACXX); cudaenv doctor --json");
  CHECK(json_at(json, "/verdict") == "ok");
  CHECK_THAT(json, has("libcudart.so.12 loads from " + box.toolkit("12.1.1").string()) &&
                       has("libcudnn.so.9 loads from"));
  CHECK(box.attempt("cudaenv exec cudaenv doctor").status == 0);
}

TEST_CASE("doctor finds each planted fault") {
  // A fault that starts with ! is planted in a shell without the integration.
  const std::vector<std::array<std::string, 3>> cases{
      {"!true", "shell-no-integration", "cudaenv setup"},
      {"!PATH=~/.cudaenv/shims:$PATH", "shell-shims-only", "cudaenv setup"},
      {"PATH=$OLD/bin:$PATH", "path-other-nvcc", "cudaenv use 12.1.1"},
      {"CUDA_HOME=$OLD", "variable-disagrees", "names CUDA 11.8 in"},
      {"CUDA_HOME=$CUDA_HOME:", "variable-malformed", "not a list"},
      {"CUDNN_ROOT=/gone", "variable-malformed", "does not exist"},
      {"LD_LIBRARY_PATH+=:", "loader-empty-entry", "empty entry"},
      {"LD_LIBRARY_PATH+=:$OLD/lib64/stubs", "loader-stubs", "error 34"},
      {"put compat/libcuda.so.530.30; ln -s libcuda.so.530.30 compat/libcuda.so.1; "
       "LD_LIBRARY_PATH+=:~/compat",
       "loader-wrong-compat", "error 803"},
      {"put compat/libcuda.so.1; LD_LIBRARY_PATH+=:~/compat", "loader-wrong-compat", "error 804"},
      {R"(put m '{"schema": 1, "os": "wsl"}'; export CUDAENV_MACHINE=m; put l/libcuda.so.1; LD_LIBRARY_PATH+=:~/l)",
       "loader-wsl-driver", "Windows"},
      {"put first/libcudart.so.12; LD_LIBRARY_PATH=~/first:$LD_LIBRARY_PATH",
       "loader-other-library", "/first, not from CUDA 12.1.1"},
      {"put stray/libcudnn_ops.so.9; LD_LIBRARY_PATH+=:~/stray", "loader-mixed-cudnn",
       "stray/libcudnn_ops.so.9"},
      {"put $SITE/nvidia/cudnn/lib/libcudnn.so.9; mkdir "
       "$SITE/nvidia_cudnn_cu12-9.5.1.17.dist-info; "
       "LD_LIBRARY_PATH=$CUDNN_HOME/lib",
       "python-shadowed-wheel", "library-path on"},
      {"put $SITE/torch-1.13.1.dist-info/RECORD; put $SITE/torch/version.py \"cuda = '11.7'\"",
       "python-torch-major", "cudaenv install 11.7 && cudaenv use 11.7"},
      {"put $SITE/tensorflow-2.15.0.dist-info/RECORD; mkdir -p $CUDA_HOME/nvvm/libdevice",
       "python-libdevice", "XLA_FLAGS=--xla_gpu_cuda_data_dir=/"},
      {"put out/CMakeCache.txt CMAKE_CUDA_COMPILER:FILEPATH=$OLD/bin/nvcc", "build-cmake-cache",
       "out/CMakeCache.txt"},
      {"put Makefile.config 'CUDA_DIR := /usr/local/cuda-8.0'", "build-caffe-config", "cuda-8.0"},
      {"put .theanorc 'root = /usr/local/cuda-7.5'", "build-theano-config", "cuda-7.5"},
      {"put .cuda-version 12.6", "selection-unusable", "cudaenv install"},
      {"put .cuda-version ../x", "settings-faulty", ".cuda-version:1"},
      {R"(put m '{"schema": 1, "glibc": "2.39", "processor": "aarch64"}'; export CUDAENV_MACHINE=m)",
       "glibc-clash", "math-vector"},
      {R"(put m '{"schema": 1, "driver": "550.54", "driver_library": "570.86", "trouble": "mismatch"}'; export CUDAENV_MACHINE=m)",
       "driver-mismatch", "reboot"},
      {"cp -aL $OLD gone; rm -r gone/.cudaenv; cudaenv link gone; rm -r gone", "install-dangling",
       "cudaenv uninstall 11.8.0-linked"},
      {"rm $CUDA_HOME/nvvm/bin/cicc", "install-damaged", "nvvm/bin/cicc is missing"}};
  Sandbox box;
  set_up(box);
  for (const auto& [fault, code, text] : cases) {
    CAPTURE(fault);
    const Outcome outcome = box.attempt(script_of(fault) + "\ncommand cudaenv doctor --json");
    CHECK(outcome.status == 1);
    CHECK(contains(json_column(outcome.output, "/findings", "code"), code));
    CHECK_THAT(outcome.output, has(text));
    box.output("rm -rf $SITE/* out Makefile.config .theanorc .cuda-version compat");
  }
}

TEST_CASE("use warns where the toolkit hides a newer library of a wheel") {
  Sandbox box;
  set_up(box);
  box.output(
      "cd $(cudaenv prefix)/lib64; put libnvJitLink.so.12.1.105; ln -s libnvJitLink.so.12.1.105 "
      "libnvJitLink.so.12\n"
      "put $SITE/nvidia/nvjitlink/lib/libnvJitLink.so.12; mkdir "
      "$SITE/nvidia_nvjitlink_cu12-12.4.127.dist-info");
  const std::string use = std::string(k_hooked) + "cudaenv use 12.1";
  box.pin("", "library-path on");
  check_ending(
      box, use, 0,
      {"libnvJitLink.so.12.1.105", "nvidia/nvjitlink/lib/libnvJitLink.so.12", "library-path on"});
  SECTION("not by default") { box.pin("", ""); }
  SECTION("not with library-path off") { box.pin("", "library-path off"); }
  SECTION("not for the same version") {
    box.output("cd $SITE; mv *.dist-info nvidia_nvjitlink_cu12-12.1.105.dist-info");
  }
  CHECK_THAT(box.run(use).errors, !has("warning"));
}

TEST_CASE("verify finds a changed file and reports what the program says") {
  const Sandbox box;
  Components components = toolkit_components("12.4.1");
  // This nvcc's product is a script that behaves as the test tells it to.
  components["cuda_nvcc"] = {program("bin/nvcc", R"(for last; do :; done; echo '#!/bin/sh
echo "$SAYS"; exit $ENDS' > "$last"; chmod +x "$last"; echo "$@" >> ~/calls)")};
  publish_toolkit(box.mirror(), "12.4.1", components);
  box.set_machine(R"("gpus": [{"name": "A100"}])");
  box.output("cudaenv install 12.4 --profile minimal; cudaenv install 12.4 --with curand");
  const auto statuses = [&](const std::string& first) {
    return json_column(box.run(first + " cudaenv verify --json").output, "/steps", "status");
  };
  CHECK(statuses("SAYS=fine ENDS=0") == Strings{"passed", "passed", "passed", "passed"});
  CHECK_THAT(read(box.home() / "calls"), has("code=sm_80"));
  CHECK(statuses("SAYS=none ENDS=77").back() == "skipped");
  check_ending(box, "SAYS=none ENDS=77 cudaenv verify", 0, {});
  check_ending(box, "SAYS=wrong ENDS=1 cudaenv verify", 1, {"cudaenv doctor"});
  write(box.toolkit("12.4.1") / "lib/libcudart.so.12", "12.4.X");
  CHECK_THAT(box.run("ENDS=0 cudaenv verify", 1).output,
             has("libcudart.so.12 has changed") && has("--force"));
}

TEST_CASE("samples come from the nearest tag and are built and run") {
  Sandbox box;
  box.install({"12.6.3", "13.1.0"});
  const Entries samples = under("top", {{"Common/helper.h", ""},
                                        {"Samples/1_Utilities/deviceQuery/deviceQuery.cpp", ""},
                                        {"Samples/0_Introduction/vectorAdd/vectorAdd.cu", ""}});
  for (const char* tag : {"v12.5", "v13.0"}) {
    write(box.mirror() / fmt::format("NVIDIA/cuda-samples/archive/refs/tags/{}.tar.gz", tag),
          pack(samples, "gnutar", "gzip"));
  }
  write_program(
      box.toolkit("12.6.3") / "bin/nvcc",
      R"(while [ $1 != -o ]; do shift; done; printf '#!/bin/sh\necho PASS "$@"' > $2; chmod +x $2)");
  CHECK(json_column(box.output("cudaenv samples --json"), "/samples", "name") ==
        Strings{"deviceQuery", "vectorAdd"});
  CHECK(box.output("cudaenv samples run devicequery -- --x") == "PASS --x");
  CHECK(box.server().take_requests("cuda-samples").size() == 1);
  CHECK(box.output(
            "cudaenv samples copy mine vectorAdd; cudaenv samples build vectorAdd --dir mine") ==
        box.home() / "mine/Samples/0_Introduction/vectorAdd/vectorAdd");
  CHECK(is_file(box.home() / "mine/Common/helper.h"));
  check_ending(box, "cudaenv samples copy mine", 1, {"not empty"});
  check_ending(box, "CUDAENV_VERSION=13 cudaenv samples run bandwidthTest", 1,
               {"dropped bandwidthTest", "12.9", "cudaenv verify"});
  write(box.toolkit("12.6.3") / "samples/1_Utilities/own/own.cu", "");
  CHECK(box.output("cudaenv samples list") == "own  1_Utilities");
}

TEST_CASE("each runs every possible pair and keeps the output") {
  const Sandbox box;
  box.install({"12.4.1", "13.0.2"});
  box.install_cudnn("8.9.7", {"12"});
  box.install_cudnn("9.12.0", {"12", "13"});
  const std::string pairs = "cudaenv each --cuda 12.4,13.0 --cudnn 8.9,9.12 ";
  const std::string json = box.output(
      pairs +
      "--json --repeat 3 -- sh -c 'nvcc $CUDAENV_PAIR; cat $CUDNN_HOME/lib/libcudnn.so >&2'");
  CHECK(json_column(json, "/runs", "exit") == Strings{"0", "0", "null", "0"});
  CHECK_THAT(json_at(json, "/runs/2/skipped"), has("not for CUDA 13.0"));
  CHECK(read(box.home() / "cudaenv-each/cuda-13.0_cudnn-9.12.3.log") ==
        "nvcc 13.0.2 cuda-13.0_cudnn-9.12\n9.12.0 for 13");
  const Outcome failing = box.attempt(pairs + "-- sh -c 'test $CUDAENV_VERSION = 12.4 || exit 7'");
  CHECK(failing.status == 1);
  CHECK_THAT(failing.output, has("13.0  9.12   7"));
  CHECK(box.attempt("cudaenv each --cuda 12.4,12.6 true").status == 1);
  check_ending(box, "cudaenv each true", 2, {"--cuda"});
}

TEST_CASE("samples are found by their sources, and not those for Direct3D") {
  const Sandbox box;
  box.install({"12.4.1"});
  for (const char* file :
       {"5_Domain/FDTD3d/src/a.cpp", "7_libNVVM/ptxgen/ptxgen.c", "5_Domain/simpleD3D11/a.cu"}) {
    write(box.toolkit("12.4.1") / "samples" / file, "");
  }
  CHECK(json_column(box.output("cudaenv samples --json"), "/samples", "name") ==
        Strings{"FDTD3d", "ptxgen"});
}

TEST_CASE("a bad setting hides none of doctor's other findings") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.output("rm .cudaenv/versions/cuda/12.4.1/include/cuda.h");
  const std::string setting =
      GENERATE("CUDAENV_SOURCE=pip", "CUDAENV_MIRROR=ftp://x", "CUDAENV_MACHINE=/none",
               "echo colour on > .cudaenv/config;", "echo 12..4 > .cuda-version;");
  const std::string report = box.run(setting + " cudaenv doctor --json", 1).output;
  CAPTURE(setting, report);
  CHECK(contains(json_column(report, "/findings", "code"), "settings-faulty"));
  CHECK_THAT(report, has("cuda.h"));
}

TEST_CASE("doctor notices activate scripts after the root has moved, and says what to do") {
  Sandbox box;
  box.install({"12.4.1"});
  box.output("ln -s .cudaenv alias");
  CHECK_THAT(box.run("CUDAENV_ROOT=~/alias cudaenv doctor", 1).output, !has("activate scripts"));
  box.output("mv .cudaenv moved");
  box.variables()["CUDAENV_ROOT"] = box.home() / "moved";
  CHECK_THAT(box.run("cudaenv doctor", 1).output, has("activate scripts of CUDA 12.4.1") &&
                                                      has("cudaenv rehash") &&
                                                      has("run `cudaenv doctor` again"));
  CHECK_THAT(box.run("cudaenv rehash; cudaenv doctor", 1).output, !has("activate scripts"));
}

}  // namespace cudaenv::test
