#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// CUDA 12.4.0 with cuBLAS and cuDNN 9.1.0 are installed, and their next patch releases are out.
void fall_behind(const Sandbox& box) {
  box.publish("12.4.0");
  publish_cudnn(box.mirror(), "9.1.0", {"11", "12"});
  box.output("cudaenv install 12.4 cudnn 9 --profile minimal --with cublas");
  box.publish("12.4.1");
  box.publish("12.9.1");
  publish_cudnn(box.mirror(), "9.1.1", {"11", "12"});
  publish_cudnn(box.mirror(), "9.12.0", {"12", "13"});
}

Strings selected_in(const Sandbox& box, const std::string& folder) {
  return json_column(box.output("cd " + folder + "; cudaenv current --json"), "/selected", "name");
}

TEST_CASE("upgrade moves a pin to the newest patch releases, and keeps it as loose as it was") {
  const Sandbox box;
  fall_behind(box);
  const auto [before, after] = GENERATE(table<std::string, std::string>(
      {{"12.4.0  # for the paper\r\ncudnn 9.1.0\r\n", "12.4.1  # for the paper\r\ncudnn 9.1.1\r\n"},
       {"12.4\ncudnn 9.1\n", "12.4\ncudnn 9.1\n"},
       {"12\ncudnn latest\n", "12\ncudnn latest\n"}}));
  box.pin("project", before);

  const std::string outdated = box.output("cd project; cudaenv upgrade --dry-run --json");
  CHECK(json_column(outdated, "/upgrades", "from") == Strings{"12.4.0", "9.1.0-cuda12"});
  CHECK(json_column(outdated, "/upgrades", "to") == Strings{"12.4.1", "9.1.1-cuda12"});
  CHECK(read(box.home() / "project/.cuda-version") == before);
  CHECK_FALSE(is_present(box.toolkit("12.4.1")));

  box.output("cd project; cudaenv upgrade");
  CHECK(read(box.home() / "project/.cuda-version") == after);
  CHECK(selected_in(box, "project") == Strings{"12.4.1", "9.1.1-cuda12"});
  CHECK(is_file(box.toolkit("12.4.1") / "lib64/libcublas.so"));
  CHECK_FALSE(is_present(box.toolkit("12.4.1") / "lib64/libcurand.so"));
  CHECK(selected_in(box, ".") == Strings{"12.4.0"});
  check_ending(box, "cd project; cudaenv upgrade", 0, {"nothing to upgrade"});
}

TEST_CASE("upgrade moves only the packages that are named") {
  const Sandbox box;
  fall_behind(box);
  box.pin("project", "12.4.0\ncudnn 9.1.0\n");
  box.output("cd project; cudaenv upgrade cudnn");
  CHECK(read(box.home() / "project/.cuda-version") == "12.4.0\ncudnn 9.1.1\n");
  box.output("cd project; cudaenv upgrade 12.9");
  CHECK(read(box.home() / "project/.cuda-version") == "12.9.1\ncudnn 9.1.1\n");
  check_ending(box, "cd project; cudaenv upgrade nccl", 1, {"pins no NCCL", "--all"});
  check_ending(box, "cd project; cudaenv upgrade system", 2, {"cannot upgrade to"});
  box.pin("project/part", "cudnn 9");
  check_ending(box, "cd project/part; cudaenv upgrade 12.9", 1, {"run this in ~/project"});
}

TEST_CASE("upgrade to another major takes each library's build for it, or changes nothing") {
  const Sandbox box;
  fall_behind(box);
  box.publish("13.0.2");
  box.publish("11.8.0");
  box.pin("project", "12.4\ncudnn 9.1\n");
  check_ending(box, "cd project; cudaenv upgrade 13.0", 3,
               {"cuDNN 9.1 has no build for CUDA 13.0", "`cudaenv upgrade 13.0 cudnn latest`"});
  CHECK_FALSE(is_present(box.toolkit("13.0.2")));
  box.output("cd project; cudaenv upgrade 11.8");
  CHECK(selected_in(box, "project") == Strings{"11.8.0", "9.1.0-cuda11"});
  box.output("cd project; cudaenv upgrade 13.0 cudnn latest");
  CHECK(read(box.home() / "project/.cuda-version") == "13.0\ncudnn 9.12\n");
  CHECK(selected_in(box, "project") == Strings{"13.0.2", "9.12.0-cuda13"});
}

TEST_CASE("upgrade checks the driver before it downloads") {
  Sandbox box;
  fall_behind(box);
  box.publish("13.0.2");
  box.set_driver("550.54.15");
  box.pin("project", "12.4\n");
  box.server().take_requests();
  check_ending(box, "cd project; cudaenv upgrade 13.0", 3, {"the driver is 550.54.15", "--force"});
  CHECK(box.server().take_requests(".tar").empty());
  CHECK(read(box.home() / "project/.cuda-version") == "12.4\n");
  CHECK_THAT(box.output("cd project; cudaenv upgrade 13.0 -n"), has("incompatible: needs --force"));
  box.output("cd project; cudaenv upgrade 13.0 --force");
  CHECK(selected_in(box, "project") == Strings{"13.0.2"});
}

