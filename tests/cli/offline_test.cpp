#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

TEST_CASE("the cache key tells sources apart, however they are named") {
  const Sandbox box;
  const auto key = [&](const char* before, const char* after) {
    return box.output(fmt::format("{} cudaenv ci 12.4 --cache-key {}", before, after));
  };
  const std::string conda = key("", "--source conda");
  CHECK(distinct(Strings{conda, key("", "--source nvidia"), key("", "")}).size() == 3);
  CHECK(key("CUDAENV_SOURCE=CONDA", "") == conda);
}

TEST_CASE("what is installed needs no server, however its source is spelt") {
  Sandbox box;
  box.install({"12.4.1"});
  box.pin(".", "12.4\nprofile minimal\n");
  if (GENERATE(false, true)) {
    box.output("cudaenv lock");
  }
  box.server().take_requests();
  for (const char* source : {"nvidia", "NVIDIA", "nvidia,conda", "'conda, nvidia'"}) {
    box.output(
        fmt::format("cudaenv install --source {0}; cudaenv install 12.4.1 --source {0}\n"
                    "cudaenv ci --source {0}",
                    source));
  }
  CHECK(box.server().take_requests().empty());
}

TEST_CASE("a mirror may answer 403 for what it lacks") {
  Sandbox box;
  box.publish("12.4.1");
  box.server().meddle([&](const std::string& path) {
    return is_file(box.mirror().string() + path) ? std::nullopt
                                                 : std::optional(Fault{.status = 403});
  });
  CHECK_THAT(box.output("cudaenv list --remote"), has("12.4.1") && !has("12.4.0"));
  CHECK(box.output("cudaenv install 12.4; cudaenv exec nvcc") == "nvcc 12.4.1");
  check_ending(box, "cudaenv install 12.6", 1, {"403", "missing file or no access"});
}

TEST_CASE("with everything installed, a full or read-only root will do") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.install_cudnn("9.1.0", {"12"});
  box.pin(".", "12.4\ncudnn 9\nprofile minimal\n");
  std::string limited = with_faults("FAULT_FULL_AFTER=0");
  if (GENERATE(false, true)) {
    box.output("chmod -R a-w .cudaenv");
    limited = box.output("id -u") == "0" ? "setpriv --bounding-set=-dac_override " : "";
  }
  check_ending(box, limited + "cudaenv rehash", 1, {"error"});
  for (const char* command : {"install", "install 12.4", "ci", "ci 12.4 cudnn 9"}) {
    const Outcome outcome = box.attempt(limited + "cudaenv " + command);
    INFO(command << outcome.errors);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.errors, has("already installed") && !has("warning"));
  }
  box.output("chmod -R u+w .cudaenv");
}

}  // namespace
}  // namespace cudaenv::test
