// The integration beside venvs, snapshots and the user's own variables.

#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

std::string set_variable(const std::string& shell, const std::string& name,
                         const std::string& value) {
  return fmt::format(fmt::runtime(shell == "tcsh"   ? "setenv {} {}"
                                  : shell == "fish" ? "set -gx {} {}"
                                                    : "export {}={}"),
                     name, value);
}

TEST_CASE("leaving a project whose shims go first leaves PATH as it was") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh");
  CAPTURE(shell);
  Sandbox box;
  box.install({"11.4.4"});
  box.output("cudaenv global --unset");
  box.pin("p", "11.4\n");
  box.variables()["CUDAENV_HOST_COMPILER"] = "/usr/bin/g++";
  const Strings lines = lines_of(
      box.type(shell, {"printenv PATH", "cd p", "nvcc", "cd ..", "cd p", "cd ..", "printenv PATH"})
          .output);
  REQUIRE(lines.size() == 3);
  CHECK(lines[1] == "nvcc 11.4.4 -ccbin /usr/bin/g++");
  CHECK(lines[2] == lines[0]);
}

TEST_CASE("an exported PROMPT_COMMAND works in a child that has no integration") {
  Sandbox box;
  box.variables()["PROMPT_COMMAND"] = "echo status $?";
  write(box.home() / "typed-in-child", "(exit 7)\n");
  const Outcome outcome = box.type("bash", {"(exit 5)", "bash --norc -i < typed-in-child"});
  CHECK_THAT(outcome.output, has("status 5") && has("status 7"));
  CHECK_THAT(outcome.errors, !has("not found"));
}

TEST_CASE("cd and cudaenv work in a snapshot that has lost the helpers") {
  const Sandbox box;
  box.install({"11.8.0", "12.4.1"});
  box.pin("p", "12.4\n");
  const std::string kept = GENERATE("declare -f cd pushd popd cudaenv", "declare -f");
  box.output("cd() { builtin cd \"$@\"; }; eval \"$(cudaenv init bash)\"; " + kept + " > snapshot");
  for (const char* step : {"cd p", "pushd p >/dev/null", "cudaenv use 12.4"}) {
    CHECK(box.output(fmt::format("source snapshot; {}; nvcc", step)) == "nvcc 12.4.1");
  }
  CHECK(box.attempt("source snapshot; cd nowhere").status == 1);
  for (const auto& [shell, forget] :
       {std::pair("zsh", "unfunction -m '_cudaenv*'"),
        {"fish", "functions -e (functions -a | string match '_cudaenv*')"}}) {
    CHECK(trim(box.type(shell, {forget, "cudaenv use 12.4; nvcc"}).output) == "nvcc 12.4.1");
  }
}

TEST_CASE("leaving a venv keeps the toolkit that was chosen inside it, before any prompt") {
  const auto [shell, suffix] = GENERATE(table<std::string, std::string>(
      {{"bash", ""}, {"zsh", ""}, {"fish", ".fish"}, {"tcsh", ".csh"}}));
  CAPTURE(shell);
  Sandbox box;
  box.install({"11.8.0", "12.4.1"});
  box.output("cudaenv global --unset; python3 -m venv --without-pip venv");
  box.variables()["VIRTUAL_ENV_DISABLE_PROMPT"] = "1";
  const std::string enter = "source venv/bin/activate" + suffix;
  const Outcome outcome =
      box.type(shell, {"printenv PATH", "cudaenv use 11.8", enter,
                       "cudaenv use 12.4; deactivate; nvcc; printenv CUDA_HOME",
                       "cudaenv use --unset", "printenv PATH", enter,
                       fmt::format("cudaenv use 12.4; deactivate; {}; cudaenv use --unset", enter),
                       "deactivate; printenv PATH"});
  INFO(outcome.errors);
  const Strings lines = lines_of(outcome.output);
  REQUIRE(!lines.empty());
  CHECK_THAT(lines[0], has("/shims"));
  CHECK(lines == Strings{lines[0], "nvcc 12.4.1", box.toolkit("12.4.1"), lines[0], lines[0]});
}

TEST_CASE("a PATH put back by any other tool keeps its shims") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.output("cudaenv global --unset");
  CHECK(
      box.output("eval \"$(cudaenv init bash)\"; before=$PATH; PATH=/tool:$PATH; cudaenv use 12.4\n"
                 "PATH=$before; cudaenv use --unset; test \"$PATH\" = \"$before\"; echo kept") ==
      "kept");
}

TEST_CASE("a selector set by hand applies at the next prompt") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh");
  CAPTURE(shell);
  const Sandbox box;
  box.install({"12.4.1"});
  box.install_cudnn("9.1.0", {"12"});
  CHECK(trim(box.type(shell,
                      {set_variable(shell, "CUDAENV_CUDNN_VERSION", "9"), "printenv CUDNN_HOME"})
                 .output) == box.cudnn("9.1.0-cuda12").string());
}

TEST_CASE("a variable that was not exported comes back, and is not exported") {
  const auto [shell, assignment] =
      GENERATE(table<std::string, std::string>({{"bash", "CUDA_HOME=/mine"},
                                                {"zsh", "CUDA_HOME=/mine"},
                                                {"fish", "set -g CUDA_HOME /mine"},
                                                {"tcsh", "set CUDA_HOME = /mine"}}));
  CAPTURE(shell);
  const Sandbox box;
  box.install({"11.8.0", "12.4.1"});
  box.output("cudaenv global --unset");
  box.pin("a", "11.8\n");
  box.pin("b", "12.4\n");
  CHECK(lines_of(box.type(shell, {assignment, "cd a", "cd ../b", "printenv CUDA_HOME", "cd ..",
                                  "printenv CUDA_HOME", "echo $CUDA_HOME"})
                     .output) == Strings{box.toolkit("12.4.1"), "/mine"});
}

TEST_CASE("old libraries on LD_LIBRARY_PATH do not stop cudaenv", "[native]") {
  const Sandbox box;
  box.publish("12.4.1");
  box.output(
      "mkdir old; echo 'int nothing;' | gcc -shared -xc - -o old/libstdc++.so.6\n"
      "for name in libcurl.so.4 liblzma.so.5 libgcc_s.so.1; do cp old/libstdc++.so.6 old/$name; "
      "done");
  CHECK(
      box.output(
          "LD_LIBRARY_PATH=~/old cudaenv install 12.4; LD_LIBRARY_PATH=~/old cudaenv exec nvcc") ==
      "nvcc 12.4.1");
}

}  // namespace
}  // namespace cudaenv::test