TEST_CASE("upgrade moves a lock on all of its platforms, or on none") {
  const Sandbox box;
  fall_behind(box);
  box.pin("project", "12.4\ncudnn 9\nprofile minimal\n");
  box.output("cd project; cudaenv lock; cudaenv upgrade");
  CHECK_THAT(read(box.home() / "project/cudaenv.lock"),
             has("cuda 12.4.1 nvidia") && has("cudnn 9.1.1-cuda12"));
  box.output("cd project; cudaenv upgrade 12.9");
  CHECK(
      box.output(
          "cd project; export CUDAENV_ROOT=~/other; cudaenv install --locked; cudaenv exec nvcc") ==
      "nvcc 12.9.1");

  box.pin("two", "12.4\n");
  box.output(
      "cd two; cudaenv lock; sed -n '/^install/,$ {s/x86_64/sbsa/;p}' cudaenv.lock > more; cat "
      "more >> cudaenv.lock");
  const std::string lock = read(box.home() / "two/cudaenv.lock");
  check_ending(box, "cd two; cudaenv upgrade 12.9", 1, {"linux-sbsa"});
  CHECK(read(box.home() / "two/cudaenv.lock") == lock);
  CHECK(read(box.home() / "two/.cuda-version") == "12.4\n");
}

TEST_CASE("outside a project upgrade moves the global choice and every series, and prune ends it") {
  const Sandbox box;
  fall_behind(box);
  box.install({"11.7.0"});
  box.publish("11.7.1");
  box.output("cudaenv global cudnn 9.1.0; cudaenv upgrade 11.7");
  CHECK(is_folder(box.toolkit("11.7.1")));
  CHECK(box.output("cudaenv global") == "12.4.0\ncudnn 9.1.0");
  box.pin("project", "11.7.0");
  box.output("cd project; cudaenv upgrade --all");
  CHECK(box.output("cudaenv global") == "12.4.1\ncudnn 9.1.1");
  CHECK(read(box.home() / "project/.cuda-version") == "11.7.0");
  box.output("cudaenv upgrade 12.9");
  CHECK(is_file(box.toolkit("12.9.1") / "lib64/libcublas.so"));
  CHECK(is_folder(box.toolkit("12.4.0")));
  CHECK(box.output("cudaenv prune --yes project > /dev/null; cudaenv list --bare") ==
        "12.9.1\n11.7.0\ncudnn 9.1.1-cuda12");
  check_ending(box, "cudaenv upgrade 10.2", 1, {"`cudaenv install 10.2`"});
}

TEST_CASE("upgrade does without a component that the new release lacks, unless the pin names it") {
  const Sandbox box;
  fall_behind(box);
  Components fewer = toolkit_components("12.6.3");
  fewer.erase("libcublas");
  publish_toolkit(box.mirror(), "12.6.3", fewer);
  box.pin("project", "12.4\nwith cublas\n");
  check_ending(box, "cd project; cudaenv upgrade 12.6", 1, {"has no component cublas"});
  box.pin("project", "12.4\n");
  check_ending(box, "cd project; cudaenv upgrade 12.6", 0, {"CUDA 12.6.3 has no libcublas"});
}

TEST_CASE("upgrade says what it leaves alone, and which other project it has affected") {
  const Sandbox box;
  fall_behind(box);
  box.publish("13.0.2");
  box.pin("bare", "12.9");
  check_ending(box, "cd bare; cudaenv upgrade", 0,
               {"12.9 is not installed. Run `cudaenv install` to get 12.9.1"});
  check_ending(box, "cudaenv upgrade nccl", 0, {"No NCCL is installed"});
  box.pin("part", "cudnn 9.1.0");
  check_ending(box, "(cd part; cudaenv install); cudaenv upgrade 13.0", 0,
               {"~/part now gets the new toolkit too"});
  CHECK_THAT(box.output("cudaenv prune -n"), has("12.4.0") && !has("cudnn"));
  check_ending(box, "cudaenv upgrade 13.0.0", 2, {"is newer than 13.0.0"});
}

TEST_CASE("upgrade never goes back, and does not call a silent source up to date") {
  Sandbox box;
  box.install({"12.4.1"});
  box.publish("12.4.0");
  fs::remove(box.mirror() / "compute/cuda/redist/redistrib_12.4.1.json");
  CHECK(box.output("cudaenv upgrade; cudaenv upgrade 12.4").empty());
  box.server().stop();
  check_ending(box, "cudaenv upgrade --dry-run", 1, {"error:"});
}

}  // namespace
}  // namespace cudaenv::test
