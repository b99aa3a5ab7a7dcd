#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// A project `p`, an RTX 4090, and toolkits whose nvcc prints its call, or fails with $SAY.
class OldProject : public Sandbox {
 public:
  explicit OldProject(const std::string& home_name = "home") : Sandbox(home_name) {
    for (const char* version : {"12.4.1", "12.9.1", "13.0.1"}) {
      Components parts = toolkit_components(version);
      parts["cuda_nvcc"].front() = program(
          "bin/nvcc",
          fmt::format("[ -z \"$SAY\" ] || {{ echo \"$SAY\" >&2; exit 2; }}\necho nvcc {} \"$@\"",
                      version));
      parts["libcurand"] = {{"include/curand.h", "#define DICE 6\n"},
                            {"lib/libcurand.so", "/* a linker script */\n"}};
      publish_toolkit(mirror(), version, parts);
    }
    set_machine(R"("driver": "580.65.06", "gpus": ["RTX 4090"])");
    make_directories(home() / "p/.git");
  }

  void add(const std::string& name, const std::string& text) const {
    write(home() / "p" / name, text);
  }
  std::string in_project(const std::string& script) const { return output("cd p; " + script); }
  Outcome build(const std::string& words, int status = 0) const {
    return run("cd p; cudaenv run " + words, status);
  }
};

constexpr const char* k_for_the_gpu =
    "-gencode=arch=compute_50,code=compute_50 -gencode=arch=compute_50,code=sm_89";

TEST_CASE("run alone changes nvcc's calls, and says each kind of change once") {
  const OldProject box;
  box.add(
      "Makefile",
      "all:\n\t@nvcc -arch=sm_35 a.cu\n\t@$(CUDA_HOME)/bin/nvcc -ccbin g++-4.8 -arch sm_35 b.cu");
  const Outcome outcome = box.build("-- make");
  CHECK(outcome.output ==
        fmt::format("nvcc 12.9.1 a.cu {0}\nnvcc 12.9.1 b.cu {0}\n", k_for_the_gpu));
  CHECK(count_of(
            outcome.errors,
            "note: the build asks for sm_35, so cudaenv compiled it for your RTX 4090 (sm_89)") ==
        1);
  CHECK(count_of(outcome.errors, "note: the build tells nvcc to use g++-4.8") == 1);
  CHECK(count_of(outcome.errors, "note:") == 2);
  for (const char* way :
       {"cudaenv run --verbatim --cuda 12.9 --", "cudaenv exec --cuda 12.9 --",
        "cudaenv run -- cudaenv exec --", "CUDAENV_VERSION=12.9 PATH=~/.cudaenv/shims:$PATH"}) {
    CHECK(box.in_project(std::string(way) + " nvcc -arch=sm_35 a.cu") ==
          "nvcc 12.9.1 -arch=sm_35 a.cu");
  }
  const Outcome fitting = box.build("-- nvcc '-DA=b  c' -arch sm_86 a.cu -lcublas");
  CHECK(fitting.output == "nvcc 12.9.1 -DA=b  c -arch sm_86 a.cu -lcublas\n");
  CHECK_THAT(fitting.errors, !has("note:"));
  CHECK(box.output("find .cudaenv -name 'journal*'").empty());
}

TEST_CASE(
    "targets are mended in option files and in nvcc's variables, and other files stay files") {
  const OldProject box;
  box.add("outer", "-O2 --options-file inner");
  box.add("inner",
          "\"-DA=b c\" -DC='1'\r\n-gencode arch=compute_30,code=\\\"sm_30,compute_30\\\"\r\n");
  box.add("plain", "-O3");
  box.add("loop", "-optf loop");
  const Strings words =
      split_words(box.in_project("cudaenv run nvcc -optf plain -optf=outer a.cu"));
  CHECK(join(words, " ") ==
        fmt::format("nvcc 12.9.1 -optf plain -optf {} a.cu {}", words.at(5), k_for_the_gpu));
  CHECK(read(words.at(5)) == "-O2 \"-DA=b c\" -DC='1' ");
  CHECK(box.in_project("NVCC_APPEND_FLAGS='-arch=sm_35 -G' cudaenv run nvcc a.cu") ==
        fmt::format("nvcc 12.9.1 a.cu -G {}", k_for_the_gpu));
  CHECK(box.in_project("cudaenv run nvcc -optf loop a.cu") == "nvcc 12.9.1 -optf loop a.cu");
}

