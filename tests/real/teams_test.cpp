#include "real/real.hpp"
#include "support/examples.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

TEST_CASE("a conda lock gives a fresh root the same real toolkit, under the umask", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  box.pin(".", "12.4\nprofile minimal\n");
  box.output("cudaenv lock; cp cudaenv.lock good");
  CHECK_THAT(read(box.home() / "good"), has("cuda 12.4-conda conda") && !has("/"));
  box.output(
      "sed -i -E '/archive cuda-cudart /s/[0-9a-f]{8} subdir/00000000 subdir/' cudaenv.lock");
  check_ending(box, "cudaenv install --locked", 1, {"cuda-cudart", "sha256"});
  for (const auto& [lost, said] :
       {std::pair<std::string, std::string>("cuda-nvcc-impl", "`archive cuda-nvcc-impl`"),
        {"cuda-nvvm-tools", "archives"}}) {
    check_ending(box,
                 "grep -v 'archive " + lost + " ' good > cudaenv.lock; cudaenv install --locked", 1,
                 {"cudaenv.lock:5", "incomplete", said});
  }
  check_ending(box, "cudaenv install 12.4.1", 1, {"cannot get exactly", "ask for 12.4"});
  CHECK_THAT(box.output("cp good cudaenv.lock; umask 027; eval \"$(cudaenv ci --locked)\"\n"
                        "nvcc --version"),
             has("release 12.4"));
  CHECK(box.output("find .cudaenv/versions ! -type l -perm /027").empty());
}

TEST_CASE("a conda lock installs with no index, from the server that conda's settings name",
          "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  box.pin(".",
          "12.4\nprofile runtime\nwithout cublas cufft curand cusolver cusparse npp nvjpeg nvrtc "
          "nvjitlink nvfatbin cupti\n");
  box.output("cudaenv lock; cudaenv mirror ../mirror");
  const std::string settings =
      GENERATE("channel_alias: URL", "mirrored_channels: {conda-forge: [URL/conda-forge]}");
  write(box.home() / ".condarc", replace_all(settings, "URL", box.server().url()));
  const std::string install =
      "unset CUDAENV_MIRROR CONDA_PKGS_DIRS CONDARC; rm -rf .cudaenv; cudaenv install --locked\n";
  box.server().take_requests();
  box.output(install);
  CHECK_THAT(join(box.server().take_requests(), " "),
             has("/noarch/cuda-cudart_linux-64-") && !has("repodata"));
  CHECK(is_file(box.toolkit("12.4-conda") / "lib64/libcudart.so.12"));

  // The first locks did not say where in the channel each file is.
  box.output("sed -i -E 's/ (archives|subdir)=.*//; s/^schema 2/schema 1/' cudaenv.lock; " +
             install);
  CHECK_FALSE(box.server().take_requests("repodata").empty());
}

TEST_CASE("upgrade and components work with conda's series", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  box.pin(".", "12.4\nprofile minimal\n");
  CHECK(box.output("cudaenv install --with cuobjdump; cudaenv lock; cudaenv upgrade").empty());
  CHECK_THAT(
      box.output(
          "cudaenv upgrade 13.2; cudaenv install --locked; cudaenv exec cuobjdump --version"),
      has("release 13.2"));
  CHECK(box.output("cudaenv local") == "13.2");
  CHECK(box.output("cudaenv components --json | jq -c '[.components[] | select(.name | "
                   "test(\"cublas|cuobj\")) | "
                   "[.installed, .size > 1e8]]'") == "[[true,false],[false,true]]");
}

constexpr const char* k_ptxas = ".cudaenv/versions/cuda/12.4-conda/bin/ptxas";

TEST_CASE("files from the user's conda cache are linked, and keep their modes", "[real]") {
  Sandbox box;
  if (box.output("id -un") != box.output("id -gn")) {
    skip("this user shares a group, and gets copies");
  } else if (use_conda(box)) {
    CHECK(box.output(fmt::format("umask 022; cudaenv install 12.4 --profile minimal\n"
                                 "find $CONDA_PKGS_DIRS -samefile {} -printf %m",
                                 k_ptxas)) == "775");
  }
}

