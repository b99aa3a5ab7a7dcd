#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

TEST_CASE("a folder with somebody's files is not taken over as the root") {
  Sandbox box;
  box.publish("12.4.1");
  const std::string file =
      GENERATE("work/thesis.staging/a", "cache/downloads/data.zip", "cache/conda/pkgs/numpy",
               "toolchain/bin/gcc", "shims/nvcc", "projects/a/b", "notes.txt");
  write(box.home() / "mine" / file, "mine");
  const std::string before = box.output("find mine");
  box.variables()["CUDAENV_ROOT"] = box.home() / "mine";
  for (const std::string command : {"install 12.4", "clean", "rehash", "global system"}) {
    check_ending(box, "cudaenv " + command, 1,
                 {"holds files that are not cudaenv's", "mine/cudaenv"});
  }
  CHECK(box.output("find mine") == before);
}

TEST_CASE("a root is cudaenv's from its first file on, and other files in it are left alone") {
  Sandbox box;
  box.publish("12.4.1");
  box.variables()["CUDAENV_ROOT"] = box.home() / "root";
  box.output(
      "mkdir root; cudaenv list --remote; cudaenv config set auto-gcc off; cudaenv local --force "
      "12.4");
  box.output("cudaenv install 12.4 --profile minimal; rm root/shims/nvcc root/toolchain/bin/gcc");
  const Strings files{"work/thesis.staging/a", "work/old.removed/a", "cache/downloads/data.zip",
                      "toolchain/bin/gcc", "shims/nvcc"};
  for (const std::string& file : files) {
    write(box.home() / "root" / file, "mine");
  }
  box.output("cudaenv install 12.4 --force; cudaenv clean; cudaenv uninstall 12.4 --force");
  for (const std::string& file : files) {
    CHECK(read(box.home() / "root" / file) == "mine");
  }
}

TEST_CASE("what the user has copied into a toolkit outlives every command") {
  const Sandbox box;
  box.install({"12.4.0"});
  box.output(R"sh(cd .cudaenv/versions/cuda/12.4.0; echo header > include/cudnn.h
    echo library > lib64/libcudnn.so.8; ln -s libcudnn.so.8 lib64/libcudnn.so)sh");
  const auto content = [&](const std::string& folder) {
    return box.output(
        fmt::format("cd {}/targets/*; cat include/cudnn.h lib/libcudnn.so | xargs", folder));
  };
  box.output("cudaenv install 12.4.0 --force");
  CHECK(content(box.toolkit("12.4.0")) == "header library");
  box.publish("12.4.1");
  check_ending(box, "cudaenv upgrade", 0,
               {"also has the files that you added", "cudnn.h and 2 more"});
  CHECK(content(box.toolkit("12.4.1")) == "header library");
  CHECK_THAT(box.output("cudaenv prune -n"), has("12.4.0"));
  box.publish("12.9.1");
  check_ending(box, "cudaenv upgrade 12.9", 0,
               {"cudnn.h and 2 more) were not copied to CUDA 12.9.1"});
  check_ending(box, "cudaenv uninstall 12.4.0", 0, {"is now in", "kept/cuda-12.4.0"});
  CHECK(content(".cudaenv/kept/cuda-12.4.0") == "header library");
  CHECK(box.output("cudaenv uninstall 12.9 --force; ls .cudaenv/kept") == "cuda-12.4.0");
}

TEST_CASE("a component that is added does not overwrite the user's file of the same name") {
  const Sandbox box;
  box.install({"12.4.1"});
  const std::string name = box.output(
      "cp -a .cudaenv before; cudaenv install 12.4 --with cublas; cd "
      ".cudaenv/versions/cuda/12.4.1\n"
      "find targets -type f -name '*cublas*' | sort | sed -n 1p");
  box.output("rm -r .cudaenv; mv before .cudaenv");
  write(box.toolkit("12.4.1") / name, "mine");
  box.output("cudaenv install 12.4 --with cublas");
  CHECK(read(box.root() / "kept/cuda-12.4.1" / name) == "mine");
}

TEST_CASE("setup and its undoing keep the lines that the user has put between the marks") {
  const auto [shell, file] =
      GENERATE(table<std::string, std::string>({{"bash", ".bashrc"},
                                                {"zsh", ".zshrc"},
                                                {"fish", ".config/fish/config.fish"},
                                                {"tcsh", ".tcshrc"}}));
  const Sandbox box;
  write(box.home() / file, "");
  box.output(
      fmt::format("cudaenv setup {}; sed -i -e '/>>>/a first' -e '/<<</i last' {}", shell, file));
  const std::string edited = read(box.home() / file);
  box.output("CUDAENV_ROOT=~/other cudaenv setup " + shell);
  CHECK_THAT(read(box.home() / file), has("first\n") && has("last\n") && has("/other"));
  box.output("cudaenv setup " + shell);
  CHECK(read(box.home() / file) == edited);
  box.output("cudaenv setup --undo");
  CHECK(read(box.home() / file) == "first\nlast\n");
}

TEST_CASE("setup --undo leaves a start-up file that parses and does the rest") {
  const auto [before, after] =
      GENERATE(table<std::string, std::string>({{"if true; then", "fi"},
                                                {"if false; then :; else # why", "fi"},
                                                {"f() {", "}"},
                                                {"for a in b; do", "done"},
                                                {"false &&", ""}}));
  const Sandbox box;
  write(box.home() / ".bashrc", before + "\n");
  box.output(fmt::format("cudaenv setup bash; printf '%s\\n' '{}' 'echo rest' >> .bashrc", after));
  CHECK(box.output("cudaenv setup --undo; bash .bashrc") == "rest");
  CHECK_THAT(read(box.home() / ".bashrc"), !has("cudaenv"));
}

TEST_CASE("setup --undo leaves a file that parses where the user's if is between the marks") {
  const Sandbox box;
  box.output(
      "echo 'echo rest' > .bashrc; cudaenv setup bash; sed -i -e '/>>>/a if true; then' -e '/<<</i "
      "fi' .bashrc");
  CHECK(box.output("cudaenv setup --undo; bash .bashrc") == "rest");
}

TEST_CASE("upgrade changes both the pin and the lock, or neither") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.publish("12.9.1");
  box.pin("p", "12.4\nprofile minimal\n");
  // A link leads its draft into a folder where the name is too long, which stops root too.
  const std::string stuck = GENERATE("cudaenv.lock", ".cuda-version");
  const std::string far = std::string(240, 'x');
  box.output(fmt::format("cd p; cudaenv lock; mv {0} {1}; ln -s {1} {0}", stuck, far));
  const std::string before = box.output("cat p/.cuda-version p/cudaenv.lock");
  check_ending(box, "cd p; cudaenv upgrade 12.9", 1, {"too long"});
  CHECK(box.output("cat p/.cuda-version p/cudaenv.lock") == before);
  CHECK(box.output(fmt::format(
            "cd p; mv {} {}; cudaenv upgrade 12.9 >&2; cudaenv install --locked; cudaenv exec nvcc",
            far, stuck)) == "nvcc 12.9.1");
}

TEST_CASE("a mirror keeps the index page that another tool has written") {
  const Sandbox box;
  box.publish("12.4.1");
  const Path page = box.home() / "copy/compute/cuda/redist/index.html";
  write(page, "<p>ours</p>\n");
  box.output("cudaenv mirror copy 12.4 --profile minimal");
  CHECK_THAT(read(page), has("<p>ours</p>") && has("redistrib_12.4.1.json"));
}

}  // namespace
}  // namespace cudaenv::test