TEST_CASE("with no GPU the pin's arch is added, and a view works without run's variables") {
  const OldProject box;
  box.set_driver("580.65.06");
  box.pin("p", "12.4\narch 86");
  const std::string nvcc = box.in_project("cudaenv run printenv CUDACXX");
  CHECK(box.output("env -i " + nvcc + " -arch=sm_30 a.cu") ==
        "nvcc 12.4.1 a.cu " + replace_all(k_for_the_gpu, "89", "86"));
  check_ending(box, "cd p; cudaenv run --cuda 12.9 " + nvcc + " a.cu", 1,
               {"configured with CUDA 12.4.1", "`cudaenv run` is using CUDA 12.9.1"});
  box.set_machine(R"("gpus": ["H100"])");
  CHECK_THAT(box.in_project("cudaenv run " + nvcc + " -arch=sm_30 a.cu"), has("code=sm_90"));
  box.output("cudaenv uninstall 12.4.1");
  CHECK(list_directory(box.root() / "views") == Strings{"12.9.1"});
}

TEST_CASE("under run, /usr/local/cuda and its numbered forms are the chosen toolkit", "[native]") {
  const OldProject box(GENERATE("home", "a home"));
  const std::string path = GENERATE("/usr/local/cuda", "/usr/local/cuda-8.0");
  box.pin("p", GENERATE("12.4", "12.4\nprofile minimal"));
  box.add("config/make.config", "CUDA = " + path);
  box.add("Makefile", R"(include config/make.config
all: $(CUDA)/include/cuda.h
	@$(CUDA)/bin/nvcc
	@test -x $(CUDA)/bin/nvcc && cd $(CUDA)/bin && ./nvcc
	@PATH=$(CUDA)/bin:/usr/bin env nvcc
	@cat $(CUDA)/lib64/libcudart.so.12; echo
	@python3 -c 'import os; print(os.listdir("$(CUDA)/nvvm/bin")[0])'
	@find $(CUDA)/include/ -name cuda.h -size -2
	@! test -e $(CUDA)/compat/nvcc)");
  const Outcome outcome = box.build("-- make");
  CHECK(lines_of(outcome.output) == Strings{"nvcc 12.4.1", "nvcc 12.4.1", "nvcc 12.4.1", "12.4.1",
                                            "cicc", path + "/include/cuda.h"});
  CHECK(count_of(outcome.errors, "note: the build names " + path +
                                     ", so cudaenv redirected that path to CUDA 12.4.1") == 1);
  check_ending(
      box, "cd p; cudaenv run -- env -i true", 0,
      {"cannot redirect /usr/local/cuda to CUDA 12.4.1 for a command that runs through `env -i`"});
  check_ending(box, "cd p; cudaenv run --verbatim -- true", 0,
               {"make.config:1 uses the path /usr/local/cuda, which cudaenv will not redirect"});
}

TEST_CASE("the path map looks up no symbol for an allocator that is still starting", "[native]") {
  const OldProject box;
  box.add("Makefile", "CUDA = /usr/local/cuda\n");
  // Before glibc 2.34, dlsym would call that allocator, and wait for ever.
  box.add("early.c", R"(#include <fcntl.h>
#include <unistd.h>
static int is_starting, found;
void* dlsym(void* handle, const char* name) { if (is_starting) _exit(9); return 0; }
static void start(void) {
  char target[99];
  is_starting = 1;
  found = (readlink("/proc/self/exe", target, 99) > 0) + (open("/", O_RDONLY) >= 0) + !access("/", R_OK);
  is_starting = 0;
}
__attribute__((section(".preinit_array"), used)) static void (*first)(void) = start;
int main(void) { return found != 3 || access("/usr/local/cuda/bin/nvcc", X_OK); }
)");
  box.in_project("/usr/bin/gcc -rdynamic early.c -o early");
  CHECK_THAT(box.build("-- sh -c ./early").errors, has("the build names /usr/local/cuda"));
}

