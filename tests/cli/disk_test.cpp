#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

Strings unused(const Sandbox& box, const std::string& arguments = "") {
  return json_column(box.output("cudaenv prune --dry-run --json " + arguments), "/unused", "name");
}

TEST_CASE("list shows the total, what was added to a profile, and who uses each install") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  box.output(
      "mkdir a b; cd a; cudaenv local 11.8; cudaenv install 11.8 --with cublas,curand\n"
      "cd ../b; cudaenv run --cuda 11.8 -- true");
  const Outcome listed = box.run("cudaenv list");
  CHECK_THAT(listed.output, has("minimal + cublas, curand; used by ~/a, ~/b"));
  CHECK_THAT(listed.errors, has("B in total, in ~/.cudaenv"));
  const std::string json = box.output("cudaenv list --json");
  const Strings sizes = json_column(json, "/installed", "size");
  CHECK(std::stoul(json_at(json, "/size")) == std::stoul(sizes.at(0)) + std::stoul(sizes.at(1)));
  CHECK(json_column(json, "/installed", "added") == Strings{"[]", R"(["libcublas","libcurand"])"});
  CHECK(json_at(json, "/installed/1/projects/1") == box.home() / "b");

  box.pin("a", "12.4");
  CHECK(json_at(box.output("cudaenv list --json"), "/installed/0/projects/0") == box.home() / "a");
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
  box.pin("src/deep/clone", "11.8");
  CHECK(unused(box, "src").empty());
  CHECK(unused(box) == Strings{"11.8.0"});
  check_ending(box, "cudaenv prune src", 0, {"nothing to prune"});
  CHECK(unused(box).empty());
  check_ending(box, "cudaenv prune 11.8", 1, {"no folder", "cudaenv uninstall"});
  box.pin("src/faulty", "twelve");
  check_ending(box, "cudaenv prune --yes src", 1, {"faulty/.cuda-version:1"});
}

TEST_CASE("prune names the project that has gone, and keeps what modulefiles offer") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  CHECK_THAT(box.output("mkdir a; (cd a; cudaenv local 11.8); mv a b; cudaenv prune -n"),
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
               {"is a site root"});
}

TEST_CASE("prune keeps the gcc that a toolkit is given") {
  const Sandbox box;
  Components toolkit = toolkit_components("11.8.0");
  toolkit["cuda_nvcc"].back() = {
      "include/crt/host_config.h",
      "\n#if __GNUC__ > 9\n#error -- unsupported GNU version!\n#endif\n"};
  publish_toolkit(box.mirror(), "11.8.0", toolkit);
  box.output(
      "cudaenv install 11.8 --no-gcc; mkdir -p "
      ".cudaenv/versions/gcc/{8.5.0,9.5.0,13.3.0}-conda/bin");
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

TEST_CASE("shims and prompts know nothing of the records of projects") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.pin("a", "12.4");
  box.output(
      "cd a; strace -fo ~/trace sh -c '~/.cudaenv/shims/nvcc; cudaenv --shell-code bash hook'");
  CHECK_THAT(read(box.home() / "trace"), has(".cuda-version") && !has(".cudaenv/projects"));
}

TEST_CASE("uninstall --dry-run says what would go and who uses it") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  const Outcome outcome =
      box.run("mkdir a; (cd a; cudaenv -q local 11.8); cudaenv uninstall 11.8 --dry-run");
  CHECK_THAT(outcome.output, has("Would remove CUDA 11.8.0 ("));
  CHECK_THAT(outcome.errors, has("is used by ~/a"));
  CHECK(is_folder(box.toolkit("11.8.0")));
  check_ending(box, "cudaenv uninstall 12.4 --dry-run", 1, {"is selected by"});
}

TEST_CASE("setup --undo gives every start-up file back as it was") {
  const Sandbox box;
  box.output(
      "echo 'alias a=b' | tee .bashrc .zshrc .cshrc .profile > before\n"
      "for shell in bash zsh fish tcsh; do cudaenv setup $shell; done; touch .bash_profile "
      ".tcshrc");
  check_ending(box, "cudaenv setup --undo --dry-run", 0, {"Would remove", "~/.cshrc"});
  CHECK_THAT(read(box.home() / ".cshrc"), has("cudaenv"));
  box.output(
      "cudaenv setup --undo zsh; cmp .zshrc before; grep cudaenv .bashrc; cudaenv setup --undo");
  for (const char* name : {".bashrc", ".cshrc", ".profile"}) {
    CHECK(read(box.home() / name) == "alias a=b\n");
  }
  CHECK(read(box.home() / ".config/fish/config.fish").empty());

  const std::string own = "# >>> cudaenv >>>\neval \"$(cudaenv init bash)\"\nalias a=b\n";
  write(box.home() / ".bashrc", own);
  check_ending(box, "cudaenv setup --undo", 0, {"~/.bashrc runs `cudaenv init`"});
  CHECK(read(box.home() / ".bashrc") == own);
}

TEST_CASE("components lists a release's parts, their sizes, and which are installed") {
  Sandbox box;
  box.publish("12.9.1");
  box.install({"12.4.1"});
  const std::string json =
      box.output("cudaenv install 12.4 --with curand; cudaenv components --json");
  CHECK(box.output("cudaenv components --json | jq -r '.components[] | select(.installed) | .name' "
                   "| xargs") == "cuda_cccl cuda_cudart cuda_nvcc libcurand");
  CHECK(json_column(json, "/components", "name").back() == "nsight_compute");
  CHECK(json_column(json, "/components", "profile").back() == "full");
  CHECK(json_at(json, "/components/0/size") ==
        box.output("stat -c %s ../mirror/compute/cuda/redist/cuda_cccl/*/*12.4.1*"));
  CHECK_THAT(box.output("cudaenv components 12.9"),
             has("libcublas") && !has("installed") && !has("driver"));
  check_ending(box, "cudaenv components cudnn 9", 2, {"only toolkits"});
  box.server().stop();
  check_ending(box, "cudaenv components | grep libcurand", 0, {"only what is installed"});
}

}  // namespace
}  // namespace cudaenv::test
