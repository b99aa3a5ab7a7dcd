#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// Locks the home folder to CUDA 12.4.0 and cuDNN 9.1.0, then publishes newer ones.
void lock_then_move_on(const Sandbox& box) {
  box.publish("12.4.0");
  publish_cudnn(box.mirror(), "9.1.0", {"11", "12"});
  box.pin(".", "12.4\ncudnn 9\nprofile minimal\n");
  box.output("cudaenv lock");
  box.publish("12.4.1");
  publish_cudnn(box.mirror(), "9.2.0", {"11", "12"});
}

Strings installed_names(const Sandbox& box) {
  return lines_of(box.output("cudaenv list --json | jq -r '.installed[].name'"));
}

TEST_CASE("a lock holds versions and hashes, no address, and is stable") {
  Sandbox box;
  lock_then_move_on(box);
  const std::string text = read(box.home() / "cudaenv.lock");
  const std::string hash = box.output(fmt::format(
      "sha256sum $(find '{}' -name 'cuda_nvcc*12.4.0*.tar*') | cut -c-64", box.mirror().string()));
  REQUIRE(hash.size() == 64);
  CHECK_THAT(text, has("install linux-x86_64 cuda 12.4.0 nvidia") && has("9.1.0-cuda12") &&
                       has(hash) && !has("127.0.0.1") && !has("/"));
  box.server().take_requests();
  box.pin(".", "# reordered\nprofile minimal\ncudnn 9\n12.4\n");
  check_ending(box, "cudaenv lock", 0, {"is unchanged"});
  CHECK(read(box.home() / "cudaenv.lock") == text);
  CHECK(box.server().take_requests().empty());
}

TEST_CASE("install and selection follow the lock until it is moved on") {
  Sandbox box;
  lock_then_move_on(box);
  box.output("cudaenv install --locked");
  CHECK(installed_names(box) == Strings{"12.4.0", "9.1.0-cuda12"});
  box.output("cudaenv install 12.4.1 cudnn 9.2 --profile minimal");
  CHECK(box.output(".cudaenv/shims/nvcc") == "nvcc 12.4.0");
  CHECK(box.output("cudaenv exec printenv CUDNN_HOME") == box.cudnn("9.1.0-cuda12"));
  box.server().take_requests();
  box.output("cudaenv install --locked");
  CHECK(box.server().take_requests().empty());
  CHECK(box.type("bash", {"nvcc", "cudaenv lock --update", "nvcc"}).output ==
        "nvcc 12.4.0\nnvcc 12.4.1\n");
}

TEST_CASE("a change of components keeps the locked version") {
  const Sandbox box;
  lock_then_move_on(box);
  box.pin(".", "12.4\nprofile minimal\nwith libcublas\n");
  check_ending(box, "cudaenv install --locked", 1, {"does not match", "run `cudaenv lock`"});
  check_ending(box, "cudaenv install --dry-run", 0, {"warning", "does not match"});
  box.output("cudaenv lock");
  CHECK_THAT(read(box.home() / "cudaenv.lock"),
             has("cuda 12.4.0") && has("archive libcublas") && !has("cudnn"));
}

TEST_CASE("a locked install fails where the lock is missing or an archive has changed") {
  const Sandbox box;
  box.pin(".", "12.4.1-linked\n");
  check_ending(box, "cudaenv lock", 1, {"no archives to lock"});
  box.pin(".", "12.4\n");
  check_ending(box, "cudaenv install --locked", 1, {"there is no", "cudaenv.lock"});
  lock_then_move_on(box);
  check_ending(box, "cudaenv install --locked 12.4", 2, {"--locked takes"});
  check_ending(box, "cudaenv install --locked --source conda", 1, {"to the source nvidia"});
  check_ending(box, "CUDAENV_SOURCE=conda cudaenv install --locked", 1,
               {"needs files from NVIDIA"});
  check_ending(box, "CUDAENV_PLATFORM=sbsa cudaenv install --locked", 1,
               {"no entry for the platform linux-sbsa"});
  Components changed = toolkit_components("12.4.0");
  changed["cuda_nvcc"] = toolkit_components("12.4.1")["cuda_nvcc"];
  publish_toolkit(box.mirror(), "12.4.0", changed);
  check_ending(box, "cudaenv install --locked", 1,
               {"cuda_nvcc", "has changed since it was locked"});
  CHECK(installed_names(box).empty());
  box.output("cudaenv install 12.4.0 --profile minimal");
  check_ending(box, "cudaenv install --locked", 1, {"is installed, but its cuda_nvcc differs"});
}

TEST_CASE("a lock holds each platform that is asked for") {
  const Sandbox box;
  box.pin(".", "12.4\nprofile minimal\n");
  box.publish("12.4.0");
  box.output("cudaenv lock");
  publish_toolkit(box.mirror(), "12.4.0", toolkit_components("12.4.0"), "linux-sbsa");
  CHECK(
      lines_of(box.output("cudaenv lock --platform sbsa; grep ^install cudaenv.lock")) ==
      Strings{"install linux-sbsa cuda 12.4.0 nvidia", "install linux-x86_64 cuda 12.4.0 nvidia"});
  const std::string before = read(box.home() / "cudaenv.lock");
  check_ending(box, "cudaenv lock --platform jetson", 1, {"linux-aarch64"});
  check_ending(box, "cudaenv lock --platform vax", 2, {"no platform"});
  CHECK(read(box.home() / "cudaenv.lock") == before);
}

TEST_CASE("a damaged lock is named, and a later one is never written over") {
  const Sandbox box;
  lock_then_move_on(box);
  box.output("sed -i 's/archive cuda_nvcc/archive --channel=x/' cudaenv.lock");
  check_ending(box, "cudaenv install", 1, {"cudaenv.lock:", "not a plain name", "lock --update"});
  box.output("cudaenv lock --update; cudaenv install --locked");
  write(box.home() / "cudaenv.lock", "schema 3\n");
  check_ending(box, "cudaenv lock --update", 1, {"upgrade cudaenv"});
  CHECK(read(box.home() / "cudaenv.lock") == "schema 3\n");
}

}  // namespace
}  // namespace cudaenv::test
