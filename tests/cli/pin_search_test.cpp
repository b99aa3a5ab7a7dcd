#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// 11.8 is the global toolkit, and ~/p pins 12.4.
void set_up_project(const Sandbox& box) {
  box.install({"11.8.0", "12.4.1"});
  box.pin("p", "12.4\n");
}

TEST_CASE("a pin applies in a folder that is a link to another disk") {
  const Sandbox box;
  set_up_project(box);
  box.output("mkdir scratch; ln -s ../scratch p/build");
  for (const char* shell : {"bash", "zsh", "fish", "tcsh"}) {
    CAPTURE(shell);
    CHECK(lines_of(box.type(shell, {"cd p/build; nvcc", "cd ~/scratch; nvcc"}).output) ==
          Strings{"nvcc 12.4.1", "nvcc 11.8.0"});
  }
  CHECK(box.output("cd p/build; ~/.cudaenv/shims/nvcc") == "nvcc 12.4.1");
  CHECK(box.output("cd scratch; PWD=~/p ~/.cudaenv/shims/nvcc") == "nvcc 11.8.0");
  box.pin("scratch", "11.8\n");
  CHECK(box.output("cd p/build; ~/.cudaenv/shims/nvcc") == "nvcc 11.8.0");
}

TEST_CASE("a deleted working folder keeps its pin or is an error") {
  const Sandbox box;
  set_up_project(box);
  const std::string lose_folder = "mkdir p/build; cd p/build; rmdir ../build; ";
  CHECK(box.output(lose_folder + "~/.cudaenv/shims/nvcc") == "nvcc 12.4.1");
  const Outcome blind = box.attempt(lose_folder + "env -u PWD ~/.cudaenv/shims/nvcc");
  CHECK(blind.status != 0);
  CHECK(blind.output.empty());
  CHECK_THAT(blind.errors, has("deleted"));
}

TEST_CASE("a lone carriage return ends a comment") {
  const Sandbox box;
  set_up_project(box);
  box.pin("p", "# ours\r12.4\r\n");
  CHECK(box.output("cd p; ~/.cudaenv/shims/nvcc") == "nvcc 12.4.1");
}

TEST_CASE("a pin that names only a library inherits the settings above it") {
  const Sandbox box;
  box.publish("12.4.1");
  publish_cudnn(box.mirror(), "9.1.0", {"12"});
  box.pin("p", "12.4\nprofile minimal\nlibrary-path off\n");
  box.pin("p/sub", "cudnn 9\n");
  CHECK(
      box.output("cd p/sub; cudaenv install; cudaenv exec sh -c 'echo ${LD_LIBRARY_PATH-none}'") ==
      "none");
  CHECK_FALSE(is_present(box.toolkit("12.4.1") / "include/cublas.h"));
  box.pin("p/sub", "cudnn 9\nlibrary-path on\n");
  CHECK_THAT(box.output("cd p/sub; cudaenv exec printenv LD_LIBRARY_PATH"), has("12.4.1"));
}

TEST_CASE("a site root that is not mounted is named") {
  Sandbox box;
  box.variables()["CUDAENV_SITE_ROOTS"] = "/not/mounted";
  const auto [command, status] = GENERATE(table<std::string, int>(
      {{"current", 0}, {"list", 0}, {"doctor", 1}, {"use 12.4", 1}, {"exec --cuda 12.4 nvcc", 1}}));
  const Outcome outcome = box.run("cudaenv " + command, status);
  CHECK_THAT(outcome.output + outcome.errors, has("/not/mounted"));
}

TEST_CASE("a lock is not served by the same version from another source") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.pin("p", "12.4\nprofile minimal\n");
  box.output("(cd p; cudaenv lock); cd .cudaenv/versions/cuda; mv 12.4.1 12.4.1-linked");
  check_ending(box, "cd p; ~/.cudaenv/shims/nvcc", 127,
               {"cudaenv.lock", "nvidia", "12.4.1-linked"});
}

TEST_CASE("a program keeps its toolkit in another folder, and a shim does not") {
  const Sandbox box;
  set_up_project(box);
  box.pin("other", "11.8\n");
  CHECK(lines_of(box.output("cd p; cudaenv exec sh -c 'cd ../other; nvcc; cudaenv exec nvcc'")) ==
        Strings{"nvcc 12.4.1", "nvcc 11.8.0"});
}

TEST_CASE("two edits of one pin at once are both kept") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.install_cudnn("9.1.0", {"12"});
  const auto [command, file] =
      GENERATE(std::pair("local", ".cuda-version"), std::pair("global", ".cudaenv/version"));
  CHECK(box.output(fmt::format(R"sh(for round in $(seq 25); do
      rm -f {1}; cudaenv -q {0} 12.4 & cudaenv -q {0} cudnn 9; wait
      grep -c -e ^12.4 -e '^cudnn 9' {1}
    done | sort -u)sh",
                               command, file)) == "2");
  CHECK(box.output("find . -name '*.held'").empty());
}

}  // namespace
}  // namespace cudaenv::test
