#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

std::string selected(const Sandbox& box, const std::string& first) {
  return join(json_column(box.output(first + "\ncudaenv current --json"), "/selected", "name"),
              " ");
}

}  // namespace

TEST_CASE("the shell goes before the nearest project file and that before the user's") {
  const Sandbox box;
  box.install({"11.8.0", "12.4.1", "13.0.2"});
  box.install_cudnn("9.1.0", {"11", "12"});
  box.output("cudaenv global cudnn 9");
  box.pin("a", "12");
  box.pin("a/b", "cudnn 9.1");
  box.pin("c", "cudnn 9.1");
  CHECK(selected(box, "") == "11.8.0 9.1.0-cuda11");
  CHECK(selected(box, "cd a") == "12.4.1");
  CHECK(selected(box, "mkdir a/b/deep; cd a/b/deep") == "12.4.1 9.1.0-cuda12");
  CHECK(selected(box, "cd c") == "11.8.0 9.1.0-cuda11");
  CHECK(selected(box, "cd a; export CUDAENV_VERSION=13") == "13.0.2");
  CHECK(selected(box, "export CUDAENV_CUDNN_VERSION=none") == "11.8.0");
  CHECK(selected(box, "mkdir gone; cd gone; rmdir ../gone") == "11.8.0 9.1.0-cuda11");
  CHECK(json_at(box.output("cd a; cudaenv version --json"), "/selected/0/origin") ==
        box.home() / "a/.cuda-version");
}

TEST_CASE("NVIDIA's own tree is preferred and a full name selects exactly") {
  const Sandbox box;
  box.install({"12.4.0"});
  box.output(
      "cd .cudaenv/versions/cuda; for name in 12.4-conda 12.4.1-linked 12.6-conda; do cp -a 12.4.0 "
      "$name; done");
  CHECK(box.output("cudaenv prefix 12.4") == box.toolkit("12.4.0"));
  CHECK(box.output("cudaenv prefix 12.4-conda") == box.toolkit("12.4-conda"));
  CHECK(box.output("cudaenv prefix 12.4.1") == box.toolkit("12.4.1-linked"));
  CHECK(box.output("cudaenv prefix 12") == box.toolkit("12.6-conda"));
}

TEST_CASE("under system the build follows the toolkit on PATH") {
  const Sandbox box;
  box.install({"11.8.0", "12.4.1"});
  box.install_cudnn("9.1.0", {"11", "12"});
  box.output("cp -a .cudaenv/versions/cuda/11.8.0 theirs");
  CHECK(selected(box, "PATH=~/theirs/bin:$PATH; cudaenv global system cudnn 9") ==
        "null 9.1.0-cuda11");
}

TEST_CASE("local keeps the other lines and comments") {
  const Sandbox box;
  box.install({"11.8.0", "12.4.1"});
  box.install_cudnn("9.1.0", {"12"});
  const Path file = box.home() / ".cuda-version";
  box.output("cudaenv local 11.8");
  CHECK(read(file) == "11.8\n");
  box.pin("", "# ours\r\ncuda 11.8  # for torch\r\nprofile minimal");
  box.output("cudaenv local 12.4 cudnn@9");
  CHECK(read(file) == "# ours\r\n12.4  # for torch\r\nprofile minimal\r\ncudnn 9\r\n");
  CHECK(box.output("cudaenv local") == "12.4\ncudnn 9");
  box.output("cudaenv local --unset cudnn");
  CHECK(read(file) == "# ours\r\n12.4  # for torch\r\nprofile minimal\r\n");
  box.pin("", "12.4\n");
  box.output("cudaenv local --unset");
  CHECK_FALSE(is_present(file));
}

TEST_CASE("a switch to what is not installed changes nothing unless it is forced") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.publish("12.6.3");
  check_ending(box, "cudaenv local 12.6", 1, {"not installed", "cudaenv install 12.6", "12.4.1"});
  CHECK_FALSE(is_present(box.home() / ".cuda-version"));
  box.output("cudaenv local 12.6 --force");
  check_ending(box, "cudaenv current", 1, {"CUDA 12.6 is not installed", ".cuda-version"});
  check_ending(box, "cudaenv exec true", 1, {"CUDA 12.6 is not installed"});
}

TEST_CASE("a pair with no build is refused and a left-over library is dropped") {
  const Sandbox box;
  box.install({"12.4.1", "13.0.2"});
  box.install_cudnn("8.9.7", {"12"});
  check_ending(box, "cudaenv local 13 cudnn 8.9", 3,
               {"built for CUDA 11 and 12", "cudaenv install 12 cudnn 8.9"});
  box.output("cudaenv local 12 cudnn 8.9");
  check_ending(box, "cudaenv exec --cuda 13 -- sh -c 'test -z $CUDNN_HOME'", 0,
               {"warning: not using a library"});
  check_ending(box, "cudaenv local 13", 0, {"warning: removed from"});
  CHECK_THAT(read(box.home() / ".cuda-version"), has("13\n# cudnn 8.9"));
  box.pin("", "13\ncudnn 8.9\n");
  check_ending(box, "cudaenv exec true", 3, {"installed for CUDA 12"});
  CHECK(box.output("cudaenv local 13 cudnn 8.9 --force; cudaenv exec printenv CUDNN_HOME") ==
        box.cudnn("8.9.7-cuda12"));
}

