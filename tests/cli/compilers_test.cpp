#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

void add_gcc(const Sandbox& box, const std::string& name, const std::string& version) {
  write_program(box.bin() / name, "echo " + version);
}

/// A toolkit whose header admits gcc up to `limit`, and whose nvcc shows what it is given.
void install_with_limit(const Sandbox& box, const std::string& version, const std::string& limit) {
  box.install({version});
  write(box.toolkit(version) / "include/crt/host_config.h",
        fmt::format("#if __GNUC__ > {}\n\n#error -- unsupported GNU version!\n#endif\n", limit));
  write_program(box.toolkit(version) / "bin/nvcc", R"(echo "$NVCC_PREPEND_FLAGS|$*|$CUDAHOSTCXX")");
}

/// As `install gcc` leaves it, less the compiler.
Path add_managed_gcc(const Sandbox& box, const std::string& version) {
  Path tree = box.root() / "versions/gcc" / (version + "-conda");
  write_program(tree / "bin/g++", "echo managed g++ " + version);
  write_program(tree / "bin/gcc", "echo managed gcc " + version);
  make_directories(tree / "binutils");
  return tree;
}

TEST_CASE("a fitting gcc is handed to nvcc and CMake unless the user has chosen") {
  Sandbox box;
  box.variables().erase("CUDAENV_MACHINE");
  install_with_limit(box, "12.1.1", "8");
  install_with_limit(box, "11.4.4", "8");
  add_gcc(box, "g++", "13.2.0");
  CHECK(box.output("cudaenv exec nvcc x") == "|x|");
  CHECK_THAT(box.output("cudaenv check"), has("needs gcc 8") && has("cudaenv install gcc 8"));
  add_gcc(box, "g++-7", "7.5.0");
  add_gcc(box, "g++-8", "8.5.0");
  const std::string gcc = box.bin() / "g++-8";
  CHECK_THAT(box.output("cudaenv check"), has("makes it use gcc 8"));
  CHECK(box.output("NVCC_PREPEND_FLAGS=-O3 .cudaenv/shims/nvcc x") ==
        fmt::format("-ccbin={0} -O3|x|{0}", gcc));
  CHECK(box.output("eval \"$(cudaenv env 11.4)\"; nvcc x; nvcc -ccbin mine") ==
        fmt::format("|-ccbin {0} x|{0}\n|-ccbin mine|{0}", gcc));
  CHECK(box.output("CUDAHOSTCXX=mine cudaenv exec nvcc x") == "|x|mine");
  CHECK(box.output("NVCC_CCBIN=g++-7 cudaenv exec nvcc x") == "-ccbin=g++-7|x|g++-7");
  CHECK_THAT(box.output("CUDAHOSTCXX=g++ cudaenv check"), has("CUDAHOSTCXX names that compiler"));
  write(box.root() / "config", "host-compiler g++-7\n");
  CHECK_THAT(box.output("cudaenv exec nvcc x"), has("g++-7"));
  CHECK(box.output("CUDAENV_HOST_COMPILER=off cudaenv exec nvcc x") == "|x|");
  check_ending(box, "CUDAENV_HOST_COMPILER=g++-1 cudaenv exec nvcc", 1,
               {"CUDAENV_HOST_COMPILER", "no compiler"});
}

TEST_CASE("every build tool finds the fitting gcc, and a CC or CXX of the user's stays") {
  Sandbox box;
  box.variables().erase("CUDAENV_MACHINE");
  install_with_limit(box, "12.1.1", "8");
  install_with_limit(box, "12.4.1", "99");
  add_gcc(box, "g++-8", "8.5.0");
  add_gcc(box, "gcc-8", "8.5.1");
  const std::string look =
      " sh -c 'echo $(g++ -dumpversion) $(cc -dumpversion) ${CXX-unset} ${CC-unset}'";
  CHECK(box.output("cudaenv exec" + look) ==
        fmt::format("8.5.0 8.5.1 {0}/g++-8 {0}/gcc-8", box.bin().string()));
  CHECK(box.output("cudaenv exec --cuda 12.4" + look) == box.output(look));
  CHECK_THAT(box.output("CXX=/usr/bin/g++ cudaenv exec" + look), has(" /usr/bin/g++ "));
  CHECK_THAT(box.output("CXX=/usr/bin/g++ cudaenv check"),
             has("your CXX is gcc") && has("limited"));
  // As in a root that an earlier release made.
  CHECK_THAT(box.output("rm -r .cudaenv/toolchain; cudaenv exec" + look), has("8.5.0 8.5.1"));
}

