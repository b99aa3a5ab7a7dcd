#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr const char* k_mixed = " --driver 390 --gpu 'GTX 650' 'GTX 460' 'GTX 580' 'GTX 580'";

}  // namespace

TEST_CASE("check judges drivers and GPUs and libraries and compilers and gives its reason") {
  const auto [arguments, verdict, code,
              text] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"10.2 --driver 450.57 --gpu 'GTX 1070'", "ok", "gpu-native", "sm_61"},
      {"13.0 --driver 580 --gpu 'GTX 1070'", "incompatible", "gpu-dropped", "cudaenv install 12.9"},
      {"12.0 --driver 525.60.11", "limited", "driver-below-documented", "525.60.13"},
      {"12.4 --driver 525.60.11", "limited", "driver-minor-compatible", "PTX"},
      {"8.0 --driver 361.93.02", "limited", "driver-below-documented", "367.48"},
      {"8.0 --driver 367.35", "incompatible", "driver-too-old", "367.48"},
      {"7.5 cudnn 4 --driver 352.99 --gpu 'GTX 750 Ti'", "ok", "cudnn-ok", "sm_50"},
      {"12.6 --driver 540.4.0 --gpu 'Orin (nvgpu)'", "ok", "jetpack-ok", "sm_87"},
      {"12.8 --gpu 5090 --for tensorflow==2.19", "limited", "framework-gpu", "no kernels"},
      {"11.4 --driver 470 --for torch==2.14", "limited", "framework-driver",
       "torch 2.7 for CUDA 11.8"},
      {"13.0 --gpu 6.1", "incompatible", "gpu-dropped", "12.9"},
      {std::string("9.0 cudnn 7.0") + k_mixed, "limited", "gpu-subset", "only GTX 650 can be used"},
      {"9.0 --gpu 'GTX 460' 'GTX 650'", "limited", "gpu-subset", "CUDA_VISIBLE_DEVICES=1"},
      {"4.0 --gpu 'Quadro K620'", "limited", "gpu-jit-only", "CUDA 6.0 or later"},
      {"10.1 --driver 550 --gpu 8.0", "limited", "gpu-jit-only", "CUDA 11.0 or later"},
      {"11.0 --driver 550 --gpu 'RTX 3090'", "ok", "gpu-native", "does not support sm_86"},
      {"11.4 --driver 470 --gpu K80", "limited", "gpu-below-default-target", "-arch=sm_37"},
      {"11.4 --driver 535 --gpu K80", "incompatible", "gpu-not-driven", "470"},
      {"6.5 --driver 340 --gpu 1.0", "limited", "gpu-dropped", "6.0"},
      {"11.4 --driver 470 --gpu 'RTX 4090'", "limited", "gpu-newer-than-driver", "11.8"},
      {"13.2 --driver 580 --gpu 'RTX 4090'", "limited", "driver-minor-compatible", "-arch=sm_89"},
      {"12.4 --driver 550 --gpu 'RTX 9090'", "unknown", "gpu-unknown", "--gpu 8.6"},
      {"10.2 cudnn 7.0", "incompatible", "cudnn-no-build", "`cudaenv install 9.0 cudnn 7.0`"},
      {"11.4 cudnn 8.0", "limited", "cudnn-no-build", "11.0 and 11.1"},
      {"11.8 cudnn 9.23", "limited", "cudnn-no-build", "cuDNN 9.10"},
      {"12.9 cudnn 9.12 --gpu V100", "incompatible", "cudnn-gpu-dropped", "cudnn 9.10"},
      {"12.9 cudnn 9.20 --gpu V100", "limited", "cudnn-gpu-dropped", "cudnn 9.10"},
      {"12.8 cudnn 8.9 --gpu 'RTX 5090'", "limited", "cudnn-gpu-newer", "newer cuDNN"},
      {"8.0 cudnn 6 --driver 390 --for tensorflow-gpu==1.4", "ok", "framework-ok",
       "CUDA 8.0 with cuDNN 6.0"},
      {"9.0 cudnn 7.0 --for tensorflow-gpu==1.4", "limited", "framework-mismatch",
       "CUDA 8.0 with cuDNN 6.0"},
      {"11.2 --for tensorflow==2.4", "limited", "framework-mismatch", "CUDA 11.0"},
      {"11.8 cudnn 8.6 --driver 535 --for tensorflow==2.10.1", "ok", "framework-ok", "11.x"},
      {"13.0 --for torch==2.4", "limited", "framework-extensions", "brings its own"},
      {"12.8 --gpu 'GTX 1070' --for torch==2.8+cu128", "limited", "framework-gpu", "no kernels"},
      {"12.4 cudnn 8.9 --for onnxruntime==1.20", "limited", "framework-mismatch", "cuDNN 9"},
      {"12.4 cudnn 9.8 --driver 550 --for jax==0.6.1", "ok", "framework-ok", "jax"},
      {"11.8 --for cupy==14", "limited", "framework-mismatch", "12.0"},
      {"8.0 cudnn 7.2 --for theano", "limited", "framework-mismatch", "theano 1.0"},
      {"10.2 cudnn 7.6 --driver 440 --for caffe", "ok", "framework-ok", "caffe"},
      {"12.4 --for torch==9.9", "unknown", "framework-unknown", "torch 9.9"},
      {"12.9 cuda-compat 12.9 --driver 470 --gpu A100", "limited", "forward-branch-unlisted",
       "470"},
      {"13.0 cuda-compat 13.0 --driver 535 --gpu T4", "ok", "forward-ok", "580"},
      {"12.9 cuda-compat 12.9 --driver 535 --gpu 'RTX 3090'", "incompatible",
       "forward-gpu-not-eligible", "804"},
      {"12.9 cuda-compat 12.9 --driver 580 --gpu A100", "incompatible", "forward-not-newer", "803"},
      {"12.9 --machine new.json", "ok", "glibc-cured", "overlay"},
      {"10.2 --machine new.json", "limited", "gcc-too-new", "cudaenv install gcc 8"},
      {"12.4 --machine new.json", "limited", "clang-too-new", "clang 17"},
  }));
  CAPTURE(arguments);
  const Sandbox box;
  write(box.home() / "new.json",
        R"({"schema": 1, "driver": "580", "gcc": "12.2.0", "clang": "19.1", "glibc": "2.41"})");
  const Outcome outcome =
      box.run("cudaenv check --json " + arguments, verdict == "incompatible" ? 3 : 0);
  CHECK(json_at(outcome.output, "/verdict") == verdict);
  CHECK(contains(json_column(outcome.output, "/findings", "code"), code));
  CHECK_THAT(outcome.output, has(text));
}