TEST_CASE("exec and env give the whole environment with no shell set-up") {
  const Sandbox box;
  box.install({"11.8.0", "12.4.1"});
  box.install_cudnn("9.1.0", {"12"});
  box.pin("p", "12.4\ncudnn 9");
  const std::string bare =
      "cd p; env -i HOME=$HOME CUDAENV_PLATFORM=x86_64 "
      "${QEMU_LD_PREFIX:+QEMU_LD_PREFIX=$QEMU_LD_PREFIX} $(command -v cudaenv) ";
  CHECK(box.output(bare + "exec -- sh -c 'nvcc; cd /; nvcc; ls -d /'") ==
        "nvcc 12.4.1\nnvcc 12.4.1\n/");
  const std::string toolkit = box.toolkit("12.4.1");
  const std::string cudnn = box.cudnn("9.1.0-cuda12");
  const std::string json = box.output(bare + "env --format json");
  for (const char* name : {"/CUDA_HOME", "/CUDA_PATH", "/CUDAToolkit_ROOT"}) {
    CHECK(json_at(json, name) == toolkit);
  }
  for (const char* name : {"/CUDNN_HOME", "/CUDNN_PATH", "/CUDNN_ROOT", "/CMAKE_PREFIX_PATH"}) {
    CHECK(json_at(json, name) == cudnn);
  }
  CHECK(json_at(json, "/CUDACXX") == toolkit + "/bin/nvcc");
  CHECK(json_at(json, "/CPATH").starts_with(cudnn + "/include:"));
  CHECK(json_at(json, "/LD_LIBRARY_PATH") == cudnn + "/lib64:" + toolkit + "/lib64");
  CHECK(json_at(json, "/PATH").starts_with(toolkit + "/bin:" + box.root().string() + "/shims:"));
  CHECK(contains(lines_of(box.output(bare + "env --format dotenv")), "CUDA_HOME=" + toolkit));
  CHECK(box.output("cd p; cudaenv exec -- cudaenv env --format dotenv") ==
        box.output("cd p; cudaenv env --format dotenv"));
  CHECK(box.output("eval \"$(cudaenv env 12.4)\"; nvcc; ~/.cudaenv/shims/nvcc") ==
        "nvcc 12.4.1\nnvcc 12.4.1");
  check_ending(box, "cudaenv env --format yaml", 2, {"dotenv"});
}

TEST_CASE("no format gains an empty entry") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.install_cudnn("9.1.0", {"12"});
  const std::string start =
      GENERATE("", "LD_LIBRARY_PATH= CPATH= ", "LD_LIBRARY_PATH=/x CPATH=/y ");
  for (const char* format : {"sh", "fish", "csh", "dotenv", "json"}) {
    const std::string text =
        box.output(fmt::format("{}cudaenv env cudnn 9 --format {} | grep PATH", start, format));
    CHECK_THAT(text + "\n", has("LD_LIBRARY_PATH") && !has("::") && !has(":'") && !has(":\"") &&
                                !has(":\n") && !has("':") && !has("=:") && !has("\":/") &&
                                !has("stubs"));
  }
}

TEST_CASE("library-path off leaves the loader's path alone") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.pin("", "12.4\nlibrary-path off");
  CHECK(box.output("cudaenv exec -- sh -c 'nvcc ${LD_LIBRARY_PATH-unset}'") == "nvcc 12.4.1 unset");
}

TEST_CASE("exec passes its arguments as they are and ends as its program does") {
  const Sandbox box;
  box.install({"12.4.1"});
  CHECK(box.output("cudaenv exec -- nvcc '[a,b]' -- --help") == "nvcc 12.4.1 [a,b] -- --help");
  CHECK(box.output("cudaenv exec nvcc --cuda install -q") == "nvcc 12.4.1 --cuda install -q");
  CHECK(box.attempt("cudaenv exec -- sh -c 'exit 42'").status == 42);
  check_ending(box, "cudaenv exec -- nonesuch", 127, {"nonesuch"});
  check_ending(box, "cudaenv exec --cdua 12 -- true", 2, {"--cdua"});
  check_ending(box, "cudaenv exec", 2, {"no command"});
  check_ending(box, "cudaenv instal", 2, {"no command \"instal\""});
}

