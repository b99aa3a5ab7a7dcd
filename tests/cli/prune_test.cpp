#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

Strings unused(const Sandbox& box, const std::string& arguments = "") {
  return json_column(box.output("cudaenv prune --dry-run --json " + arguments), "/unused", "name");
}

TEST_CASE("prune keeps what a project, the global choice or this shell selects") {
  const Sandbox box;
  box.install({"12.4.1", "12.1.0", "12.1.1", "11.8.0", "12.9.1"});
  box.install_cudnn("9.1.0", {"11", "12"});
  box.output(
      "mkdir \"it's #1\" ran; cd it*; cudaenv local 12.1.0 cudnn 9; cd ../ran; cudaenv run --cuda "
      "11.8 -- true");
  CHECK(unused(box) == Strings{"12.9.1", "12.1.1", "9.1.0-cuda11"});
  CHECK(box.output("CUDAENV_VERSION=12.9 cudaenv prune --yes > /dev/null; cudaenv list --bare") ==
        "12.9.1\n12.4.1\n12.1.0\n11.8.0\ncudnn 9.1.0-cuda12");

  box.output("echo 'not a version' > it*/.cuda-version; rm -r ran");
  CHECK(unused(box) == Strings{"12.9.1", "11.8.0"});
  box.output("rm it*/.cuda-version");
  CHECK(unused(box) == Strings{"12.9.1", "12.1.0", "11.8.0", "9.1.0-cuda12"});
}

TEST_CASE("prune finds projects in the folders that it is given, and remembers them") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  box.pin("../src/deep/clone", "11.8");
  CHECK(unused(box, "../src").empty());
  CHECK(unused(box) == Strings{"11.8.0"});
  check_ending(box, "cudaenv prune ../src", 0, {"nothing to prune"});
  CHECK(unused(box).empty());
  check_ending(box, "cudaenv prune 11.8", 1, {"no folder", "cudaenv uninstall"});
  box.pin("src/faulty", "twelve");
  check_ending(box, "cudaenv prune --yes src", 1, {"faulty/.cuda-version:1"});
}

TEST_CASE("prune names the project that has gone, and keeps what modulefiles offer") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  CHECK_THAT(box.output("mkdir a; (cd a; cudaenv local 11.8); rm -r a; cudaenv prune -n"),
             has("minimal; was used by ~/a"));
  box.output("cudaenv modulefiles modules");
  CHECK(unused(box).empty());
  box.output("rm -r modules");
  CHECK(unused(box) == Strings{"11.8.0"});
}

TEST_CASE("prune asks on a terminal, and elsewhere needs --yes") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  check_ending(box, "echo y | cudaenv prune", 2, {"--yes"});
  const std::string answer = GENERATE("y", "n", "");
  CHECK_THAT(box.output("echo " + answer + " | script -qec 'cudaenv prune' /dev/null"),
             has("11.8.0") && has("[y/N]"));
  CHECK(is_present(box.toolkit("11.8.0")) == (answer != "y"));
}

TEST_CASE("a project on a disk that is not mounted still counts") {
  const Sandbox box;
  if (box.attempt("unshare -rm mount -t tmpfs none ~").status != 0) {
    skip("this user may not mount");
    return;
  }
  box.install({"12.4.1", "11.8.0"});
  const std::string project = GENERATE("disk", "disk/work/project");
  box.output(
      fmt::format("mkdir disk; unshare -rm sh -ec 'mount -t tmpfs none disk; mkdir -p {0}; cd {0}; "
                  "cudaenv local 11.8'",
                  project));
  check_ending(box, "cudaenv prune --yes", 0, {"cannot be reached", "--forget ~/" + project});
  CHECK(is_folder(box.toolkit("11.8.0")));
  box.output("cudaenv prune --yes --forget " + project + "/");
  CHECK_FALSE(is_present(box.toolkit("11.8.0")));
}

TEST_CASE("prune touches neither a site root nor a linked toolkit") {
  Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  box.output(
      "mv .cudaenv site; cp -a site/versions/cuda/11.8.0 system; rm -r system/.cudaenv\n"
      "cudaenv link system; cudaenv global --unset; cudaenv config set site-roots site");
  CHECK(lines_of(box.output("cudaenv list --bare")).size() == 3);
  CHECK(unused(box).empty());
  check_ending(box, "CUDAENV_ROOT=~/site CUDAENV_SITE_ROOTS=~/site cudaenv prune --yes", 1,
               {"is a shared site root"});
  check_ending(box, "CUDAENV_ROOT=~/site cudaenv prune --yes", 1, {"is a shared site root"});
}

