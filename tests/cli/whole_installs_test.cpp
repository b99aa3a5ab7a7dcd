#include "support/faults.hpp"
#include "support/runfiles.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

void lock_with_cublas(const Sandbox& box) {
  box.publish("12.4.1");
  publish_cudnn(box.mirror(), "9.1.0", {"12"});
  box.pin(".", "12.4\ncudnn 9\nprofile minimal\nwith cublas\n");
  box.output("cudaenv lock");
}

TEST_CASE("a lock that a merge has spoilt is refused with its line") {
  const auto [edit, place, fault] = GENERATE(table<std::string, std::string, std::string>(
      {{"/archive libcublas/d", ":5:", "`archive libcublas`"},
       {"/component libcublas/d", ":5:", "`component libcublas`"},
       {"/libcublas/d", ":5:", "`component cublas`"},
       {"/archive cudnn/d", ":17:", "has no archives"},
       {"/install.*cudnn/,$d", ":15:", "no block for cudnn"},
       {"$a install linux-x86_64 cuda 12.4.0 nvidia", ":20:", "second block for cuda"}}));
  const Sandbox box;
  lock_with_cublas(box);
  box.output(fmt::format("sed -i '{}' cudaenv.lock", edit));
  for (const char* command : {"cudaenv install --locked", "cudaenv ci", "cudaenv lock"}) {
    check_ending(box, command, 1, {"cudaenv.lock" + place, fault, "lock --update"});
  }
  CHECK(list_directory(box.root() / "versions/cuda").empty());
  box.output("cudaenv lock --update; cudaenv install --locked");
  CHECK(is_file(box.toolkit("12.4.1") / "include/cublas.h"));
}

TEST_CASE("a receipt that claims more than was unpacked is noticed and made good") {
  const Sandbox box;
  lock_with_cublas(box);
  box.output(R"sh(cudaenv install; cd .cudaenv/versions/cuda/12.4.1
    jq 'del(.archives[] | select(.component == "libcublas"))' .cudaenv/receipt.json > ~/receipt
    mv ~/receipt .cudaenv/receipt.json; rm include/cublas.h)sh");
  CHECK_THAT(box.run("cudaenv doctor", 1).output, has("without its libcublas"));
  box.output(GENERATE("cudaenv install --locked", "cudaenv install 12.4.1"));
  CHECK(is_file(box.toolkit("12.4.1") / "include/cublas.h"));
  CHECK_THAT(box.run("cudaenv doctor", 1).output, !has("without its"));
}

TEST_CASE("lock says when it holds other components than are installed") {
  const Sandbox box;
  box.publish("12.4.1");
  check_ending(
      box, "cudaenv install 12.4 --profile minimal --with cublas; cudaenv local 12.4; cudaenv lock",
      0, {"warning", "add `with cublas` to"});
  box.pin(".", "12.4\nprofile minimal\n");
  check_ending(box, "cudaenv lock", 0, {"add `with cublas` to"});
  box.pin(".", "12.4\nprofile minimal\nwith libcublas\n");
  CHECK_THAT(box.run("cudaenv lock").errors, !has("warning"));
}

TEST_CASE("without says that it takes nothing out, and force does") {
  const Sandbox box;
  box.install({"12.4.1"}, "default");
  const Path header = box.toolkit("12.4.1") / "include/cublas.h";
  check_ending(box, "cudaenv install 12.4 --without cublas", 0,
               {"already has cublas", "`cudaenv install 12.4.1 --force --without cublas`"});
  CHECK(is_file(header));
  box.output("cudaenv install 12.4.1 --force --without cublas");
  CHECK_FALSE(is_present(header));
  CHECK(is_file(box.toolkit("12.4.1") / "lib64/libcurand.so"));
  CHECK_THAT(box.run("cudaenv install 12.4 --without cublas").errors, !has("warning"));
}

