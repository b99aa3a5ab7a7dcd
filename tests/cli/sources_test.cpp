#include <atomic>
#include <thread>

#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr const char* k_closed_port = "http://127.0.0.1:1";

void check_nothing_is_left(const Sandbox& box) {
  CHECK(list_directory(box.root() / "versions/cuda").empty());
  CHECK(unfinished_work(box).empty());
  CHECK_FALSE(is_present(box.root() / "version"));
}

}  // namespace

TEST_CASE("cuda-compat is offered only where a manifest has it for this machine") {
  Sandbox box;
  for (const auto& [version, name] : {std::pair("12.4.1", "cuda_nvtx"),
                                      {"13.2.0", "cuda_compat"},
                                      {"13.3.0", "cuda_compat_orin"}}) {
    Components components = toolkit_components(version);
    components[name] = {{"compat/libcuda.so.1", name}};
    publish_toolkit(box.mirror(), version, components, "linux-sbsa");
  }
  const std::string list = "CUDAENV_PLATFORM=sbsa cudaenv list --remote cuda-compat";
  CHECK_THAT(box.output(list), has("13.2") && !has("12.4") && !has("13.3"));
  write(box.system() / "proc/device-tree/compatible", "nvidia,tegra234");
  CHECK_THAT(box.output(list), has("13.3") && !has("13.2"));
}

TEST_CASE("a wrong hash is fetched once more and then reported with both hashes", "[installer]") {
  Sandbox box;
  box.publish("12.4.1");
  const std::string wrong =
      GENERATE(std::string("<html>log in</html>"), pack({{"top/bin/nvcc", "other"}}));
  box.server().meddle(on("cuda_nvcc-", {.body = wrong}));
  check_ending(box, "cudaenv install 12.4", 1, {"wrong sha256", "expected", sha256_of(wrong)});
  CHECK(box.server().take_requests("cuda_nvcc-").size() == 2);
  check_nothing_is_left(box);
  box.server().meddle(on("cuda_nvcc-", {.body = wrong}, 1));
  CHECK(box.output("cudaenv install 12.4 && cudaenv exec nvcc") == "nvcc 12.4.1");
}

TEST_CASE("a missing archive fails the install and spares an existing one", "[installer]") {
  Sandbox box;
  box.publish("12.4.1");
  box.server().meddle(on("libcublas-", {.status = 404}));
  check_ending(box, "cudaenv install 12.4", 1, {"libcublas-linux-x86_64", "404"});
  check_nothing_is_left(box);
  box.output("cudaenv install 12.4 --profile minimal");
  const std::string before = box.output("find .cudaenv/versions -type f | sort | xargs cksum");
  check_ending(box, "cudaenv install 12.4 --profile default", 1, {"404"});
  check_ending(box, "cudaenv install 12.4 --profile default --force", 1, {"404"});
  CHECK(box.output("find .cudaenv/versions -type f | sort | xargs cksum") == before);
}

TEST_CASE("archives are fetched in parallel", "[installer]") {
  Sandbox box;
  box.publish("12.4.1");
  std::atomic<int> arrived{0};
  // No archive is given until three are being asked for.
  box.server().meddle([&](const std::string& path) -> std::optional<Fault> {
    if (path.ends_with(".tar.xz")) {
      ++arrived;
      for (int wait = 0; arrived < 3 && wait < 2000; ++wait) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      }
      return arrived < 3 ? std::optional(Fault{.status = 404}) : std::nullopt;
    }
    return std::nullopt;
  });
  CHECK(box.attempt("cudaenv install 12.4").status == 0);
}

TEST_CASE("the requests do not depend on the distribution") {
  Sandbox box;
  box.publish("12.4.1");
  const std::string opened = box.output(
      "strace -f -e trace=file -o trace cudaenv install 12.4 --profile minimal; cat trace");
  CHECK_THAT(opened, has("receipt.json") && !has("os-release") && !has("lsb-release"));
  const std::string base = "/compute/cuda/redist/";
  CHECK(box.server().take_requests() ==
        Strings{base,
                base + "cuda_cccl/linux-x86_64/cuda_cccl-linux-x86_64-12.4.1.2-archive.tar.xz",
                base + "cuda_cudart/linux-x86_64/cuda_cudart-linux-x86_64-12.4.1.2-archive.tar.xz",
                base + "cuda_nvcc/linux-x86_64/cuda_nvcc-linux-x86_64-12.4.1.1-archive.tar.xz",
                base + "redistrib_12.4.1.json"});
}