TEST_CASE("a GPU's name is taken as people type it or asked about") {
  const Sandbox box;
  const auto [name, capability] =
      GENERATE(table<std::string, std::string>({{"NVIDIA GeForce GTX 1070", "6.1"},
                                                {"rtx2080ti", "7.5"},
                                                {"4090", "8.9"},
                                                {"Quadro K600", "3.0"},
                                                {"K6000", "3.5"},
                                                {"Tesla V100-SXM2-16GB", "7.0"},
                                                {"RTX 6000 Ada", "8.9"},
                                                {"GB200", "10.0"},
                                                {"GK208B [GeForce GT 730]", "3.5"},
                                                {"sm_120", "12.0"},
                                                {"GT 730", ""},
                                                {"RTX 6000", ""}}));
  const std::string command = fmt::format("cudaenv arch {} --json --gpu '{}'",
                                          capability.starts_with('3') ? "10.2" : "12.9", name);
  if (capability.empty()) {
    check_ending(box, command, 2, {"which", "--gpu"});
  } else {
    CHECK(json_at(box.output(command), "/gpus/0/compute_capability") == capability);
  }
}

TEST_CASE("recommend gives the newest set that serves every GPU") {
  const auto [arguments, cuda, cudnn] = GENERATE(table<std::string, std::string, std::string>({
      {k_mixed, "8.0.61", "7.2.1"},
      {std::string("--for tensorflow-gpu==1.4") + k_mixed, "8.0.61", "6.0.21"},
      {"--driver 580 --gpu 'GTX 1070'", "12.9.2", "9.10.2"},
      {"--driver 580 --gpu 'GTX 1070' --for torch==2.8", "12.6.3", "null"},
      {"--driver 550 --gpu 3090 --for tensorflow==2.10", "11.2.2", "8.1.1"},
      {"--driver 390 --gpu 'GTX 580'", "8.0.61", "null"},
      {"--machine old.json new.json", "11.4.4", "8.8.1"},
  }));
  CAPTURE(arguments);
  const Sandbox box;
  write(box.home() / "old.json",
        R"({"schema": 1, "driver": "470.57.02", "gpus": [{"name": "Tesla K80"}]})");
  write(box.home() / "new.json",
        R"({"schema": 1, "driver": "550", "gpus": [{"compute_capability": "8.0"}]})");
  const std::string json = box.output("cudaenv recommend --json " + arguments);
  CHECK(json_at(json, "/cuda") == cuda);
  CHECK(json_at(json, "/cudnn") == cudnn);
  CHECK_THAT(
      box.output("cudaenv recommend " + arguments),
      has("Why not a newer version") && has("cudaenv install " + cuda.substr(0, cuda.rfind('.'))));
  check_ending(box, "cudaenv recommend --driver 580 --gpu K80", 3, {"no toolkit"});
}

TEST_CASE("install --for takes the venv's framework and list --remote shows verdicts") {
  Sandbox box;
  for (const char* version : {"12.1.1", "12.4.1", "12.6.3", "13.0.2"}) {
    box.publish(version);
  }
  box.set_machine(R"("driver": "550.54.15", "gpus": [{"name": "A100"}])");
  const Path packages = box.home() / "venv/lib/python3.11/site-packages";
  write(packages / "torch-2.4.0.dist-info/METADATA", "");
  write(packages / "torch/version.py", "__version__ = '2.4.0'\ncuda: Optional[str] = '12.1'\n");
  box.variables()["VIRTUAL_ENV"] = box.home() / "venv";
  box.output("cudaenv install --for torch");
  CHECK(list_directory(box.root() / "versions/cuda") == Strings{"12.1.1"});
  CHECK(box.output("cudaenv list --remote cuda | awk 'NR < 4 { print $4 }'") ==
        "incompatible\nlimited\nok");
}

