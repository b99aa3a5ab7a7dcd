#include "real/real.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

TEST_CASE("real nvcc builds where there is no compiler, or only one that is too new", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  hide_compilers(box);
  std::string finding = "gcc-missing";
  Strings builds{"nvcc sum.cu -o program",
                 "cmake -S . -B b >&2; cmake --build b >&2; cp b/sum program"};
  if (GENERATE(false, true)) {
    for (const char* name : {"gcc", "g++", "cc", "c++"}) {
      write_program(box.bin() / name, "case $1 in -dump*) echo 15.2.0 ;; *) exit 1 ;; esac");
    }
    finding = "gcc-too-new";
    builds = {"make -s by-name; cp by-name program", "make -s by-variable; cp by-variable program",
              "meson setup m >&2; ninja -C m >&2; cp m/sum program"};
  }
  const std::string install = "cudaenv install 12.4 --profile minimal";
  CHECK_THAT(box.output(install + " --dry-run"), has("gxx_impl"));
  check_ending(box, install + " --no-gcc", 0, {});
  CHECK_THAT(box.output("cudaenv check --json"), has(finding));
  check_ending(box, install, 0, {"also installs gcc", "MB"});
  const std::string gcc = box.output("cudaenv list gcc --bare | cut -d. -f1");
  for (const std::string& build : builds) {
    CHECK(box.output(fmt::format("cd project; cudaenv exec sh -ec '{}'; env -i ./program",
                                 build)) == "12.4 " + gcc + " 6");
  }
  CHECK_THAT(box.output("/usr/bin/readelf -d project/program"),
             has("libstdc++.so.6") && !has("versions/gcc"));
}

TEST_CASE("a locked gcc comes from a mirror, and its programs run on an older libstdc++",
          "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  box.pin(".", "gcc 14\n");
  box.output(fmt::format("cudaenv lock; cudaenv mirror '{}'", box.mirror().string()));
  box.variables().erase("CUDAENV_SOURCE");
  box.variables().erase("CONDA_PKGS_DIRS");
  box.variables()["https_proxy"] = "http://127.0.0.1:1";
  box.output("cudaenv install --locked");
  CHECK_FALSE(box.server().take_requests("gxx_impl").empty());
  write(box.home() / "a.cpp",
        "#include <iostream>\n#include <zlib.h>\nint main() { try { throw __GNUC__; } "
        "catch (int major) { std::cout << major << (zlibVersion() != nullptr); } }");
  CHECK(box.output("cudaenv exec sh -c '$CXX -fopenmp a.cpp -lz'; env -i ./a.out") == "141");
  CHECK_THAT(box.output("cudaenv uninstall gcc 14 --force; cudaenv list"), !has("gcc"));
}

}  // namespace
}  // namespace cudaenv::test
