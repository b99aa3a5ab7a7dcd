// What the benchmark's figures rest on, counted and not timed.

#include "support/testing.hpp"

namespace cudaenv::test {

TEST_CASE("the program that shells call loads neither libcurl nor libarchive") {
  const Sandbox box;
  box.install({"12.4.1"});
  const std::string command = GENERATE("init bash", "--shell-code bash use 12.4",
                                       "--shell-code bash hook", "exec true", "current --short");
  box.output("strace -o trace -e trace=%file cudaenv " + command);
  CHECK_THAT(read(box.home() / "trace"),
             has("libc.so") && !has("libcurl") && !has("libcrypto") && !has("libarchive"));
}

TEST_CASE("run with no pin needs the complete program only to install, and both choose alike") {
  const Sandbox box;
  box.install({"12.9.1"});
  box.publish("12.4.1");
  publish_cudnn(box.mirror(), "9.1.0", {"12"});
  write(box.home() / "p/Dockerfile", "FROM nvidia/cuda:12.4.1-devel-ubuntu22.04");
  write(box.home() / "p/a.cu", "#include <cudnn.h>\n");
  const auto run = [&] {
    return box.run(
        "cd p; strace -o ../trace -e trace=%file cudaenv run -- env | grep -v /journal-");
  };
  const Outcome first = run();
  CHECK_THAT(read(box.home() / "trace"), has("libcurl"));
  const Outcome second = run();
  CHECK_THAT(read(box.home() / "trace"), !has("libcurl"));
  CHECK(second.output == first.output);
  CHECK(lines_of(second.errors).front() == lines_of(first.errors).front());

  write(box.home() / "p/b.cu", "#include <curand.h>\n");
  CHECK_THAT(run().errors, has("Added to CUDA 12.4.1"));
}

TEST_CASE("a shim's file-system calls are few and do not grow with the installs", "[native]") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.pin("project", "12.4");
  const std::string count =
      "mkdir -p project/a/b/c/d/e; cd project/a/b/c/d/e\n"
      "~/.cudaenv/shims/nvcc > /dev/null\n"
      "strace -o ~/trace -e trace=%file ~/.cudaenv/shims/nvcc > /dev/null\n"
      "sed '1d; /execve/,$d' ~/trace | grep -c \"\\\"$HOME\"";
  box.output("cd project; ~/.cudaenv/shims/nvcc");  // The first call of the hour notes the use.
  const std::string few = box.output(count);
  CHECK(parse_number(few).value() <= 24);
  box.output("for minor in $(seq 5 53); do mkdir .cudaenv/versions/cuda/12.$minor.0; done");
  CHECK(box.output(count) == few);
}

TEST_CASE("use asks for one verdict", "[native]") {
  const Sandbox box;
  box.install({"12.4.1"});

  box.output("strace -o trace -e trace=%file cudaenv --shell-code bash use 12.4");
  CHECK(count_of(read(box.home() / "trace"), "machine.json") == 1);
}

}  // namespace cudaenv::test
