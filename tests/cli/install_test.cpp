#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

Strings planned(const Sandbox& box, const std::string& arguments) {
  return json_column(box.output("cudaenv install --dry-run --json " + arguments),
                     "/installs/0/archives", "component");
}

}  // namespace

TEST_CASE("an install gives the tree in which nvcc and Meson and pkg-config look") {
  const Sandbox box;
  box.publish("12.4.1");
  const Outcome outcome = box.attempt("cudaenv install 12.4");
  REQUIRE(outcome.status == 0);
  const Path tree = box.toolkit("12.4.1");
  for (const char* file :
       {"include/cuda_runtime.h", "targets/x86_64-linux/include/crt/host_config.h",
        "lib/libcudadevrt.a", "lib64/libcudart.so", "targets/x86_64-linux/lib/stubs/libcuda.so",
        "extras/CUPTI/lib64/libcupti.so", "extras/CUPTI/samples/a.c", "bin/compute-sanitizer",
        "activate", "activate.fish", "activate.csh"}) {
    INFO(file);
    CHECK(is_file(tree / file));
  }
  CHECK(is_program(tree / "nvvm/bin/cicc"));
  CHECK(json_at(read(tree / "version.json"), "/cuda/version") == "12.4.1");
  CHECK(json_at(read(tree / ".cudaenv/receipt.json"), "/schema") == "1");
  CHECK(read(tree / "licenses/libcublas/LICENSE") == "licence of libcublas");
  CHECK(read(tree / "licenses/cuda_nvcc/LICENSE") == "licence of cuda_nvcc");
  CHECK_THAT(outcome.errors, has("~/.cudaenv/versions/cuda/12.4.1/licenses"));
  CHECK(outcome.errors.find("to download") < outcome.errors.find("Installed"));
  CHECK_FALSE(contains(outcome.errors, '\033'));
  CHECK(outcome.output.empty());
  CHECK(fs::equivalent(box.output("cudaenv exec -- pkg-config --variable=includedir cudart"),
                       tree / "include"));
}

TEST_CASE("an install says a line for each package and the total; --verbose names the archives") {
  const Sandbox box;
  box.publish("12.4.1");
  publish_cudnn(box.mirror(), "9.1.0", {"12"});
  const std::string said = box.run("cudaenv install 12.4 cudnn 9").errors;
  CHECK_THAT(said, has("CUDA 12.4.1 from nvidia: 8 packages, ") &&
                       has("cuda12 from nvidia: 1 package, ") && !has("libcublas"));
  CHECK(said.find("In total, ") < said.find("Installed"));
  CHECK_THAT(box.run("cudaenv install 12.4 --force --verbose").errors, has("  libcublas "));
}

TEST_CASE("a terminal gets progress bars") {
  const Sandbox box;
  box.publish("12.4.1");
  const std::string screen = box.output("TERM=xterm script -qec 'cudaenv install 12.4' /dev/null");
  // How full a bar is when it is drawn depends on how the threads take turns.
  CHECK_THAT(replace_all(screen, "-", "#"), has("[####################] 1 kB of 1 kB"));
}

TEST_CASE("profiles and --with and --without choose the components") {
  const Sandbox box;
  box.publish("12.4.1");
  CHECK(planned(box, "12 --profile minimal") == Strings{"cuda_cccl", "cuda_cudart", "cuda_nvcc"});
  CHECK(planned(box, "12 --profile runtime") ==
        Strings{"cuda_cudart", "cuda_cupti", "libcublas", "libcurand"});
  CHECK(planned(box, "12").size() == 8);
  CHECK(planned(box, "12 --profile full").size() == 9);
  CHECK(planned(box, "12 --profile full --without nsight") == planned(box, "12"));
  CHECK(planned(box, "--profile minimal --with cublas,cuda-gdb 12 --without cccl") ==
        Strings{"cuda_cudart", "cuda_gdb", "cuda_nvcc", "libcublas"});
  CHECK_FALSE(is_present(box.root() / "versions"));
  check_ending(box, "cudaenv install 12 --with cublsa", 1,
               {"no component cublsa", "components 12.4.1"});
  check_ending(box, "cudaenv install 12 --without cublsa", 1, {"no component cublsa"});
  check_ending(box, "cudaenv install 12 --with nvidia_driver", 1, {"driver software"});
  check_ending(box, "cudaenv install 12 --profile huge", 2, {"minimal, default, full"});
}