TEST_CASE("check names the gcc that nvcc gets") {
  Sandbox box;
  box.variables().erase("CUDAENV_MACHINE");
  install_with_limit(box, "12.1.1", "8");
  write_program(box.home() / "own/g++", "echo 7.5.0");
  const auto [setup, expected] = GENERATE(table<std::string, std::string>({
      {"export CXX=~/own/g++", "7.5.0"},
      {"export CXX=~/own/g++; cp own/g++ ../bin/g++-8; sed -i s/7.5/8.1/ ../bin/g++-8", "7.5.0"},
      {"export CXX=/usr/bin/g++; cp own/g++ ../bin/g++-7", "7"},
      {"cudaenv config set host-compiler own/g++", "7.5.0"},
  }));
  CHECK_THAT(box.output(setup + "; cudaenv check"), has("makes it use gcc " + expected));
  CHECK(box.output(setup + "; cudaenv exec sh -c '$CUDAHOSTCXX'") == "7.5.0");
}

TEST_CASE("an nvcc that is reached through the shims keeps its toolkit in another project") {
  Sandbox box;
  install_with_limit(box, "11.4.4", "8");
  box.install({"12.4.1"});
  add_gcc(box, "g++-8", "8.5.0");
  box.pin("other", "12.4");
  CHECK_THAT(box.output("cudaenv exec sh -c 'cd other; nvcc'"), has("-ccbin"));
  CHECK(box.output("cudaenv exec sh -c 'cd other; cudaenv exec nvcc'") == "nvcc 12.4.1");
  CHECK(box.output("cudaenv exec sh -c 'CUDAENV_VERSION=12 nvcc'") == "nvcc 12.4.1");
}

TEST_CASE("a setting that is too new for one toolkit does not spoil it, and is named") {
  Sandbox box;
  box.variables().erase("CUDAENV_MACHINE");
  install_with_limit(box, "12.4.1", "98");
  install_with_limit(box, "12.8.1", "99");
  add_gcc(box, "g++-99", "99.1.0");
  write(box.root() / "config", "host-compiler g++-99\n");
  CHECK(box.output("cudaenv exec nvcc x") == "|x|");
  CHECK_THAT(box.output("cudaenv exec --cuda 12.8 nvcc x"), has("g++-99"));
  CHECK_THAT(box.output("cudaenv check"),
             has("host-compiler setting") && has("config:1") && !has("limited"));
}

TEST_CASE("a gcc with no g++ is no compiler, and a lone numbered one is", "[native]") {
  Sandbox box;
  box.variables().erase("CUDAENV_MACHINE");
  install_with_limit(box, "12.4.1", "13");
  box.output(fmt::format("ln -s /bin/sh '{}'", box.bin().string()));
  const std::string alone = fmt::format("PATH='{}' cudaenv ", box.bin().string());
  add_gcc(box, "gcc", "12.2.0");
  CHECK_THAT(box.output(alone + "check"), has("there is none"));
  check_ending(box, alone + "install 12.4", 0,
               {"this machine has no compiler for", "`cudaenv install gcc 1", "--source conda`"});
  CHECK_THAT(box.run("CUDAENV_AUTO_GCC=off " + alone + "install 12.4").errors, !has("no compiler"));
  write_program(box.bin() / "micromamba", "echo no network >&2; exit 1");
  check_ending(box, alone + "install 12.4 --source nvidia,conda", 0,
               {"no network", "`cudaenv install gcc 1"});
  add_gcc(box, "g++-12", "12.2.0");
  CHECK_THAT(box.output(alone + "check"), has("makes it use gcc 12"));
  CHECK_THAT(box.output(alone + "exec nvcc"), has("-ccbin=" + (box.bin() / "g++-12").string()));
}

