#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr const char* k_awkward_ci_home = "it's 100% \"$HOME\" `x`";

/// Defines `step COMMAND...`, which runs a step and then reads its files as GitHub's runner does.
constexpr const char* k_runner = R"sh(
export GITHUB_ACTIONS=true RUNNER_TEMP=$HOME/temp
export GITHUB_ENV=$HOME/env GITHUB_PATH=$HOME/path GITHUB_OUTPUT=$HOME/output
step() {
  : >"$GITHUB_ENV"; : >"$GITHUB_PATH"
  "$@"
  while IFS= read -r line; do export "$line"; done <"$GITHUB_ENV"
  while IFS= read -r line; do PATH=$line:$PATH; done <"$GITHUB_PATH"
}
)sh";

void publish_project(const Sandbox& box) {
  box.publish("12.4.1");
  publish_cudnn(box.mirror(), "9.1.0", {"11", "12"});
  box.pin(".", "12.4\ncudnn 9\nprofile minimal\n");
}

TEST_CASE("ci hands the environment to later steps on GitHub, also after a switch") {
  const Sandbox box(k_awkward_ci_home);
  publish_project(box);
  box.publish("11.8.0");
  const std::string output = box.output(std::string(k_runner) + R"sh(
    step cudaenv ci; nvcc; command -v nvcc
    step cudaenv ci 11.8 cudnn 9 --profile minimal; .cudaenv/shims/nvcc; echo "$LD_LIBRARY_PATH")sh");
  CHECK(lines_of(output) ==
        Strings{"nvcc 12.4.1", box.toolkit("12.4.1") / "bin/nvcc", "nvcc 11.8.0",
                fmt::format("{}/lib64:{}/lib64", box.cudnn("9.1.0-cuda11").string(),
                            box.toolkit("11.8.0").string())});
  CHECK_THAT(read(box.home() / "output"), has("cuda-version=12.4.1\n") &&
                                              has("cudnn-version=9.1.0\n") &&
                                              has("\nprefix=" + box.toolkit("12.4.1").string()));
  CHECK_THAT(read(box.home() / "env"), !has("\nPATH="));
}

TEST_CASE("ci speaks to Azure, CircleCI and GitLab") {
  const Sandbox box(k_awkward_ci_home);
  publish_project(box);
  const std::string prefix = box.toolkit("12.4.1");
  const std::string escaped = replace_all(prefix, "%", "%AZP25");
  CHECK_THAT(box.output("TF_BUILD=True cudaenv ci"),
             has("/shims\n##vso[task.prependpath]" + escaped + "/bin\n") &&
                 has("##vso[task.setvariable variable=CUDA_HOME]" + escaped + "\n") &&
                 has("##vso[task.setvariable variable=cuda_version;isoutput=true]12.4.1"));
  CHECK(lines_of(box.output(R"sh(printf 'export OWN=kept' > steps
      CIRCLECI=true BASH_ENV=steps cudaenv ci
      . ./steps; once=$PATH; . ./steps; test "$PATH" = "$once"; nvcc; echo "$OWN")sh")) ==
        Strings{"nvcc 12.4.1", "kept"});
  CHECK_THAT("\n" + box.output("cudaenv ci --format dotenv"),
             has("\nCUDA_HOME=" + prefix + "\n") && !has("\nPATH=") && !has("\n\n"));
  check_ending(box, "cudaenv ci --format github", 1, {"GITHUB_ENV is not set"});
  check_ending(box, "cudaenv ci --format travis", 2, {"no format"});
}

TEST_CASE("a restored root needs no network, and its cache key depends only on what is installed") {
  Sandbox box;
  publish_project(box);
  const std::string specs = GENERATE("", "12.4 cudnn 9 --profile minimal");
  const std::string key = box.output("cudaenv ci --cache-key " + specs);
  box.output("cudaenv ci " + specs + "; mkdir moved; mv .cudaenv/versions moved; rm -r .cudaenv");
  box.server().take_requests();
  box.variables()["CUDAENV_ROOT"] = box.home() / "moved";
  CHECK(box.output("eval \"$(cudaenv ci " + specs + ")\"; command -v nvcc") ==
        box.home() / "moved/versions/cuda/12.4.1/bin/nvcc");
  CHECK(box.output(". moved/versions/cuda/12.4.1/activate; nvcc") == "nvcc 12.4.1");
  box.set_driver("550.54.15");
  CHECK(box.output("cudaenv ci --cache-key " + specs) == key);
  CHECK(box.output("cudaenv ci --cache-key --with libcublas " + specs) != key);
  CHECK(box.output("CUDAENV_PLATFORM=sbsa cudaenv ci --cache-key " + specs) != key);
  CHECK(box.server().take_requests().empty());
}

TEST_CASE("ci with only a library named takes the project's toolkit") {
  const Sandbox box;
  publish_project(box);
  publish_cudnn(box.mirror(), "8.9.7", {"11", "12"});
  CHECK(lines_of(box.output("eval \"$(cudaenv ci cudnn 8)\"; nvcc; echo $CUDNN_HOME")) ==
        Strings{"nvcc 12.4.1", box.cudnn("8.9.7-cuda12")});
}

TEST_CASE("too little room fails before any download, with both sizes") {
  Sandbox box;
  box.publish("12.4.1");
  box.output(fmt::format(
      R"(sed -i -E 's/("size": ?")[0-9]+/\1900000000000000/' '{}'/compute/cuda/redist/*.json)",
      box.mirror().string()));
  check_ending(box, "cudaenv ci 12.4", 1, {"needs at least", " free", "--without static"});
  CHECK(box.server().take_requests(".tar").empty());
}

