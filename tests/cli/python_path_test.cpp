#include "real/real.hpp"
#include "support/loading.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr const char* k_import =
    "~/app/.venv/bin/python ~/app/.venv/lib/python3.11/site-packages/torch/_C.so";

/// ~/app pins a toolkit and cuDNN, and has a venv with torch and a native program.
void make_app(const Sandbox& box) {
  publish_loadable(box, "12.9.1");
  publish_loadable_cudnn(box, "9.10.2", {"12"});
  build(box, R"sh(cudaenv install 12.9 cudnn 9.10; mkdir app; cd app; cudaenv local 12.9 cudnn 9.10
    venv .venv; torch .venv wheel; program ./native ~/.made/lib{cublas.so.12,cudnn.so.9})sh");
}

const Strings& both_right() {
  static const Strings k_lines{"wheel", "wheel", "12.9.1", "9.10.2 for 12"};
  return k_lines;
}

TEST_CASE("in every shell, Python keeps its wheels and the program that it starts gets the pin") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh", "pwsh");
  Sandbox box;
  if (shell == "pwsh" && !use_powershell(box)) {
    return;
  }
  make_app(box);
  write_program(box.bin() / "both", fmt::format("{} +./native", k_import));
  CHECK(lines_of(box.type(shell, {"cd app", "both"}).output) == both_right());
  box.variables()["VIRTUAL_ENV"] = box.home() / "app/.venv";
  CHECK(lines_of(box.type(shell, {"cd app", "both"}).output) == both_right());
}

TEST_CASE("every way to get the selection keeps Python's wheels") {
  Sandbox box("a $b home");
  make_app(box);
  write_program(box.bin() / "both", fmt::format("{} +./native", k_import));
  const std::string modules =
      "cudaenv modulefiles $MODULES --format {}; set +e; "
      ". /usr/share/lmod/lmod/init/bash; module use $MODULES; "
      "module load cuda/12.9.1 cudnn/9.10.2; both; module purge; "
      "echo $LD_LIBRARY_PATH$CUDAENV_WHEELS";
  box.variables()["MODULES"] = box.system().string() + "-modules";
  for (const std::string& way :
       Strings{"cudaenv exec both", "cudaenv run both", "~/.cudaenv/shims/run-with both",
               "cudaenv each --cuda 12.9 --output logs both > /dev/null; cat logs/*",
               "eval \"$(cudaenv env)\"; both", "eval \"$(cudaenv ci --format sh)\"; both",
               "cudaenv env --format dotenv > vars; set -a; . ./vars; both",
               ". \"$(cudaenv prefix)/activate\"; both", fmt::format(fmt::runtime(modules), "lua"),
               "rm -r $MODULES; " + fmt::format(fmt::runtime(modules), "tcl")}) {
    for (const char* activation : {"", "export VIRTUAL_ENV=$PWD/.venv; "}) {
      INFO(activation << way);
      CHECK(lines_of(box.output("cd app; " + (activation + way))) == both_right());
    }
  }
  CHECK_THAT(box.output("cd app; cudaenv ci --format docker"), has("/\\$ORIGIN:"));
  CHECK_THAT(box.output("cd app; cudaenv ci --format dotenv"), has("/$$ORIGIN:"));
}

TEST_CASE("a Makefile that adds to the library path keeps Python's wheels") {
  const Sandbox box;
  make_app(box);
  write_program(box.bin() / "both", fmt::format("{} +./native", k_import));
  write(box.home() / "app/Makefile",
        GENERATE("export LD_LIBRARY_PATH := /opt/x:$(LD_LIBRARY_PATH)\na:\n\t@both\n",
                 "a:\n\t@LD_LIBRARY_PATH=/opt/x:$(LD_LIBRARY_PATH) both\n"));
  CHECK(lines_of(box.output("cd app; cudaenv exec make")) == both_right());
}

TEST_CASE("so do Makefiles that call each other, and add to it each time") {
  const Sandbox box;
  make_app(box);
  write_program(box.bin() / "both", fmt::format("{} +./native", k_import));
  write(box.home() / "app/Makefile",
        "export LD_LIBRARY_PATH := /opt/x:$(LD_LIBRARY_PATH)\n"
        "a:\n\t@$(MAKE) -s b\nb:\n\t@$(MAKE) -s c\nc:\n\t@both\n");
  for (const char* target : {"a", "b"}) {
    CHECK(lines_of(box.output(fmt::format("cd app; eval \"$(cudaenv env)\"; make {}", target))) ==
          both_right());
  }
}