TEST_CASE("prune keeps the gcc that a toolkit is given") {
  const Sandbox box;
  Components toolkit = toolkit_components("11.8.0");
  toolkit["cuda_nvcc"].back() = {
      "include/crt/host_config.h",
      "\n#if __GNUC__ > 9\n#error -- unsupported GNU version!\n#endif\n"};
  publish_toolkit(box.mirror(), "11.8.0", toolkit);
  box.output(R"sh(cudaenv install 11.8 --no-gcc
    for gcc in .cudaenv/versions/gcc/{8.5.0,9.5.0,13.3.0}-conda; do
      mkdir -p $gcc/bin; cp -r .cudaenv/versions/cuda/11.8.0/.cudaenv $gcc
      sed -i 's/"source": "nvidia"/"source": "conda"/' $gcc/.cudaenv/receipt.json
    done)sh");
  CHECK(unused(box) == Strings{"13.3.0-conda", "8.5.0-conda"});
}

TEST_CASE("a damaged record of a project stops prune, and nothing else") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  box.output("mkdir a; cd a; cudaenv local 11.8; truncate -s 9 ~/.cudaenv/projects/*");
  check_ending(box, "cudaenv prune --yes", 1, {"is damaged"});
  CHECK_THAT(box.output("cudaenv list"), has("11.8.0"));
  box.output("cd a; cudaenv install");
  CHECK(unused(box).empty());
}

/// Starts `job` in the background, where it waits until the script ends, and then runs `script`.
std::string beside_a_job(const std::string& job, const std::string& script) {
  return fmt::format(
      "mkfifo up down; export WAIT='echo > ~/up; read -r x < ~/down'\n"
      "({}) > job.log 2>&1 &\n"
      "read -r < up; trap 'echo > ~/down; wait' EXIT\n{}",
      job, script);
}

TEST_CASE("prune and uninstall leave the toolkit of a running job, and free it afterwards",
          "[native]") {
  const std::string job = GENERATE(
      R"sh(cudaenv exec --cuda 11.8 -- bash -c "$WAIT")sh",
      R"sh(mkdir p; cd p; cudaenv run --cuda 11.8 -- bash -c "rm -r ~/p; $WAIT")sh",
      R"sh(CUDAENV_VERSION=11.8 PATH=~/.cudaenv/shims:$PATH bash -c "nvcc; $WAIT")sh",
      R"sh(bash -c 'eval "$(cudaenv env 11.8)"; eval "$WAIT"')sh",
      R"sh(bash -c '. ~/.cudaenv/versions/cuda/11.8.0/activate; eval "$WAIT"')sh",
      R"sh(bash -c 'eval "$(cudaenv init bash)"; cudaenv use 11.8; eval "$WAIT"')sh",
      R"sh(bash -c 'eval "$(cudaenv env 11.8)"; cudaenv env 12.4; eval "$WAIT"')sh",
      R"sh(ln -s .cudaenv other; CUDA_HOME=~/other/versions/cuda/11.8.0 bash -c "$WAIT")sh");
  INFO(job);
  const Sandbox box;
  box.install({"12.4.1", "11.8.0", "12.9.1"});
  const Outcome outcome =
      box.run(beside_a_job(job, "cudaenv prune --yes; cudaenv uninstall 11.8 || echo refused"));
  CHECK_THAT(outcome.output, has("12.9.1") && has("refused"));
  CHECK(count_of(outcome.errors, "CUDA 11.8.0 stays, because process ") == 1);
  CHECK(count_of(outcome.errors, "CUDA 11.8.0 was not removed, because process ") == 1);
  CHECK(box.output("cudaenv list --bare") == "12.4.1\n11.8.0");
  CHECK(box.output("cudaenv prune --yes > /dev/null; cudaenv list --bare") == "12.4.1");
}

TEST_CASE("a shell that has switched away no longer holds a toolkit", "[native]") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  CHECK_THAT(
      box.output(beside_a_job(
          R"sh(bash -c 'eval "$(cudaenv init bash)"; cudaenv use 11.8; cudaenv use --unset; eval "$WAIT"')sh",
          "cudaenv prune -n")),
      has("11.8.0"));
}

TEST_CASE("a job whose toolkit is removed by force gets no other", "[native]") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  check_ending(box,
               beside_a_job(R"sh(cudaenv exec -- bash -c "$WAIT; nvcc")sh",
                            "cudaenv global 11.8; cudaenv uninstall 12.4 --force"),
               0, {"is using it"});
  CHECK_THAT(read(box.home() / "job.log"), has("12.4.1 is not installed") && !has("nvcc 11.8"));
}

TEST_CASE("prune keeps what another node has used, until no job can have lasted") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  box.output(GENERATE("cudaenv exec --cuda 11.8 true", "CUDAENV_VERSION=11.8 .cudaenv/shims/nvcc",
                      "cudaenv prefix 11.8"));
  CHECK(unused(box) == Strings{"11.8.0"});
  box.output(
      R"sh(sed -i -E 's/^(process [0-9]+\+[0-9]+)\+.*/\1+elsewhere+node7/' .cudaenv/usage/*)sh");
  check_ending(box, "cudaenv prune --yes", 0, {"CUDA 11.8.0 stays, because it was used on node7"});
  check_ending(box, "cudaenv uninstall -n 11.8", 0, {"node7"});
  box.output("touch -d '31 days ago' .cudaenv/usage/*; cudaenv prune --yes");
  CHECK(box.output("cudaenv list --bare; ls .cudaenv/usage") == "12.4.1");
}

