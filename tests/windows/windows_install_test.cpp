#include "support/faults.hpp"
#include "windows/wine.hpp"

namespace cudaenv::test {

TEST_CASE("two toolkits and a cuDNN are installed and pinned, and a shim runs the right nvcc",
          "[windows]") {
  const WineBox box;
  if (!box.is_ready()) {
    return;
  }
  box.offer("11.8.0");
  box.offer("12.4.1");
  box.offer_cudnn("9.1.0");
  box.output(R"(cudaenv install 11.8; cudaenv install 12.4 cudnn 9 --without static
    mkdir -p 'проект a/src'; cd 'проект a'; cudaenv local 12.4 cudnn 9)");
  CHECK(read(box.home() / "проект a/.cuda-version") == "12.4\ncudnn 9\n");
  CHECK(box.lines("shim nvcc; cd 'проект a/src'; shim nvcc -V; CUDAENV_VERSION=11 "
                  "CUDAENV_CUDNN_VERSION=none shim nvcc") ==
        Strings{"nvcc 11.8.0", "nvcc 12.4.1 [-V]", "nvcc 11.8.0"});

  const std::string toolkit = on_drive(box.installed("cuda/12.4.1"));
  const std::string cudnn = on_drive(box.installed("cudnn/9.1.0-cuda12"));
  const Strings values = box.lines(
      "cd 'проект a'; INCLUDE=vs LIB=vs cudaenv exec -- nvcc variables CUDA_PATH CUDA_PATH_V12_4 "
      "CUDAPropsPath "
      "CUDNN_PATH INCLUDE LIB CC PATH");
  CHECK(Strings(values.begin(), values.end() - 1) ==
        Strings{toolkit, toolkit,
                toolkit + R"(\extras\visual_studio_integration\MSBuildExtensions)", cudnn,
                cudnn + "\\include;" + toolkit + "\\include;vs",
                cudnn + "\\lib\\x64;" + toolkit + "\\lib\\x64;vs", "unset"});
  CHECK(box.lines("cd 'проект a'; cudaenv exec -- nvcc variables INCLUDE LIB") ==
        Strings{"unset", "unset"});
  CHECK(values.back().starts_with(cudnn + "\\bin;" + toolkit + "\\bin;" +
                                  on_drive(box.own_root() / "shims") + ";"));
  CHECK(box.lines("cudaenv prefix 12.4; cd 'проект a'; cudaenv which nvcc") ==
        Strings{toolkit, toolkit + R"(\bin\nvcc.exe)"});

  for (const char* file :
       {"12.4.1/extras/visual_studio_integration/MSBuildExtensions/CUDA 12.4.props",
        "12.4.1/lib/x64/cublas.lib", "12.4.1/lib/x64/cudart_static.lib",
        "12.4.1/licenses/cuda_nvcc/LICENSE", "12.4.1/version.json", "11.8.0/bin/cudart64_11.dll",
        "11.8.0/lib/x64/nvrtc_static.lib"}) {
    CHECK(is_file(box.installed("cuda") / file));
  }
  CHECK_FALSE(is_present(box.installed("cuda/12.4.1/lib/x64/nvrtc_static.lib")));
  CHECK(box.output("find \"$OWN_ROOT\" -type l").empty());
  box.output("cudaenv uninstall 11.8 --force; cudaenv uninstall 12.4 --force");
  CHECK(list_directory(box.own_root() / "shims") == Strings{".cudaenv-shim.exe", ".stamp"});
}

TEST_CASE("on Windows a kill and a race leave nothing half installed", "[windows]") {
  WineBox box;
  if (!box.is_ready()) {
    return;
  }
  box.offer("12.4.1", {{"libcublas", {{"bin/cublasLt64_12.dll", noise(2'000'000)}}}});
  box.server().meddle(on("libcublas", {.cut_after = 1'000'000, .stall = true}, 1));
  box.output(R"sh(cudaenv install 12.4 >/dev/null 2>&1 &
    until [ "$(find "$OWN_ROOT/work" -name cublasLt64_12.dll 2>/dev/null)" ]; do kill -0 $!; sleep 0.1; done
    kill -9 $!)sh");
  CHECK(list_directory(box.installed("cuda")).empty());
  box.server().take_requests();

  const Outcome race = box.attempt(R"sh(for n in 1 2 3; do cudaenv install 12.4 & done
    for n in 1 2 3; do wait -n || exit; done)sh");
  INFO(race.errors);
  CHECK(race.status == 0);
  CHECK(count_of(race.errors, "Installed CUDA 12.4.1") == 1);
  const Strings requests = box.server().take_requests("libcublas");
  REQUIRE(requests.size() == 1);
  CHECK_THAT(requests.front(), has("bytes="));
  CHECK(read(box.installed("cuda/12.4.1/bin/cublasLt64_12.dll")) == noise(2'000'000));
  CHECK(box.output("ls \"$OWN_ROOT/work\" | grep -v '[.]lock$' || :").empty());
  CHECK(box.lines("shim nvcc") == Strings{"nvcc 12.4.1"});
}

TEST_CASE("a file that is held open is replaced once it is let go", "[windows]") {
  const WineBox box;
  if (!box.is_ready()) {
    return;
  }
  box.offer("12.4.1");
  box.pin(".", "11.8\n");
  CHECK(box.lines(R"sh(cudaenv install 12.4
    mkfifo hold; wine ../bin/stand-in.exe hold .cuda-version <hold >said & exec 3>hold
    until [ -s said ]; do sleep 0.1; done
    cudaenv local 12.4 3>&- & until ls -A | grep -q '[.]new$'; do kill -0 $!; sleep 0.1; done
    sleep 0.5; cat said .cuda-version; exec 3>&-; wait $!; cat .cuda-version)sh") ==
        Strings{"holding", "11.8", "12.4"});
}

TEST_CASE("no member escapes by a backslash, a drive, a stream or a reserved name", "[windows]") {
  const WineBox box;
  if (!box.is_ready()) {
    return;
  }
  for (const char* name :
       {R"(bin/..\..\..\..\..\out)", "C:/out", "bin/Z:out", "bin/nvcc.exe:out", "bin/NUL",
        "bin/con.txt", "COM1/out", "bin/lpt9 .h", "bin/.. /out", "bin/nvcc.exe."}) {
    CAPTURE(name);
    box.offer("12.4.1", {{"cuda_nvcc", {{name, "x"}}}});
    check_ending(box, "cudaenv install 12.4.1 --profile minimal", 1,
                 {"the archive entry", "do not trust"});
  }
  CHECK(box.output("find . -name '*out*'").empty());
  CHECK(list_directory(box.installed("cuda")).empty());
}

TEST_CASE("link uses a toolkit under Program Files where it is", "[windows]") {
  const WineBox box;
  if (!box.is_ready()) {
    return;
  }
  const Path original = box.system() / "Program Files/NVIDIA GPU Computing Toolkit/CUDA/v10.2";
  for (const auto& [name, files] : windows_components("10.2.89", box.stand_in())) {
    for (const Entry& file : files) {
      write(original / file.path, file.content);
    }
  }
  write(original / "version.txt", "CUDA Version 10.2.89\r\n");
  const std::string listing = "find ../system -printf '%p %s %T@\\n'";
  const std::string before = box.output(listing);
  check_ending(box, "cudaenv link", 0, {"Linked CUDA 10.2.89-linked"});
  CHECK(box.lines("shim nvcc; shim nvcc variables CUDA_PATH_V10_2; cudaenv list --bare") ==
        Strings{"nvcc 10.2.89", on_drive(original), "10.2.89-linked"});
  CHECK_THAT(box.run("cudaenv doctor", 1).output, !has("moved") && !has("activate"));

  fs::rename(original, original.string() + "-moved");
  check_ending(box, "shim nvcc", 127, {"which is gone"});
  fs::rename(original.string() + "-moved", original);
  check_ending(box, "cudaenv uninstall 10.2 --force", 0, {"Unlinked"});
  CHECK(list_directory(box.installed("cuda")).empty());
  CHECK(count_of(box.output(listing), "\n") == count_of(before, "\n"));
}

TEST_CASE("on Windows --from takes NVIDIA's zips and says what else a file is", "[windows]") {
  const WineBox box;
  if (!box.is_ready()) {
    return;
  }
  box.offer("12.4.1");
  box.offer_cudnn("9.18.0");
  write(box.home() / "TensorRT-10.0.1.6.Windows10.win10.cuda-12.4.zip",
        pack(under("TensorRT-10.0.1.6", {{"include/NvInferVersion.h",
                                          "#define NV_TENSORRT_MAJOR 10\n#define NV_TENSORRT_MINOR "
                                          "0\n#define NV_TENSORRT_PATCH 1\n"},
                                         {"lib/nvinfer_10.dll", ""},
                                         {"lib/nvinfer_10.lib", ""}}),
             "zip", "none"));
  write(box.home() / "linux.tar.xz", pack(under("cuda", cudnn_files("9.1.0", "12"))));
  write(box.home() / "cuda_12.4.1_551.78_windows.exe", "MZ");
  box.output(R"(cp $(find ../mirror -name '*.zip') .
    cudaenv install 12.4.1 --from cuda_*.zip; cudaenv install --from cudnn-*.zip TensorRT*.zip)");
  CHECK_THAT(box.output("cudaenv exec --cudnn 9 --tensorrt 10 -- nvcc variables PATH"),
             has(R"(9.18.0-cuda12\bin\x64;)") && has(R"(10.0.1-cuda12\lib;)"));
  check_ending(box, "cudaenv install --from linux.tar.xz", 1, {"the build for Linux"});
  check_ending(box, "cudaenv install --from *.exe", 1, {"never runs one", "cudaenv link"});
}

TEST_CASE("what Windows cannot have says why", "[windows]") {
  const WineBox box;
  if (!box.is_ready()) {
    return;
  }
  box.offer("12.4.1");
  box.output("cudaenv install 12.4");
  make_directories(box.home() / "venv/Lib/site-packages");
  for (const auto& [command, reason] :
       std::map<std::string, std::string>{{"install nccl 2", "only for Linux"},
                                          {"install gcc 12", "Visual Studio's compiler"},
                                          {"install 12.6 --source conda", "only from NVIDIA"},
                                          {"install 12.6-conda", "only on Linux"},
                                          {"install 11.2", "NVIDIA's installer"},
                                          {"install tensorrt 10", "--from"},
                                          {"link venv", "cannot be linked on Windows"},
                                          {"init bash", "its own form of PATH"},
                                          {"use 12.4", "activate.cmd"},
                                          {"modulefiles modules", "on Linux"},
                                          {"inspect ../bin/stand-in.exe", "cuobjdump"}}) {
    check_ending(box, "cudaenv " + command, 1, {reason});
  }
}

}  // namespace cudaenv::test