TEST_CASE("every command tells of a folder of the user's that hides half of a wheel") {
  const Sandbox box;
  make_app(box);
  build(box, R"sh(library $(site app/.venv)/nvidia/cublas/lib/libcublasLt.so.12 wheel
    library mine/libcublasLt.so.12 mine)sh");
  for (const char* command : {"check", "inspect .venv/bin/python", "run .venv/bin/python"}) {
    const Outcome outcome =
        box.attempt(fmt::format("cd app; LD_LIBRARY_PATH=~/mine cudaenv {}", command));
    CHECK_THAT(outcome.output + outcome.errors,
               has("mine/libcublasLt.so.12 would load in place of") && !has("from its own wheels"));
  }
  CHECK_THAT(box.run("cd app; cudaenv run --cudnn 9.10 .venv/bin/python").errors,
             !has("in place of"));
}

TEST_CASE("with a venv active, exec still switches a native program") {
  const Sandbox box;
  make_app(box);
  publish_loadable(box, "12.4.1");
  CHECK(lines_of(box.output("cudaenv install 12.4; cd app; export VIRTUAL_ENV=$PWD/.venv; "
                            "cudaenv exec --cuda 12.4 ./native"))
            .front() == "12.4.1");
}

TEST_CASE("entering a project puts none of its files on a path, and writes nothing there") {
  const Sandbox box;
  make_app(box);
  box.output("rm -rf .cudaenv/links");
  build(box, "opener ./any.so libcublas.so.12");
  const std::string before = box.output("find app | sort");
  CHECK(lines_of(box.type("bash", {"cd app", "~/base/bin/python ~/any.so"}).output) ==
        Strings{"cpu"});
  CHECK_THAT(box.output("find .cudaenv/links -type l -printf '%l\\n'"),
             has("libcublas") && !has("app"));
  CHECK(box.output("find app | sort") == before);
}

TEST_CASE("a package that does not know of the wheels finds them in an active venv") {
  const Sandbox box;
  make_app(box);
  build(box, "opener ./any.so libcublas.so.12");
  CHECK(box.output("cd app; export VIRTUAL_ENV=$PWD/.venv; eval \"$(cudaenv env)\"; "
                   ".venv/bin/python ~/any.so") == "wheel");
}

TEST_CASE("wheels are kept wherever they are installed, also where an interpreter is shared") {
  const Sandbox box;
  make_app(box);
  build(box, R"sh(tool=.local/share/uv/tools/vllm; venv $tool; torch $tool tool
    torch .local user; ln -s ~/base/bin/python3.11 "${PATH%%:*}"
    interpreter envs/old; torch envs/old conda; mkdir .conda; echo ~/envs/old > .conda/environments.txt
    interpreter .pyenv/versions/3.11.1; torch .pyenv/versions/3.11.1 pyenv)sh");
  const std::string all = R"sh(eval "$(cudaenv env)"
    for each in app/.venv .local/share/uv/tools/vllm envs/old .pyenv/versions/3.11.1; do
      ~/$each/bin/python ~/$each/lib/python3.11/site-packages/torch/_C.so | uniq
    done; python3.11 ~/.local/lib/python3.11/site-packages/torch/_C.so | uniq)sh";
  for (const char* start : {"cd app; ", "cd app; export VIRTUAL_ENV=$PWD/.venv; "}) {
    INFO(start);
    CHECK(lines_of(box.output(start + all)) == Strings{"wheel", "tool", "conda", "pyenv", "user"});
  }
}

TEST_CASE("a Python without wheels gets the selection, whatever shares its interpreter") {
  const Sandbox box;
  make_app(box);
  build(box, R"sh(tool=.local/share/uv/tools/vllm; venv $tool; torch $tool tool
    venv plain; module $(site plain)/onnxruntime/gpu.so ~/.made/libcublas.so.12)sh");
  CHECK(box.output("export VIRTUAL_ENV=~/plain; eval \"$(cudaenv env)\"; "
                   "plain/bin/python plain/lib/*/*/onnxruntime/gpu.so") == "12.9.1");
}

