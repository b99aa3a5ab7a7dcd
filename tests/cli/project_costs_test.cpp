// Projects whose files are large, or hold secrets. Nothing is timed: a quadratic step would hang.

#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

std::string many_times(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) {
    all += text;
  }
  return all;
}

/// `pattern` once for each number below `count`, which takes the place of its `@`.
std::string many_numbered(std::string_view pattern, std::size_t count) {
  std::string all;
  for (std::size_t number = 0; number < count; ++number) {
    all += replace_all(pattern, "@", std::to_string(number));
  }
  return all;
}

std::string detect_under_cap(const Sandbox& box) {
  return box.output(with_memory_cap() + "cudaenv detect --json p");
}

TEST_CASE("the last word of a long call or line of a build file counts") {
  const Sandbox box;
  SECTION("find_library") {
    write(box.home() / "p/CMakeLists.txt",
          "find_library(x " + many_times("a ", 200'000) + "cufft)");
  }
  SECTION("a long option that is tested often") {
    write(box.home() / "p/CMakeLists.txt", "option(A text " + std::string(2'000'000, 'y') + ")\n" +
                                               many_times("if(A)\nendif()\n", 10'000) +
                                               "if(A)\ntarget_link_libraries(a cufft)\nendif()");
  }
  SECTION("a long condition around many folders") {
    write(box.home() / "p/CMakeLists.txt",
          fmt::format("option({0} text OFF)\nif({0})\n{1}endif()\ntarget_link_libraries(a cufft)",
                      std::string(200'000, 'A'), many_numbered("add_subdirectory(d@)\n", 5'000)));
  }
  SECTION("a long name of a Makefile's variable") {
    write(box.home() / "p/Makefile",
          std::string(500'000, 'L') + " = " + many_times("a ", 100'000) + "-lcufft");
  }
  CHECK_THAT(json_at(detect_under_cap(box), "/components"), has("libcufft"));
}

TEST_CASE("the last line of a long list of requirements counts") {
  const auto [line, count] = GENERATE(std::pair("a\n", 600'000U), std::pair("torch\n", 20'000U),
                                      std::pair("-r none\n", 1'000'000U));
  CAPTURE(line);
  const Sandbox box;
  write(box.home() / "p/requirements.txt", many_times(line, count) + "torch==2.1.0+cu118");
  CHECK(json_at(detect_under_cap(box), "/cuda") == "11.8");
}

TEST_CASE("many requirements do not each read a long address") {
  const Sandbox box;
  write(box.home() / "p/pyproject.toml",
        "[project]\ndependencies = [" + many_times("'torch',", 5'000) +
            "]\n[tool.uv]\nindex-url = '" + many_times("a/", 100'000) + "cu118'");
  CHECK(json_at(detect_under_cap(box), "/cuda") == "11.8");
}

TEST_CASE("what would cost far more than its size is noted, and the rest still counts") {
  const Sandbox box;
  std::string note;
  SECTION("values") {
    write(box.home() / "p/uv.lock", "a = [" + many_times("{},", 2'000'000) + "]");
    note = "too many values";
  }
  SECTION("tables") {
    write(box.home() / "p/uv.lock", many_numbered("a@" + many_times(".b", 50) + " = 1\n", 3'000));
    note = "too many tables";
  }
  SECTION("a pin") {
    write(box.home() / "p/.cuda-version", many_times("a\n", 4'000'000));
    note = "larger than 64 KiB";
  }
  SECTION("variables") {
    write(box.home() / "p/Dockerfile",
          "ARG A=" + many_times("a;", 150) + many_times("\nRUN " + many_times("$A ", 5'000), 10));
    note = "too large once its variables are expanded";
  }
  SECTION("one file that many lists include") {
    write(box.home() / "p/common", "#" + std::string(7'000'000, ' '));
    box.output("for each in $(seq 500); do echo -r common > p/requirements-$each.txt; done");
    note = "included twice";
  }
  write(box.home() / "p/compose.yml", "image: nvidia/cuda:12.4.1");
  const std::string json = detect_under_cap(box);
  CHECK(json_at(json, "/cuda") == "12.4");
  CHECK_THAT(json_at(json, "/findings/0/message"), has(note));
}

TEST_CASE("detect shows no password or token of a project's") {
  const Sandbox box;
  write(box.home() / "p/requirements.txt",
        "-r https://bob:SECRET@example.org/r.txt\n"
        "-c https://example.org/t/SECRET/c.txt\n"
        "-r example.org/r.txt?SECRET\n"
        "--extra-index-url https://bob:SECRET@example.org/whl/cu121\n"
        "torchvision==0.18.0+cu121 https://bob:SECRET@example.org\n"
        "https://example.org/?f=torchaudio-2.3.0+cu121&token=SECRET-cp310-linux_x86_64.whl\n");
  write(box.home() / "p/sub/requirements.txt", "torch==2.3.0+cu121?token=SECRET\n");
  write(box.home() / "p/environment.yml",
        "channels: [https://example.org/t/SECRET/nvidia/label/cuda-12.1.0]\n"
        "dependencies: ['https://example.org/t/SECRET/a::cuda=12.1']\n");
  write(box.home() / "p/.cuda-version", "arch https://bob:SECRET@example.org\n");
  CHECK_THAT(lowercase(box.output("cudaenv detect p 2>&1; cudaenv detect --json p 2>&1")),
             has("cuda 12.1") && has("requirements.txt:1: an address") && !has("secret") &&
                 !has("example.org"));
}

}  // namespace
}  // namespace cudaenv::test
