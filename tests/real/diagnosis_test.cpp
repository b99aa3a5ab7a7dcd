#include "cudaenv/base/error.hpp"
#include "cudaenv/binary/binary.hpp"
#include "real/real.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// The targets that a command names as sm_NN or compute_NN, as one sorted line of numbers.
std::string targets_in(const Sandbox& box, const std::string& command) {
  return box.output(
      "cudaenv exec -- " + command +
      " | { grep -oE '(sm|compute)_[0-9]+a?' || :; } | cut -d_ -f2 | sort -u | xargs");
}

void check_against_cuobjdump(const Sandbox& box, const std::string& file) {
  INFO(file);
  const std::string inspect = fmt::format("cudaenv inspect {} --json | jq ", file);
  CHECK(targets_in(box, inspect + ".machine_code") ==
        targets_in(box, "cuobjdump --all-fatbin --list-elf " + file));
  CHECK(targets_in(box, inspect + ".ptx") ==
        targets_in(box, "cuobjdump --all-fatbin --list-ptx " + file));
}

/// Whatever the bytes, parsing ends with a result or an Error.
std::size_t count_refusals(std::string bytes) {
  std::size_t refusals = 0;
  const auto attempt = [&](std::string_view input) {
    try {
      parse_binary(input);
    } catch (const Error&) {
      ++refusals;
    }
  };
  for (std::size_t at = 0; at < bytes.size(); at += 7) {
    attempt(std::string_view(bytes).substr(0, at));
    const char original = std::exchange(bytes[at], '\xFF');
    attempt(bytes);
    bytes[at] = original;
  }
  return refusals;
}

}  // namespace

TEST_CASE("inspect agrees with cuobjdump and survives damage", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  const std::string series = GENERATE("12.4", "13.2");
  write(box.home() / "k.cu", "__global__ void k(int* p) { *p = 1; }\nint main() {}\n");
  box.output("cudaenv install --profile minimal --with cuobjdump " + series +
             R"sh(; eval "$(cudaenv env)"
nvcc -c k.cu -Xfatbin -compress-all -gencode arch=compute_75,code=sm_75 -gencode 'arch=compute_80,code=[sm_86,compute_80]' -gencode arch=compute_90a,code=sm_90a
nvcc -arch=sm_75 k.o -cudart shared -o program; ar rc libk.a k.o; nvcc -dc -arch=sm_89 k.cu -o relocatable.o)sh");
  for (const char* file : {"k.o", "program", "libk.a", "relocatable.o"}) {
    check_against_cuobjdump(box, file);
  }
  const auto code_on = [&](const std::string& machine, int status = 0) {
    return json_at(box.run("cudaenv exec cudaenv inspect program --json " + machine, status).output,
                   "/findings/0/code");
  };
  CHECK(code_on("--gpu 'RTX 4090'") == "code-native");
  CHECK(code_on("--gpu 'RTX 5090'") == "code-jit");
  CHECK(code_on("--gpu A100 --driver 535", 3) == "code-ptx-too-new");
  CHECK(code_on("--gpu 'GTX 1070'", 3) == "code-none");
  CHECK_THAT(box.output("cudaenv exec cudaenv inspect program --gpu A100"),
             has("-conda/lib64/libcudart.so") && has("arch=compute_80,code=sm_80"));
  CHECK_THAT(box.output("cudaenv inspect program"), has("is not found"));
  const std::string object = read(box.home() / "k.o");
  CHECK(count_refusals(object) >= object.size() / 7);
  check_ending(box, "head -c 9000 program > cut; cudaenv inspect cut", 1, {"cut: it is cut off"});
}

TEST_CASE("verify and each and inspect work with real toolkits and cuDNN", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  copy_project(box, "p");
  box.output(
      "cudaenv install 12.4 cudnn 9.10.2 --profile minimal --with cuobjdump; cudaenv install 13.2 "
      "--profile minimal; cudaenv install 10.2");
  CHECK_THAT(box.output("CUDAENV_CUDNN_VERSION=9 cudaenv verify"),
             has("runtime: header 12040, library 12040") &&
                 has("cuDNN: header 91002, library 91002") && !has("failed"));
  CHECK_THAT(box.output("CUDAENV_VERSION=13.2 cudaenv verify"), has("library 13020"));
  CHECK_THAT(box.output("CUDAENV_VERSION=10.2 cudaenv verify"),
             has("libcudart.so of CUDA 10.2-conda loads") && has("runtime only"));
  CHECK(box.attempt("cudaenv exec --cudnn 9 cudaenv doctor").status == 0);
  CHECK(box.output("cudaenv -q each --cuda 12.4,13.2 -- sh -c 'nvcc -cudart shared p/versions.cu "
                   "-o $CUDAENV_PAIR && ./$CUDAENV_PAIR' >&2\n"
                   "cat cudaenv-each/*") == "12040 12040\n13020 13020");
  CHECK_THAT(
      box.output("cudaenv inspect $(cudaenv prefix cudnn 9)/lib/libcudnn_engines_precompiled.so"),
      has("sm_80") && has("sm_90"));
}

TEST_CASE("the second half of quickstart gets by with conda-forge alone", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  box.variables()["CUDAENV_MIRROR"] = "http://127.0.0.1:1";
  box.variables()["CUDAENV_SOURCE"] = "nvidia,conda";
  box.set_driver("550.54.15");
  CHECK_THAT(
      box.output(fmt::format("'{}/scripts/first-toolkit' cudaenv", source_directory().string())),
      has("library 12040") && has("cudaenv setup"));
  CHECK(box.output("cudaenv global") == "12.4-conda");
}

}  // namespace cudaenv::test