TEST_CASE("wheels that are installed later are kept too") {
  Sandbox box;
  make_app(box);
  box.variables()["PATH"].insert(0, (box.home() / "base/bin:").string());
  box.output("mv app/.venv made; mkdir -p .local/share/uv/tools; touch app/requirements.txt");
  SECTION("in the steps after ci, and in the command of exec") {
    const std::string later = fmt::format("cp -a ~/made .venv; {}; rm -r .venv", k_import);
    CHECK(box.output("cd app; eval \"$(cudaenv ci --format sh)\"; " + later) == "wheel\nwheel");
    CHECK(box.output("cd app; cudaenv exec sh -c '" + later + "'") == "wheel\nwheel");
    CHECK(box.output("cd app; eval \"$(cudaenv ci --format sh)\"; cp -a ~/made/lib ~/base; "
                     "python ~/base/lib/*/*/torch/_C.so") == "wheel\nwheel");
  }
  SECTION("at the next prompt") {
    const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh");
    box.output("touch -d yesterday .local/share/uv/tools");
    write_program(box.bin() / "tool",
                  "t=~/.local/share/uv/tools/t; $t/bin/python $t/lib/*/*/torch/_C.so");
    CHECK(lines_of(box.type(shell, {"cp -a made .local/share/uv/tools/t", "tool"}).output) ==
          Strings{"wheel", "wheel"});
  }
}

TEST_CASE("a library that the user names for Python wins over its wheel's") {
  const Sandbox box;
  make_app(box);
  // An RPATH comes before LD_LIBRARY_PATH, and PyTorch's wheels have one.
  build(box, GENERATE(as<std::string>(), "", "torch app/.venv wheel -Wl,--disable-new-dtags"));
  for (const char* verb : {"exec", "run"}) {
    CHECK(box.output(fmt::format("cd app; cudaenv {} --cuda 12.9 --cudnn 9.10 {}", verb,
                                 k_import)) == "wheel\n9.10.2 for 12");
  }
}

TEST_CASE("a folder of the user's wins over a wheel, unless it is a whole toolkit") {
  const Sandbox box;
  make_app(box);
  build(
      box,
      "library mine/libcudnn.so.9 mine; library cuda/libcublas.so.12 old; touch cuda/libcudart.so");
  CHECK(box.output(fmt::format("cd app; LD_LIBRARY_PATH=~/mine:~/cuda cudaenv exec {}",
                               k_import)) == "wheel\nmine");
}

TEST_CASE("a pin can insist, and then doctor and check tell of a newer cuBLAS as of an older") {
  const Sandbox box;
  make_app(box);
  box.output(R"sh(mkdir app/.venv/lib/python3.11/site-packages/nvidia_cublas_cu12-12.1.3.1.dist-info
    cd "$(cudaenv prefix)/lib64"; mv libcublas.so.12{,.9.1.4}; ln -s libcublas.so.12{.9.1.4,})sh");
  CHECK_THAT(box.attempt("cd app; cudaenv check; cudaenv exec cudaenv doctor").output,
             !has("in place of"));
  box.output("echo library-path on >> app/.cuda-version");
  CHECK(box.output(fmt::format("cd app; cudaenv exec {}", k_import)) == "12.9.1\n9.10.2 for 12");
  for (const char* command : {"check", "exec cudaenv doctor"}) {
    CHECK_THAT(box.attempt(fmt::format("cd app; cudaenv {}", command)).output,
               has("libcublas.so.12.9.1.4 would load in place of the wheel's"));
  }
}

TEST_CASE("a user of a site root keeps their wheels, and gets no root for it") {
  const Sandbox box;
  make_app(box);
  CHECK(box.output(fmt::format(
            "mv .cudaenv site; cd app; CUDAENV_SITE_ROOTS=~/site cudaenv exec {}", k_import)) ==
        "wheel\nwheel");
  CHECK_FALSE(is_present(box.root()));
  CHECK(box.output(fmt::format("rm -r .cache; touch .cache; cd app; TMPDIR=~/base "
                               "CUDAENV_SITE_ROOTS=~/site cudaenv exec {}",
                               k_import)) == "wheel\nwheel");
}

}  // namespace
}  // namespace cudaenv::test
