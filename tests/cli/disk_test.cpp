#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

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