TEST_CASE("installing again fetches only what is missing") {
  Sandbox box;
  box.install({"12.4.1"});
  box.server().take_requests();
  CHECK_THAT(box.run("cudaenv install 12.4.1").errors, has("already installed"));
  CHECK(box.server().take_requests().empty());
  box.output("cudaenv install 12.4 --with libcublas");
  CHECK(box.server().take_requests(".tar.xz").size() == 1);
  box.output("cudaenv install 12.4 --profile full");
  CHECK(box.server().take_requests(".tar.xz").size() == 5);
  CHECK(box.output("~/.cudaenv/shims/ncu") == "ncu");
  CHECK(json_column(read(box.toolkit("12.4.1") / ".cudaenv/receipt.json"), "/archives", "sha256")
            .size() == 9);
}

TEST_CASE("without static libraries nvcc still links and they can be added later") {
  Sandbox box;
  box.publish("12.4.1");
  box.output("cudaenv install 12.4 --without static");
  const Path lib = box.toolkit("12.4.1") / "lib64";
  CHECK_FALSE(is_present(lib / "libcublas_static.a"));
  CHECK(is_file(lib / "libcudart_static.a"));
  CHECK(is_file(lib / "libcudadevrt.a"));
  box.output("cudaenv install 12.4 --profile full");
  CHECK_FALSE(is_present(lib / "libcublas_static.a"));
  box.server().take_requests();
  box.output("cudaenv install 12.4 --with static");
  CHECK(is_file(lib / "libcublas_static.a"));
  CHECK(box.server().take_requests(".tar.xz").size() == 1);
}

TEST_CASE("a forced install brings the same components afresh") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.output("cudaenv install 12.4 --with libcublas");
  fs::remove(box.toolkit("12.4.1") / "lib/libcublas.so");
  box.output("cudaenv install 12.4 --force");
  CHECK(is_file(box.toolkit("12.4.1") / "lib/libcublas.so"));
  CHECK_FALSE(is_present(box.toolkit("12.4.1") / "lib/libcurand.so"));
}

TEST_CASE("the newest match is installed") {
  const Sandbox box;
  for (const char* version : {"11.4.1", "12.1.0", "12.1.1", "12.9.1", "12.10.0"}) {
    box.publish(version);
  }
  const auto [request, expected] = GENERATE(table<std::string, std::string>(
      {{"12.1", "12.1.1"}, {"12.1.0", "12.1.0"}, {"12", "12.10.0"}, {"latest", "12.10.0"}}));
  CHECK(json_at(box.output("cudaenv install --dry-run --json " + request), "/installs/0/version") ==
        expected);
  check_ending(box, "cudaenv install 12.7", 1, {"has no CUDA 12.7", "list --remote"});
}

TEST_CASE("a release newer than the program installs with renamed components") {
  const Sandbox box;
  box.set_driver("550.54.15");
  Components components = toolkit_components("19.2.0");
  components["cccl"] = components.extract("cuda_cccl").mapped();
  components["cuda_ptxas"] = {program("bin/ptxas", "echo ptxas")};
  components["cuda_novelty"] = {program("bin/novelty", "echo novelty")};
  components["cuda_compat_orin"] = {{"compat/libcuda.so", ""}};
  publish_toolkit(box.mirror(), "19.2.0", components);
  CHECK(planned(box, "latest --profile minimal") ==
        Strings{"cccl", "cuda_cudart", "cuda_nvcc", "cuda_ptxas"});
  box.output("cudaenv install latest --profile full && cudaenv global 19");
  CHECK(box.output("~/.cudaenv/shims/novelty") == "novelty");
  CHECK_FALSE(is_present(box.toolkit("19.2.0") / "compat"));
  CHECK(json_at(box.output("cudaenv check --json"), "/verdict") == "unknown");
}

TEST_CASE("Arm servers and Jetson get their own archives and roots") {
  Sandbox box;
  const auto [name, platform, target] = GENERATE(table<std::string, std::string, std::string>(
      {{"sbsa", "linux-sbsa", "sbsa-linux"}, {"jetson", "linux-aarch64", "aarch64-linux"}}));
  publish_toolkit(box.mirror(), "12.2.2", toolkit_components("12.2.2"), platform);
  box.publish("12.3.0");
  box.variables()["CUDAENV_PLATFORM"] = name;
  box.output("cudaenv install 12 --profile minimal");
  CHECK(is_file(box.home() / (".cudaenv-" + platform) / "versions/cuda/12.2.2/targets" / target /
                "include/cuda.h"));
  check_ending(box, "cudaenv install 12.3", 1, {"on this platform"});
}