TEST_CASE("arch gives each GPU's target and the flags") {
  const Sandbox box;
  const std::string json = box.output("cudaenv arch 6.5 --json --gpu 'Quadro K620' 'Quadro K600'");
  CHECK(json_column(json, "/gpus", "target") == Strings{"sm_50", "sm_30"});
  CHECK(json_at(json, "/cmake") == "30-real;50");
  CHECK(json_at(json, "/torch") == "3.0;5.0+PTX");
  CHECK(box.output("cudaenv arch 8.0 --gpu 2.1 --format nvcc") ==
        "-gencode arch=compute_20,code=sm_21 -gencode arch=compute_20,code=compute_20");
  CHECK(box.output("cudaenv arch 10.2 --gpu A100 --format torch") == "7.5+PTX");
  check_ending(box, "cudaenv arch 13.0 --gpu 6.1", 3, {"no longer supports"});
  check_ending(box, "cudaenv arch 13.0", 1, {"--gpu"});
}

TEST_CASE("arch takes the pin's architectures where there is no GPU") {
  const Sandbox box;
  box.output("printf '12.4\\narch 80 90a\\n' >.cuda-version");
  CHECK(box.output("cudaenv arch --format cmake") == "80;90a");
  CHECK(json_at(box.output("cudaenv arch --json"), "/torch") == "8.0;9.0a+PTX");
  CHECK(box.output("cudaenv arch --gpu T4 --format cmake") == "75");
}

TEST_CASE("a switch to an impossible pair offers both ways out") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.output("cp -a .cudaenv/versions/cuda/{12.4.1,10.2.89}; cudaenv global 10.2");
  check_ending(
      box, "cudaenv use cudnn 7.0", 3,
      {"8.0, 9.0 and 9.1", "`cudaenv install cudnn 7.6`", "`cudaenv install 9.0 cudnn 7.0`"});
}

TEST_CASE("a newer matrix in the root overrides the built-in one") {
  const Sandbox box;
  const std::string matrix =
      replace_all(read(source_directory() / "data/compatibility.json"), "550.54.14", "999.1");
  const std::string date = json_at(matrix, "/date");
  const auto verdict_with = [&](const std::string& text) {
    write(box.root() / "compatibility.json", text);
    return json_at(box.output("cudaenv check 12.4 --driver 550 --json"), "/verdict");
  };
  CHECK(verdict_with(replace_all(matrix, date, "2999-01-01")) == "limited");
  CHECK(verdict_with(replace_all(matrix, date, "2000-01-01")) == "ok");
  CHECK(verdict_with("{") == "ok");
  check_ending(box, "cudaenv check 12.4", 0, {"compatibility.json is not used"});
}

TEST_CASE("cuda-compat is never added unasked and is refused where it cannot work") {
  const Sandbox box;
  Components components = toolkit_components("13.2.0");
  components["cuda_compat"] = {{"compat/libcuda.so.595.45.04", ""},
                               link("compat/libcuda.so.1", "libcuda.so.595.45.04")};
  publish_toolkit(box.mirror(), "13.2.0", components);
  box.set_machine(R"("driver": "535.54.03", "gpus": [{"name": "NVIDIA A100-SXM4-40GB"}])");
  box.output("cudaenv install 13.2 --profile full; cudaenv install cuda-compat");
  CHECK_THAT(box.output("cudaenv env 13.2"), !has("compat"));
  check_ending(box, "cudaenv local 13.2", 3, {"needs driver 580"});
  box.output("cudaenv local 13.2 cuda-compat 13.2");
  CHECK(is_file(Path(split(box.output("cudaenv exec printenv LD_LIBRARY_PATH"), ':').front()) /
                "libcuda.so.1"));
  box.set_machine(R"("driver": "535.54.03", "gpus": [{"name": "GeForce RTX 3090"}])");
  check_ending(box, "cudaenv local cuda-compat 13.2", 3, {"data-centre"});
}

TEST_CASE("with no toolkit a wheel is judged under its own CUDA") {
  const Sandbox box;
  const auto verdict = [&](const std::string& words) {
    return box.run("cudaenv check --driver 570.86 " + words).output;
  };
  CHECK_THAT(verdict("--for torch==2.8+cu128 --gpu sm_61"),
             has("CUDA 12.8: limited") && has("has no kernels"));
  CHECK_THAT(verdict("--for torch==2.8+cu126 --gpu sm_61"), has("CUDA 12.6: ok") && !has("gcc"));
  CHECK_THAT(verdict("cudnn 8.5 --for tensorflow==2.12 --gpu T4"),
             has("tensorflow 2.12 needs") && has("8.6"));
  check_ending(box, "cudaenv check --for torch==9.9", 2, {"no toolkit is selected"});
}

}  // namespace cudaenv::test