TEST_CASE("the path map is loaded only where the path is named, and writes into no toolkit",
          "[native]") {
  const OldProject box;
  box.add("Makefile", "# Not /usr/local/cuda.");
  CHECK(box.in_project("cudaenv run -- sh -c 'echo -$LD_PRELOAD'") == "-");
  CHECK(box.in_project("cudaenv run /usr/local/cuda-7.5/bin/nvcc") == "nvcc 12.9.1");
  CHECK(box.in_project("NVCC=/usr/local/cuda-7.5/bin/nvcc cudaenv run sh -c '$NVCC'") ==
        "nvcc 12.9.1");
  const std::string list =
      "find .cudaenv/versions .cudaenv/views -not -path '*/.cudaenv/*/.cudaenv*' | sort";
  const std::string before = box.output(list);
  box.add("install.sh", R"(to=/usr/local/cuda-7.5/include
    cp Makefile $to; install Makefile $to; touch $to/a; rm -rf $to/thrust; tar c Makefile | tar -C $to -x
    touch "$(realpath $to)/b"; cd $to && { touch c; mkdir d; ln -s a e; rm cuda.h; mv thrust f; echo tried; })");
  CHECK(box.in_project("cudaenv run sh install.sh") == "tried");
  CHECK(box.output(list) == before);
}

TEST_CASE("an nvcc that is not the toolkit's does not compile unnoticed") {
  const OldProject box;
  box.add("a.c", "int a;");
  // nvcc tells its children where it is.
  box.add("odd", "_HERE_=$1/bin gcc -c a.c");
  check_ending(box, "cd p; cudaenv run sh odd /opt/cuda", 0, {"the build used /opt/cuda/bin/nvcc"});
  box.add("odd", "_HERE_=/usr/local/$(echo cuda)-7.5/bin gcc -c a.c");
  check_ending(box, "cd p; cudaenv run sh odd", 1,
               {"the build called /usr/local/cuda-7.5/bin/nvcc", "run the command again"});
  CHECK_THAT(box.in_project("cudaenv run printenv LD_PRELOAD"), has("path-map"));
}

TEST_CASE("a component that parallel calls lack is installed once, and each call is repeated") {
  OldProject box;
  box.pin("p", "12.4\nprofile minimal");
  const bool is_linked = GENERATE(false, true);
  box.add("a.c",
          is_linked ? "int main() {}" : "#include <curand.h>\nint main() { return DICE - 6; }");
  box.add("Makefile", fmt::format("all: $(shell seq 16)\n$(shell seq 16):\n\t@gcc a.c -o $@ {}",
                                  is_linked ? "-lcurand" : ""));
  const Outcome outcome = box.build("-- make -j16");
  CHECK(count_of(outcome.errors,
                 "note: the build needs libcurand, so cudaenv added that to CUDA 12.4.1") == 1);
  CHECK_THAT(outcome.errors, !has("No such file"));
  CHECK(box.in_project("for each in $(seq 16); do ./$each; done; echo all") == "all");
  CHECK(box.server().take_requests("libcurand").size() == 1);
}

TEST_CASE("under a lock, or with no network, a missing component is named") {
  OldProject box;
  box.pin("p", "12.4\nprofile minimal");
  box.add("a.c", "#include <curand.h>");
  box.in_project("cudaenv lock; cudaenv run true");
  check_ending(box, "cd p; cudaenv run gcc -c a.c", 1,
               {"curand.h: No such file", "libcurand, which cudaenv.lock does not list",
                "cudaenv local --with libcurand"});
  box.in_project("rm cudaenv.lock");
  box.server().stop();
  check_ending(box, "cd p; cudaenv run gcc -c a.c", 1,
               {"`cudaenv run --with libcurand -- gcc -c a.c`"});
  CHECK(!is_present(box.toolkit("12.4.1") / "include/curand.h"));
}