TEST_CASE("force goes on without a component that the manifest has lost") {
  const Sandbox box;
  box.install({"12.4.1"}, "default");
  Components fewer = toolkit_components("12.4.1");
  fewer.erase("libcurand");
  publish_toolkit(box.mirror(), "12.4.1", fewer);
  check_ending(box, "cudaenv install 12.4.1 --force --with curand", 1, {"no component curand"});
  check_ending(box, "cudaenv install 12.4.1 --force", 0, {"no longer comes with libcurand"});
  CHECK_THAT(box.output("cudaenv list --json"), has("libcublas") && !has("libcurand"));
}

TEST_CASE("an nvcc that does not start is neither installed nor linked") {
  const Sandbox box;
  const std::string broken = "echo no loader >&2; exit 127";
  publish_with(box, {{"cuda_nvcc", {program("bin/nvcc", broken)}}});
  write(box.home() / "theirs.tar", pack(flat_toolkit("10.2.89"), "gnutar", "none"));
  box.output("mkdir theirs; tar -C theirs -xf theirs.tar");
  write_program(box.home() / "theirs/bin/nvcc", broken);
  for (const char* command : {"install 12.4", "link theirs", "install --from theirs"}) {
    check_ending(box, fmt::format("cudaenv {}", command), 1,
                 {"does not start", "127", "no loader"});
  }
  CHECK(list_directory(box.root() / "versions/cuda").empty());
  // An Itanium's.
  write(box.home() / "theirs/bin/nvcc", "\177ELF" + std::string(14, '\1') + std::string("2\0", 2));
  check_ending(box, "cudaenv link theirs", 0, {"Linked"});
}

TEST_CASE("Debian's unpacked packages become a standard tree") {
  const Sandbox box;
  const Entries home{program("bin/nvcc", "echo nvcc 11.8.89"),
                     program("bin/cicc", ""),
                     program("bin/g++", "exit 1"),
                     {"bin/crt/link.stub", ""},
                     link("bin/nvcc.profile", "/etc/nvcc.profile"),
                     {"libdevice/libdevice.10.bc", ""}};
  const Entries libraries{{"libcudart.so", ""},
                          {"stubs/libcuda.so", ""},
                          {"libz.so", ""},
                          link("libcublas.so", "libcublas.so.11")};
  const Entries rest{
      program("bin/nvcc", "exit 127"), program("bin/ptxas", ""),
      program("bin/ls", ""),           {"include/cuda.h", "#define CUDA_VERSION 11080\n"},
      {"include/cuda_runtime.h", ""},  {"include/crt/host_config.h", ""},
      {"include/nvfunctional", ""},    {"include/nvvm.h", ""},
      {"include/stdio.h", ""}};
  write(box.home() / "debs.tar",
        pack(under("debs/usr", under("lib/nvidia-cuda-toolkit", home) +
                                   under("lib/x86_64-linux-gnu", libraries) + rest),
             "gnutar", "none"));
  const std::string command =
      GENERATE("link debs", "link debs/usr", "install --from debs", "install --from debs/usr");
  CAPTURE(command);
  CHECK(box.output("tar -xf debs.tar; cudaenv " + command + "; cudaenv exec nvcc") ==
        "nvcc 11.8.89");
  CHECK(lines_of(box.output("cd $(cudaenv prefix); find -L bin nvvm include/ lib64/ ! -type d ! "
                            "-name '*.pc' | LC_ALL=C sort")) ==
        Strings{"bin/crt/link.stub", "bin/nvcc", "bin/nvcc.profile", "bin/ptxas",
                "include/crt/host_config.h", "include/cuda.h", "include/cuda_runtime.h",
                "include/nvfunctional", "include/nvvm.h", "lib64/libcudart.so",
                "lib64/stubs/libcuda.so", "nvvm/bin/cicc", "nvvm/libdevice/libdevice.10.bc"});
  CHECK_THAT(box.output("cat $(cudaenv prefix)/bin/nvcc.profile"),
             has("$(TOP)/nvvm/libdevice") && !has("/usr"));
}

}  // namespace
}  // namespace cudaenv::test