TEST_CASE("a bare install gets what the project pins") {
  Sandbox box;
  box.publish("12.4.1");
  publish_cudnn(box.mirror(), "9.1.0", {"11", "12"});
  box.pin("clone", "12.4\ncudnn 9.1\nprofile minimal\nwith libcurand\n");
  box.output("mkdir clone/src && cd clone/src && cudaenv install");
  CHECK(box.output("cd clone && cudaenv exec -- sh -c 'nvcc; cat $CUDNN_HOME/lib64/libcudnn.so'") ==
        "nvcc 12.4.1\n9.1.0 for 12");
  CHECK(is_file(box.toolkit("12.4.1") / "lib/libcurand.so"));
  CHECK_FALSE(is_present(box.toolkit("12.4.1") / "lib/libcublas.so"));
  box.server().take_requests();
  box.output("cd clone && cudaenv install");
  CHECK(box.server().take_requests().empty());
  check_ending(box, "cudaenv install", 2, {"you named no version", "cudaenv install 12.4"});
}

TEST_CASE("cuDNN is installed in the build for the toolkit") {
  const Sandbox box;
  box.install({"11.8.0"});
  publish_cudnn(box.mirror(), "9.10.2", {"11", "12"});
  publish_cudnn(box.mirror(), "9.12.0", {"12", "13"});
  box.output("cudaenv install cudnn 9");
  CHECK(read(box.cudnn("9.10.2-cuda11") / "lib64/libcudnn.so") == "9.10.2 for 11");
  check_ending(box, "cudaenv install cudnn 9.12", 3,
               {"built for CUDA 12 and 13", "`cudaenv install cudnn 9.10`",
                "`cudaenv install 13 cudnn 9.12`"});
  box.output("cudaenv install cudnn 9.12.0.29 --cuda 13.0");
  CHECK(list_directory(box.root() / "versions/cudnn") == Strings{"9.10.2-cuda11", "9.12.0-cuda13"});
}

TEST_CASE("only the first toolkit becomes the global one") {
  const Sandbox box;
  box.publish("12.4.1");
  box.publish("13.0.2");
  CHECK_THAT(box.run("cudaenv install 12.4").errors, has("now your global default"));
  CHECK_THAT(box.run("cudaenv install 13.0").errors,
             has("Installed CUDA 13.0.2") && !has("global"));
  CHECK(box.output("cudaenv global") == "12.4.1");
}

TEST_CASE("list shows what is installed and what is selected") {
  const Sandbox box;
  CHECK(json_at(box.output("cudaenv list --json"), "/installed") == "[]");
  box.install({"12.4.1"});
  box.install({"11.8.0"}, "runtime");
  box.install_cudnn("9.1.0", {"12"});
  CHECK(lines_of(box.run("echo .; cudaenv versions").output) ==
        Strings{".", "* cuda   12.4.1        nvidia      1 kB  minimal",
                "  cuda   11.8.0        nvidia      1 kB  runtime only",
                "  cudnn  9.1.0-cuda12  nvidia      1 kB"});
  CHECK(box.output("cudaenv versions --bare") == "12.4.1\n11.8.0\ncudnn 9.1.0-cuda12");
  const std::string json = box.output("cudaenv list cudnn --json");
  CHECK(json_column(json, "/installed", "version") == Strings{"9.1.0"});
  CHECK(json_at(json, "/installed/0/prefix") == box.cudnn("9.1.0-cuda12"));
  CHECK(json_at(json, "/installed/0/source") == "nvidia");
}

TEST_CASE("uninstall removes one install and its shims") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.install({"12.4.0"}, "default");
  check_ending(box, "cudaenv uninstall 12.4", 1, {"could mean 12.4.1 or 12.4.0"});
  check_ending(box, "cudaenv uninstall 12.4.1", 1, {"selected by ~/.cudaenv/version", "--force"});
  check_ending(box, "cudaenv uninstall 11", 1, {"not installed"});
  box.output("cudaenv uninstall 12.4.0");
  CHECK_FALSE(is_present(box.root() / "shims/cuda-gdb"));
  CHECK(box.output("~/.cudaenv/shims/nvcc") == "nvcc 12.4.1");
  box.output("cudaenv uninstall 12.4.1 --force");
  CHECK(list_directory(box.root() / "versions/cuda").empty());
  CHECK(json_at(box.output("cudaenv current --json"), "/selected/0/version") == "system");
}

TEST_CASE("the installed program can be moved") {
  const Sandbox box;
  box.publish("12.4.1");
  box.output(fmt::format("cmake --install '{}' --prefix first && mv first second",
                         build_directory().string()));
  box.output("second/bin/cudaenv install 12.4 && rm -r second");
  CHECK(box.output("~/.cudaenv/shims/nvcc") == "nvcc 12.4.1");
  // The shim is static, except with a sanitizer, which cannot be.
  CHECK(contains_text(box.output("readelf -l ~/.cudaenv/shims/nvcc"), "INTERP") == k_sanitized);
}

}  // namespace cudaenv::test