TEST_CASE("a standard header is supplied to a build, and not to a configure test") {
  const OldProject box;
  const auto [file, code] = GENERATE(table<std::string, std::string>({
      {".cpp", "namespace std {}\nstd::uintptr_t a; float b = FLT_MAX;"},
      {".c", "uint32_t a; float b = FLT_MAX;"},
  }));
  box.add("a" + file, code);
  box.add("conftest" + file, code);
  const Outcome outcome = box.build("-- gcc -c a" + file);
  CHECK_THAT(outcome.errors, has("<cstdint> and <cfloat> without including") && !has("error"));
  check_ending(box, "cd p; cudaenv run gcc -c conftest" + file, 1, {"FLT_MAX"});
  check_ending(box, "cd p; cudaenv run --verbatim gcc -c a" + file, 1, {"FLT_MAX"});
}

TEST_CASE("a compiler behind the front has the caller's input, terminal and ending") {
  const OldProject box;
  write_program(box.bin() / "gcc", R"(case $1 in
    tty) test -t 2 && echo terminal >&2;; die) kill -KILL $$;; -) cat;; *) exec /usr/bin/gcc "$@";; esac)");
  CHECK(box.in_project("echo in | cudaenv run gcc -") == "in");
  CHECK(box.in_project("script -qec 'cudaenv --quiet run gcc tty' /dev/null") == "terminal");
  CHECK(box.attempt("cd p; cudaenv run gcc tty").status == 1);
  CHECK(box.in_project("cudaenv run python3 -c 'import subprocess; print(subprocess.call([\"gcc\", "
                       "\"die\"]))'") == "-9");
}

TEST_CASE("a failed build is explained, with the next command") {
  const OldProject box;
  const auto [said, parts] = GENERATE(table<std::string, Strings>({
      {"a.cu(7): error: texture is not a template",
       {"note: the code uses texture references", "`cudaenv run --cuda 11.8 -- nvcc 'a b.cu'`"}},
      {"a.cu:1:10: fatal error: cudnn.h: No such file or directory",
       {"`cudaenv run --with cudnn -- nvcc 'a b.cu'`"}},
      {"a.cu(2): error: identifier \"cusparseScsr2dense\" is undefined",
       {"cusparseScsr2dense, which needs CUDA 11.8 or earlier", "--cuda 11.8"}},
      {"a.cu(2): error: expected a \";\"", {"found no cause in the toolkit"}},
  }));
  box.add("said", said);
  check_ending(box, "cd p; cudaenv run true; SAY=$(<said) cudaenv run nvcc 'a b.cu'", 2, parts);
}

TEST_CASE("run stops at a build folder of another toolkit, or takes that where nothing chooses") {
  const OldProject box;
  box.output(
      "cudaenv install 12.4 --profile minimal; cudaenv install 12.9 --profile minimal; rm "
      ".cudaenv/version");
  box.add("out/CMakeCache.txt",
          "CMAKE_CUDA_COMPILER:FILEPATH=" + (box.toolkit("12.4.1") / "bin/nvcc").string() + "\n");
  box.add(
      "CMakePresets.json",
      R"({"configurePresets": [{"name": "a", "binaryDir": "${sourceDir}/out"}, {"name": "b", "inherits": ["a"]}], "buildPresets": [{"name": "c", "configurePreset": "b"}]})");
  box.add("out/Makefile", "all:\n\t@nvcc");
  for (const char* command : {"make -C out", "make -Cout", "cmake --build out", "cmake -S . -Bout",
                              "sh -c 'cd out && make'", "sh -c 'rm -f log; make -C out'",
                              "cmake --preset b", "cmake --build --preset=c"}) {
    check_ending(box, std::string("cd p; cudaenv run --cuda 12.9 -- ") + command, 1,
                 {"out/CMakeCache.txt was configured with CUDA 12.4.1",
                  "`rm -r out/CMakeCache.txt out/CMakeFiles`"});
  }
  box.build("-n --cuda 12.9 -- sh -c 'rm -r out; cmake -B out'");
  CHECK(box.in_project("cudaenv run --cuda 12.9 -- nvcc out") == "nvcc 12.9.1 out");
  const Outcome outcome = box.build("-- make -sC . -C out");
  CHECK(outcome.output == "nvcc 12.4.1\n");
  CHECK_THAT(outcome.errors, has("out/CMakeCache.txt was configured with it"));
}

