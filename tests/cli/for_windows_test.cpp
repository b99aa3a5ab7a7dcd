#include <nlohmann/json.hpp>

#include "support/testing.hpp"
#include "support/windows_redist.hpp"

namespace cudaenv::test {
namespace {

// What Linux does for Windows. The tests in tests/windows run there.

void publish_for_both(const Sandbox& box, const std::string& version) {
  const Path file = box.mirror() / "compute/cuda/redist" / ("redistrib_" + version + ".json");
  publish_toolkit(box.mirror(), version, windows_components(version), "windows-x86_64");
  auto manifest = nlohmann::json::parse(read(file));
  box.publish(version);
  manifest.merge_patch(nlohmann::json::parse(read(file)));
  write(file, manifest.dump());
}

}  // namespace

TEST_CASE("one lock and one mirror serve Linux and Windows") {
  const Sandbox box;
  publish_for_both(box, "12.4.1");
  publish_library(box.mirror(), "nvshmem", "libnvshmem", "3.2.5",
                  {{"12", {{"lib/libnvshmem_host.so", ""}}}});
  box.pin(".", "12.4\nnvshmem 3\nprofile minimal\nwith gdb cublas\n");
  check_ending(box, "cudaenv lock --platform x86_64,windows", 0,
               {"NVSHMEM 3 exists only for Linux"});
  const std::string lock = read(box.home() / "cudaenv.lock");
  const std::size_t windows = lock.find("install windows-x86_64 cuda 12.4.1 nvidia");
  CHECK_THAT(lock.substr(0, windows),
             has("archive cuda_gdb") && has("nvshmem 3.2.5") && !has("visual_studio"));
  CHECK_THAT(lock.substr(windows), has("archive visual_studio_integration") &&
                                       has("archive libcublas") && !has("gdb") && !has("nvshmem"));

  box.output("cudaenv mirror copy --platform x86_64,windows-x86_64");
  CHECK(box.output("find copy -name '*.zip' | wc -l") == "4");
  CHECK(json_column(box.output("CUDAENV_MIRROR=file://$HOME/copy CUDAENV_PLATFORM=windows cudaenv "
                               "install --locked -n --json"),
                    "/installs", "name") == Strings{"12.4.1"});
  box.output("CUDAENV_MIRROR=file://$HOME/copy cudaenv install --locked");
  check_ending(box, "CUDAENV_PLATFORM=windows cudaenv install", 1, {"cannot be installed here"});
}

TEST_CASE("a Windows machine is judged by its own drivers and its Visual Studio") {
  const auto [cuda, fields, expected] = GENERATE(table<std::string, std::string, Strings>({
      {"12.4", R"("msvc": "14.49.1")", {"driver-ok", "msvc-ok"}},
      {"12.3", R"("msvc": "14.40.1")", {"driver-ok", "msvc-too-new"}},
      {"12.0", R"("msvc": "14.39.33519")", {"driver-ok", "msvc-ok"}},
      {"11.4", R"("msvc": "14.30")", {"driver-ok", "msvc-too-new"}},
      {"10.2", R"("msvc": "14.30")", {"driver-ok", "msvc-unknown"}},
      {"13.0", R"("msvc": "14.16")", {"driver-too-old", "msvc-too-old"}},
      {"13.0", R"("msvc": "14.50")", {"driver-too-old", "msvc-too-new"}},
      {"12.6", R"("lacks_msvc": true)", {"driver-minor-compatible", "msvc-missing"}},
  }));
  CAPTURE(cuda, fields);
  const Sandbox box;
  box.set_machine(R"("os": "windows", "driver": "551.78", )" + fields);
  const Strings codes = json_column(
      box.run("cudaenv check --json " + cuda, expected.front() == "driver-too-old" ? 3 : 0).output,
      "/findings", "code");
  CHECK(filtered(codes, [](auto& code) { return !code.starts_with("gpu"); }) == expected);
}

}  // namespace cudaenv::test