TEST_CASE("a mirror may be a folder or may refuse to list") {
  Sandbox box;
  box.publish("12.4.0");
  box.publish("12.4.1");
  SECTION("a folder, set in config") {
    box.variables().erase("CUDAENV_MIRROR");
    box.variables()["CUDAENV_SOURCE"] = "nvidia";
    write(box.root() / "config", "mirror = file://" + box.mirror().string() + "\n");
  }
  SECTION("no listing") {
    box.server().meddle([status = GENERATE(403, 404)](const std::string& path) {
      return path.ends_with('/') ? std::optional(Fault{.status = status}) : std::nullopt;
    });
  }
  CHECK(box.output("cudaenv install 12.4 && cudaenv exec nvcc") == "nvcc 12.4.1");
  CHECK(box.output("cudaenv list --remote cuda | awk 'NR < 4 { print $2 }'") ==
        "12.4.1\n12.4.0\n11.4.1");
}

TEST_CASE("faulty settings name their origin") {
  const Sandbox box;
  check_ending(box, "CUDAENV_MIRROR=/srv cudaenv install 12", 1, {"CUDAENV_MIRROR", "file:///"});
  check_ending(box, "CUDAENV_SOURCE=pip cudaenv install 12", 1,
               {"CUDAENV_SOURCE", "nvidia and conda"});
  write(box.root() / "config", "# mine\nmiror x\n");
  check_ending(box, "cudaenv install 12", 1, {"config:2", "miror", "mirror"});
}

TEST_CASE("update reports new releases and the last list serves offline") {
  Sandbox box;
  box.publish("12.4.1");
  box.output("cudaenv update");
  box.publish("12.6.0");
  CHECK_THAT(box.run("cudaenv update").errors, has("CUDA: 1 new from nvidia, up to 12.6.0"));
  box.server().meddle(on("/", {.status = 401}));
  const Outcome offline = box.run("cudaenv list --remote cuda");
  CHECK_THAT(offline.output, has("12.6.0") && has("12.4.1"));
  CHECK_THAT(offline.errors, has("last list"));
  check_ending(box, "cudaenv update", 1, {"401"});
}

TEST_CASE("the next source is tried only where one cannot be reached") {
  Sandbox box;
  box.publish("12.4.1");
  write_program(box.bin() / "micromamba",
                R"(echo "$@" >> ~/called; echo '{"result": {"pkgs": []}}')");
  box.variables()["CUDAENV_SOURCE"] = "nvidia,conda";
  check_ending(box, "cudaenv install 12.6", 1, {"the mirror", "has no CUDA 12.6"});
  CHECK_FALSE(is_present(box.home() / "called"));
  box.variables()["CUDAENV_MIRROR"] = k_closed_port;
  check_ending(box, "cudaenv install 12.6", 1,
               {"trying conda-forge instead", "conda-forge has no CUDA 12.6"});
  CHECK_THAT(read(box.home() / "called"), has("--channel conda-forge --override-channels"));
  fs::remove(box.bin() / "micromamba");
  check_ending(box, "PATH=${PATH%%:*} cudaenv install 12.6", 1, {"needs micromamba"});
}

TEST_CASE("a mirror's password is never shown or stored") {
  Sandbox box;
  box.publish("12.4.1");
  box.variables()["CUDAENV_MIRROR"] = replace_all(box.server().url(), "//", "//me:hunter2@");
  const Outcome outcome = box.run("cudaenv -v install 12.4 --json; cudaenv install 12.7", 1);
  CHECK(box.run("grep -r hunter2 .cudaenv", 1).output.empty());
  CHECK_THAT(outcome.output + outcome.errors, has("Installed") && !has("hunter2"));
}

}  // namespace cudaenv::test