TEST_CASE("prune keeps what is still wanted, says why, and frees the rest") {
  const auto [use, why] = GENERATE(table<std::string, std::string>({
      {"mkdir -p p/b q/.git; (cd q; cudaenv run --cuda 11.8 printenv CUDACXX) > "
       "p/b/CMakeCache.txt; rm -r q",
       "~/p/b/CMakeCache.txt names it"},
      {"mkdir -p p/b; echo X=$(cudaenv prefix 11.8)/bin/nvcc > p/b/CMakeCache.txt",
       "~/p/b/CMakeCache.txt names it"},
      {"mkdir -p ../disk/b; cd ../disk; cudaenv exec --cuda 11.8 sh -c 'echo $CUDACXX > "
       "b/CMakeCache.txt'",
       "disk/b/CMakeCache.txt names it"},
      {"mkdir p; echo 11.8 > p/.cuda-version", "~/p selects it"},
      {"mkdir p; printf '11.8\\nlater line\\n' > p/.cuda-version", "~/p selects it"},
      {"mkdir -p ../disk/p; ln -s ../disk scratch; echo 11.8 > scratch/p/.cuda-version",
       "disk/p selects it"},
      {"sed -i s/define/DEFINE/ .cudaenv/versions/cuda/11.8.0/include/cuda.h",
       "added or changed targets/x86_64-linux/include/cuda.h"},
      {"ln -s /bin/true ../bin/sbatch; cudaenv env 11.8", "a job from there may still be running"},
      {"mkdir a; (cd a; cudaenv local 11.8); mkdir src; mv a src/b", "~/src/b selects it"},
      {"mkdir -p ../disk/a; cd ../disk/a; cudaenv local 11.8; cd ..; mv a b", "disk/b selects it"},
      {"mkdir a; (cd a; touch x.cu; cudaenv run --cuda 11.8 true); mv a b", "~/b selects it"},
      {"touch .cudaenv/versions/cuda/11.8.0/include/cudnn.h",
       "you have added or changed targets/x86_64-linux/include/cudnn.h"},
      {"cudaenv uninstall 11.8; cudaenv install 11.8.0 --from $(find ../mirror -name "
       "'cuda_*11.8*.xz' | grep -E 'nvcc|cudart|cccl')",
       "it was installed with `--from`"},
  }));
  const Sandbox box;
  box.install({"12.4.1", "11.8.0", "12.9.1"});
  box.output(use);
  check_ending(box, "cudaenv prune --yes", 0, {"CUDA 11.8.0 stays, because ", why});
  CHECK(box.output("cudaenv list --bare") == "12.4.1\n11.8.0");
}

TEST_CASE("a pinned project is known once it has been entered or used") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  box.pin("../disk/.hidden/p", "11.8");
  CHECK(unused(box) == Strings{"11.8.0"});
  const std::string use =
      GENERATE("cudaenv --shell-code bash hook", "cudaenv exec true", "~/.cudaenv/shims/nvcc");
  box.output("cd ../disk/.hidden/p; " + use);
  CHECK_THAT(box.output("cudaenv list"), has("disk/.hidden/p"));
  CHECK(unused(box).empty());
  box.output("cd ../disk/.hidden/p; strace -fo ~/trace " + use);
  CHECK_THAT(read(box.home() / "trace"), !has(".cudaenv/projects") && !has("rename"));
}

TEST_CASE("prune keeps a root that others can read, unless it is the usual one") {
  Sandbox box;
  box.variables()["CUDAENV_ROOT"] = box.system() / "opt";
  box.install({"12.4.1", "11.8.0"});
  box.output("chmod a+rx .. ../system $CUDAENV_ROOT");
  if (!others_can_read(box.home().parent_path())) {
    skip("other users cannot reach the temporary folder");
    return;
  }
  check_ending(box, "cudaenv prune --yes", 0, {"CUDA 11.8.0 stays, because other users can read"});
  box.output("chmod go-rx $CUDAENV_ROOT");
  CHECK(unused(box) == Strings{"11.8.0"});
}

TEST_CASE("prune keeps what an earlier release installed, until it is told where projects are") {
  Sandbox box;
  box.variables()["STORED"] = source_directory() / "tests/fixtures/releases" /
                              GENERATE("0.2.0-66c5a6c.tar.gz", "0.2.0-d954b29.tar.gz");
  box.output("tar xf $STORED .cudaenv; rm -rf .cudaenv/{projects,version,config}");
  const std::string json = box.output("cudaenv prune --yes --json");
  CHECK(json_column(json, "/unused", "name").empty());
  CHECK_THAT(join(json_column(json, "/kept", "why"), "\n"),
             has("before cudaenv recorded which projects use it") && !has("you have added"));
  CHECK_FALSE(unused(box, "~").empty());
}

}  // namespace
}  // namespace cudaenv::test