TEST_CASE("files from the private conda cache are taken over, under the umask", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  // A proxy in conda's settings leaves the download to micromamba.
  box.output("echo 'proxy_servers: {ftp: unused}' >> .mambarc");
  CHECK_THAT(box.output("unset CONDA_PKGS_DIRS; umask 022\n"

                        "strace -f --seccomp-bpf -o trace -z -e trace=link,linkat cudaenv "
                        "install 12.4 --profile minimal\n"
                        "cat trace"),
             has("bin/ptxas"));
  CHECK(box.output(fmt::format("stat -c '%a %h' {}", k_ptxas)) == "755 1");
}

TEST_CASE("the README's transcript is real", "[real]") {
  Sandbox box;
  if (use_conda(box)) {
    check_examples(box, source_directory() / "README.md");
  }
}

TEST_CASE("actionlint accepts the action and its example and the workflows", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  box.variables()["SOURCE"] = source_directory();
  box.variables()["TOOL"] = test_cache() / "actionlint";
  box.output(R"sh(
    test -x "$TOOL/bin/actionlint" ||
      micromamba create -qy -p "$TOOL" -c conda-forge --override-channels actionlint
    mkdir -p .git .github/workflows tools/cudaenv
    cp "$SOURCE/action.yml" tools/cudaenv
    { printf 'on: push\njobs:\n  build:\n    runs-on: ubuntu-latest\n    steps:\n'
      sed -n '/^- id: cuda/,/^- run:/s/^/      /p' "$SOURCE/docs/guides/ci.md"
      echo '      - run: echo "${{ steps.cuda.outputs.prefix }}"'
    } > .github/workflows/build.yml
    # actionlint reads an action's steps only where they stand in a workflow.
    { printf 'on:\n  workflow_call:\n    inputs:\n'
      sed -n '/^inputs:/,/^outputs:/s/^  \([a-z0-9-]*\):$/      \1: {type: string}/p' "$SOURCE/action.yml"
      printf 'jobs:\n  action:\n    runs-on: ubuntu-latest\n'
      sed -n '/^  steps:/,$s/^/  /p' "$SOURCE/action.yml"
    } > .github/workflows/steps.yml
    cp "$SOURCE"/.github/workflows/*.yml .github/workflows)sh");
  check_ending(box, "\"$TOOL/bin/actionlint\"", 0, {});
  check_ending(
      box, "sed -i s/profile:/profiles:/ .github/workflows/build.yml; \"$TOOL/bin/actionlint\" >&2",
      1, {"profiles"});
}

TEST_CASE("a conda mirror loses no package to a damaged index, and its token reaches no file",
          "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  const std::string mirror = "cudaenv mirror ../mirror/t/s3cret --no-gcc ";
  box.output(
      mirror +
      "12.4 --profile minimal; cp -r ../mirror/t/s3cret/conda-forge/linux-64/repodata.json saved");
  const Path index = box.mirror() / "t/s3cret/conda-forge/linux-64/repodata.json";
  write(index, "{\"packages\": {");
  check_ending(box, mirror + "12.9 --profile minimal", 1, {"repodata.json is missing or damaged"});
  CHECK(read(index) == "{\"packages\": {");
  box.output(mirror + "12.4 --profile minimal");
  CHECK(read(index) == read(box.home() / "saved"));

  box.variables().erase("CONDA_PKGS_DIRS");
  box.variables()["CUDAENV_MIRROR"] =
      replace_all(box.server().url(), "://", "://bob:s3cret@") + "/t/s3cret";
  box.server().take_requests();
  CHECK_THAT(box.run("cudaenv -v install 12.4 --profile minimal --no-gcc").errors, !has("s3cret"));
  CHECK_FALSE(box.server().take_requests("/t/s3cret/conda-forge/linux-64/cuda-nvcc-tools").empty());
  CHECK(box.output("grep -rl s3cret . || :").empty());
}

}  // namespace
}  // namespace cudaenv::test