TEST_CASE("the action's script installs what its inputs name, and keeps them as text") {
  Sandbox box;
  publish_project(box);
  box.variables()["ACTION"] = source_directory() / "scripts/action";
  const std::string steps = std::string(k_runner) + R"sh(
    for name in locate prepare install; do step "$ACTION" $name; done; nvcc)sh";
  box.variables()["INPUT_CUDA"] = "12.4; touch hit";
  CHECK(box.attempt("set -e" + steps).status == 2);
  CHECK_FALSE(is_present(box.home() / "hit"));
  box.variables()["INPUT_CUDA"] = "12.4";
  box.variables()["INPUT_PROFILE"] = "minimal";
  box.variables()["INPUT_COMPONENTS"] = "libcublas";
  CHECK(box.output(steps) == "nvcc 12.4.1");
  CHECK_THAT(read(box.home() / "output"), has("key=cudaenv-1-linux-x86_64-cuda-12.4-") &&
                                              has("/temp/cudaenv/versions\n") &&
                                              has("cuda-version=12.4.1\n"));
  CHECK_THAT(read(box.home() / "temp/cudaenv/versions/cuda/12.4.1/.cudaenv/receipt.json"),
             has("libcublas"));
}

TEST_CASE("the manual's commands for GitLab work") {
  Sandbox box;
  publish_project(box);
  box.variables()["PAGE"] = source_directory() / "docs/guides/ci.md";
  CHECK(box.output(R"(cudaenv lock; sed -n 's/^    - //p' "$PAGE" > job; sh -e job)") ==
        "nvcc 12.4.1 --version");
}

TEST_CASE("ci prints a Dockerfile's ENV lines, in which a path stays text") {
  const Sandbox box(R"(a "b" $HOME \c)");
  publish_project(box);
  const std::string lines = box.output("cudaenv ci --format docker");
  CHECK_THAT(lines, has(R"(a \"b\" \$HOME \\c/.cudaenv/shims:${PATH}")") && !has("UNDO"));
  CHECK(box.output("eval \"$(cudaenv ci --format docker | sed s/^ENV/export/)\"; nvcc; echo "
                   "\"$CUDNN_HOME\"") == "nvcc 12.4.1\n" + box.cudnn("9.1.0-cuda12").string());
}

}  // namespace
}  // namespace cudaenv::test