TEST_CASE(
    "run takes a toolkit that has what the code uses, and else the one that most code suits") {
  const OldProject box;
  box.publish("11.8.0");
  const auto [file, text, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"a.cu", "", "12.9.1"},
      {"Makefile", "all:\n\tnvcc -arch=sm_35 a.cu", "12.9.1"},
      {"a.cu", "texture<float, 2> image;", "11.8.0"},
      {"a.cpp", "#include <cuda_runtime.h>\nvoid f() { cudaBindTexture(0); }", "11.8.0"},
      {"a.cu",
       "// texture<float> a;\n/* cudaBindTexture */ auto b = \"cudaBindTexture\"; int texture;",
       "12.9.1"},
      {"a.cu", "#if CUDART_VERSION < 12000\ntexture<float> a;\n#endif", "12.9.1"},
      {"a.cu", "void f() { cudaMemPrefetchBatchAsync(); }", "13.0.1"},
      {"Cargo.lock", "[[package]]\nname = \"cudarc\"\nversion = \"0.11.1\"", "12.4.1"},
  }));
  CAPTURE(text);
  box.add(file, text);
  CHECK(box.in_project("cudaenv run nvcc") == "nvcc " + expected);
}

TEST_CASE("what CUDA 13 has removed overrules a global 13") {
  const OldProject box;
  box.output("cudaenv install 13.0 --profile minimal");
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"int f(cudaDeviceProp p) { return p.clockRate; }",
       "a.cu:1 has clockRate, which needs CUDA 12.9 or earlier"},
      {"void f() { cuCtxCreate(&c, g(1, 2), d); }", "Using CUDA 12.9.1"},
      {"void f() { int clockRate; cuCtxCreate(&c, 0, 0, d); }", "Using CUDA 13.0.1"},

  }));
  box.add("a.cu", text);
  check_ending(box, "cd p; cudaenv run true", 0, {expected});
}

TEST_CASE("a limit from the sources gives way where it cannot be met, except under --verbatim") {
  const OldProject box;
  box.set_driver("550.54.15");
  box.add("a.cu", "void f() { cudaMemPrefetchBatchAsync(); }");
  check_ending(box, "cd p; cudaenv run --verbatim true", 3, {"cannot run CUDA 13.0 or later"});
  check_ending(box, "cd p; cudaenv run true", 0,
               {"Using CUDA 12.4.1", "but no such toolkit runs on this machine"});
}

TEST_CASE("a torch that the machine cannot serve stops pip, and no plain make") {
  const OldProject box;
  box.set_driver("550.54.15");
  box.add("requirements.txt", "torch==2.9.0+cu130");
  box.add("Makefile", "all:\n\t@nvcc");
  check_ending(box, "cd p; cudaenv run pip install .", 3, {"requirements.txt:1"});
  CHECK_THAT(box.in_project("cudaenv run make"), has("nvcc 12."));
}

TEST_CASE("a build with clang gets CUDA 12, and the cuRAND that clang includes") {
  const OldProject box;
  box.output("cudaenv install 13.0 --profile minimal");
  CHECK_THAT(box.in_project("cudaenv run -n -- cmake -DCMAKE_CUDA_COMPILER=clang++-19 ."),
             has("CUDA 12.9.1") && has("libcurand"));
}

TEST_CASE("building one sample of a collection fetches nothing for the others") {
  const OldProject box;
  box.add("one/Makefile", "all:\n\t@true");
  box.add("one/a.cu", "#include <cublas.h>\n#ifdef DICE\n#include <cupti.h>\n#endif");
  box.add("two/Makefile", "L = -lcurand");
  CHECK_THAT(box.in_project("cudaenv run -n -- sh -c 'make -C one && make -C build'"),
             has("libcublas") && !has("libcurand") && !has("cupti"));
  CHECK_THAT(box.in_project("cudaenv run -n -- nvcc one/a.cu"),
             has("libcublas") && !has("libcurand"));
  box.add("Makefile", "all:\n\t$(MAKE) -C two");
  CHECK_THAT(box.in_project("cudaenv run -n -- make"), !has("libcublas") && has("libcurand"));
}

}  // namespace
}  // namespace cudaenv::test