TEST_CASE("a shim runs the real file by its real path") {
  const Sandbox box;
  box.install({"11.8.0", "12.4.1"});
  box.pin("p", "12.4");
  box.output("cp /bin/bash .cudaenv/versions/cuda/12.4.1/bin/argv0 && cudaenv rehash");
  const std::string start = "PATH=~/.cudaenv/shims:$PATH; cd p; ";
  CHECK(box.output(start + "argv0 -c 'echo $0'") == box.toolkit("12.4.1") / "bin/argv0");
  CHECK(box.output(start + "cudaenv which nvcc") == box.toolkit("12.4.1") / "bin/nvcc");
  CHECK(box.output(start + "env -i ~/.cudaenv/shims/run-with printenv CUDA_HOME") ==
        box.toolkit("12.4.1"));
  const Outcome shimmed = box.attempt(start + "NVCC_STATUS=7 nvcc -v x");
  CHECK(shimmed.output + shimmed.errors == "nvcc 12.4.1 -v x\n");
  CHECK(shimmed.status == 7);
}

TEST_CASE("a shim runs a script with no first line and reports what the system refuses") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.output(
      "cd .cudaenv/versions/cuda/12.4.1/bin; echo 'echo \"$0 got $1\"' > bare\n"
      "echo '#!/' > refused; chmod +x bare refused; cudaenv rehash");
  const std::string bare = box.toolkit("12.4.1") / "bin/bare";
  CHECK(box.output(".cudaenv/shims/bare 'a b'") == bare + " got a b");
  CHECK(box.output("cudaenv exec -- bare 'a b'") == bare + " got a b");
  check_ending(box, ".cudaenv/shims/refused", 1, {"cannot run", "Permission denied"});
}

TEST_CASE("a shim passes on an environment of any size") {
  const Sandbox box;
  box.install({"12.4.1"});
  CHECK(box.output("for n in $(seq 3000); do printf -v V$n %0$((n % 400))d $n; export V$n; done\n"
                   "cmp <(env | grep ^V | sort) <(.cudaenv/shims/run-with env | grep ^V | sort)\n"
                   ".cudaenv/shims/run-with env | grep -c '^V[0-9]'") == "3000");
}

TEST_CASE("a shim with no program says why and never takes another toolkit's") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.install({"12.6.0"}, "default");
  box.install({"11.8.0"}, "runtime");
  write_program(box.bin() / "nvcc", "echo the system");
  check_ending(box, ".cudaenv/shims/cuda-gdb", 127, {"12.4.1 has no program", "is in CUDA 12.6.0"});
  check_ending(box, "CUDAENV_VERSION=11.8 .cudaenv/shims/nvcc", 127, {"runtime only"});
  check_ending(box, "cudaenv exec --cuda 11.8 -- nvcc", 127, {"runtime only"});
  check_ending(box, "CUDAENV_VERSION=13 .cudaenv/shims/nvcc", 127,
               {"not installed", "CUDAENV_VERSION"});
  check_ending(box, "cudaenv which cuda-gdb", 1, {"is in CUDA 12.6.0"});
  CHECK(box.output("CUDAENV_VERSION=system .cudaenv/shims/nvcc") == "the system");
}

TEST_CASE("a shim never loops") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.output(
      "CUDAENV_ROOT=~/second cudaenv install 12.4; cudaenv global system\n"
      "mkdir linked cached tools; ln -s ~/.cudaenv/shims/nvcc linked/; ln -s ../tools/ccache "
      "cached/nvcc");
  write_program(box.home() / "tools/ccache", "exec ~/.cudaenv/shims/nvcc");
  const std::string nvcc =
      "timeout 20 env PATH=~/linked:~/.cudaenv/shims:~/cached:~/second/shims:~/system nvcc";
  check_ending(box, nvcc, 127, {"not on PATH"});
  write_program(box.home() / "system/nvcc", "echo the system");
  CHECK(box.output(nvcc) == "the system");
  write_program(box.home() / "system/nvcc", "exec nvcc");
  check_ending(box, nvcc, 127, {"calls it again"});
  box.output("cp system/nvcc .cudaenv/versions/cuda/12.4.1/bin/cudaenv && cudaenv rehash");
  CHECK_FALSE(is_present(box.root() / "shims/cudaenv"));
}

TEST_CASE("a moved root works and rehash mends its activate scripts") {
  const Sandbox box;
  box.install({"12.4.1"});
  CHECK(box.output("mv .cudaenv moved; moved/shims/nvcc") == "nvcc 12.4.1");
  CHECK(box.output("CUDAENV_ROOT=moved cudaenv rehash; . moved/versions/cuda/12.4.1/activate; echo "
                   "$CUDA_HOME") == box.home() / "moved/versions/cuda/12.4.1");
}

TEST_CASE("CUDA_ROOT is corrected and never introduced") {
  const Sandbox box;
  box.install({"12.4.1"});
  const std::string show = "cudaenv exec -- sh -c 'echo ${CUDA_ROOT-unset}'";
  CHECK(box.output(show) == "unset");
  CHECK(box.output("CUDA_ROOT=/old " + show) == box.toolkit("12.4.1"));
}

}  // namespace cudaenv::test