TEST_CASE("an installed gcc serves the toolkits that need it, and all builds once it is selected") {
  Sandbox box;
  install_with_limit(box, "12.1.1", "8");
  install_with_limit(box, "12.4.1", "99");
  const Path tree = add_managed_gcc(box, "8.5.0");
  add_managed_gcc(box, "9.5.0");
  CHECK(box.output("cudaenv exec g++") == "managed g++ 8.5.0");
  CHECK_THAT(box.output("cudaenv env 12.4"), !has("versions/gcc"));
  CHECK(lines_of(
            box.type("bash", {"cudaenv use 12.4 gcc 9", "$CC", "cudaenv use 12.1", "g++", "$CXX"})
                .output) == Strings{"managed gcc 9.5.0", "managed g++ 8.5.0", "managed g++ 8.5.0"});
  CHECK(box.output("CUDAENV_ROOT=~/mine CUDAENV_SITE_ROOTS=~/.cudaenv cudaenv exec g++") ==
        "managed g++ 8.5.0");
  CHECK(box.output("cudaenv modulefiles m; ls m/.for-cuda/12.1.1/gcc") == "8.5.0-conda.lua");
  CHECK_THAT(read(box.home() / "m/.for-cuda/12.1.1/gcc/8.5.0-conda.lua"), has(tree / "bin/g++"));
}

TEST_CASE("the overlay keeps glibc's sinpi from nvcc, also in a tree that lacks it") {
  Sandbox box;
  Components parts = toolkit_components("12.4.1");
  parts["cuda_nvcc"] = {
      program("bin/nvcc",
              "[ $1 = --version ] || exec gcc -E -P -D__CUDACC__ -I$CUDA_HOME/include \"$@\""),
      {"include/math_functions.h", ""},
      {"include/crt/host_config.h", "\n#if __GNUC__ > 99\n#error unsupported GNU version\n"}};
  publish_toolkit(box.mirror(), "12.4.1", parts);
  write(box.home() / "glibc/bits/mathcalls.h", "double sinpi(double);\n");
  write(box.home() / "a.c", "#include <bits/mathcalls.h>\nsinpi(1)\n");
  const std::string compile = ".cudaenv/shims/nvcc -isystem glibc a.c | xargs";
  CHECK(box.output("cudaenv install 12.4; " + compile) == "double __glibc_sinpi(double); sinpi(1)");
  if (!k_sanitized) {
    CHECK_THAT(box.output("rm -r .cudaenv/versions/cuda/12.4.1/include/bits; " + compile),
               has("__glibc_sinpi"));
  }
}

TEST_CASE("a library that this machine cannot load gives way to an older one, or is refused",
          "[native]") {
  Sandbox box;
  box.install({"12.4.1"});
  box.output(R"sh(echo 'GLIBCXX_3.4.99 { global: later; };' > map
    echo 'void later() {}' | gcc -shared -xc - -Wl,--version-script=map,-soname,libstdc++.so.6 -o new.so
    echo 'void later(); void f() { later(); }' | gcc -shared -fPIC -xc - -xnone new.so -o needy.so)sh");
  publish_cudnn(box.mirror(), "9.1.0", {"12"});
  publish_library(
      box.mirror(), "cudnn", "cudnn", "9.2.0",
      {{"12", {{"include/cudnn.h", ""}, {"lib/libcudnn.so.9", read(box.home() / "needy.so")}}}});
  check_ending(box, "cudaenv install cudnn 9.2", 1, {"GLIBCXX_3.4.99", "libstdc++", "--force"});
  check_ending(box, "cudaenv install cudnn 9", 0, {"cannot be loaded", "Installed cuDNN 9.1.0"});
  box.output("cudaenv install cudnn 9.2 --force; cudaenv global cudnn 9.2");
  for (const char* command : {"doctor", "verify"}) {
    check_ending(box, fmt::format("cudaenv {} >&2", command), 1, {"GLIBCXX_3.4.99"});
  }
}

}  // namespace
}  // namespace cudaenv::test
