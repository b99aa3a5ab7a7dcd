// Each form that NVIDIA's manifests take, in a manifest that is as small as can be.

#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// In `fields`, <NAME> stands for the entry of an archive of that name.
void serve(const Sandbox& box, const std::string& product, const std::string& label,
           const std::string& fields) {
  const std::string rest = fmt::format(R"(", "sha256": "{}", "size": "1"}})", std::string(64, 'a'));
  write(box.mirror() / fmt::format("compute/{}/redist/redistrib_{}.json", product, label),
        "{" + replace_all(replace_all(fields, "<", R"({"relative_path": ")"), ">", rest) + "}");
}

Strings files_planned(const Sandbox& box, const std::string& arguments) {
  const std::string plan = box.output("cudaenv install --dry-run --json " + arguments);
  return collect(json_column(plan, "/installs/0/archives", "url"),
                 [](const std::string& url) { return Path(url).filename().string(); });
}

}  // namespace

TEST_CASE("a toolkit's manifest is read in each of its forms") {
  const auto [why, fields, profile,
              planned] = GENERATE(table<std::string, std::string, std::string, Strings>({
      {"keys at the top that are no components",
       R"("release_date": "2024-01-01", "release_label": "12.4.1")",
       "full",
       {}},
      {"a component for another platform only",
       R"("libcudla": {"linux-aarch64": <dla>})",
       "full",
       {}},
      {"each platform has its own archive",
       R"("libcublas": {"linux-sbsa": <arm>, "linux-x86_64": <x86>, "windows-x86_64": <zip>})",
       "full",
       {"x86"}},
      {"one archive for every platform",
       R"("cuda_documentation": {"linux-all": <all>})",
       "full",
       {"all"}},
      {"the platform's own goes before that",
       R"("libcublas": {"linux-all": <all>, "linux-x86_64": <own>})",
       "full",
       {"own"}},
      {"sources are no platform", R"("cuda_gdb": {"source": <source>})", "full", {}},
      {"builds for several majors",
       R"("libcublas": {"cuda_variant": ["11", "12"], "linux-x86_64": {"cuda11": <old>, "cuda12": <new>}})",
       "full",
       {"new"}},
      {"a driver, told by its name",
       R"("fabricmanager": {"linux-x86_64": <a>}, "mft_oem": {"linux-x86_64": <b>})",
       "full",
       {}},
      {"a driver, told by its licence",
       R"("novel": {"license": "NVIDIA Driver", "linux-x86_64": <a>}, "other": {"license": "NVIDIA Proprietary", "linux-x86_64": <b>})",
       "full",
       {}},
      {"a new name, told by its description",
       R"("blas": {"name": "CUDA cuBLAS", "linux-x86_64": <blas>})",
       "default",
       {"blas"}},
      {"a new part of the compiler has nvcc's number",
       R"("cuda_novel": {"version": "12.4.131", "linux-x86_64": <part>})",
       "minimal",
       {"part"}},
      {"anything else that is new is not in the default",
       R"("cuda_novel": {"version": "1.0", "linux-x86_64": <extra>})",
       "default",
       {}},
      {"but in the full profile",
       R"("cuda_novel": {"version": "1.0", "linux-x86_64": <extra>})",
       "full",
       {"extra"}},
  }));
  INFO(why);
  const Sandbox box;
  serve(box, "cuda", "12.4.1",
        R"("cuda_nvcc": {"version": "12.4.131", "linux-x86_64": <nvcc>}, )" + fields);
  Strings files = files_planned(box, "12.4 --profile " + profile);
  CHECK(std::erase(files, "nvcc") == 1);
  CHECK(files == planned);
}

TEST_CASE("a manifest's sizes may be text or numbers or absent and its hashes in capitals") {
  const Sandbox box;
  const auto [size, planned] = GENERATE(table<std::string, std::string>(
      {{R"(, "size": "5000000000")", "5000000000"}, {R"(, "size": 7)", "7"}, {"", "null"}}));
  serve(
      box, "cuda", "12.4.1",
      fmt::format(
          R"("cuda_nvcc": {{"linux-x86_64": {{"relative_path": "a/b.tar.xz", "md5": "", "sha256": "{}"{}}}}})",
          std::string(64, 'A'), size));
  const std::string archive =
      json_at(box.output("cudaenv install 12.4 --dry-run --json"), "/installs/0/archives/0");
  CHECK(json_at(archive, "/size") == planned);
  CHECK(json_at(archive, "/sha256") == std::string(64, 'a'));
  CHECK_THAT(json_at(archive, "/url"), has("/compute/cuda/redist/a/b.tar.xz"));
}

TEST_CASE("a manifest with no compiler or runtime for the platform offers no toolkit") {
  const Sandbox box;
  serve(
      box, "cuda", "12.4.1",
      R"("cuda_nvcc": {"version": "1", "linux-sbsa": <nvcc>}, "libcublas": {"linux-x86_64": <blas>})");
  check_ending(box, "cudaenv install 12.4.1 --dry-run", 1, {"on this platform"});
}

TEST_CASE("a library's build is found in each form of manifest") {
  const Sandbox box;
  serve(
      box, "cudnn", "8.5.0",
      R"("cudnn": {"version": "8.5.0.96", "linux-x86_64": {"cuda10": <for-10>, "cuda11": <for-11>}})");
  serve(
      box, "cudnn", "9.1.0",
      R"("cudnn": {"linux-x86_64": {"cuda12": <nine>}}, "cudnn_jit": {"linux-x86_64": {"cuda12": <jit>}}, "cudnn_samples": {"source": {"cuda12": <samples>}})");
  serve(box, "cutensor", "2.0.2",
        R"("libcutensor": {"version": "2.0.2.5", "linux-x86_64": <flat>})");
  serve(box, "cutensor", "2.0.2.1",
        R"("libcutensor": {"version": "2.0.2.1", "linux-x86_64": <first>})");
  const auto [why, specs, file, name] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"cuda11 serves every 11.x", "cudnn 8.5 --cuda 11.7", "for-11", "8.5.0-cuda11"},
          {"cuda10 means 10.2", "cudnn 8.5 --cuda 10.2", "for-10", "8.5.0-cuda10.2"},
          {"the upload's fourth number", "cudnn 8.5.0.96 --cuda 11", "for-11", "8.5.0-cuda11"},
          {"other components stand beside it", "cudnn 9 --cuda 12", "nine", "9.1.0-cuda12"},
          {"a flat one names no CUDA, and the shorter label leads", "cutensor 2.0 --cuda 12.4",
           "flat", "2.0.2-cuda12"},
          {"a label of four numbers", "cutensor 2.0.2.1 --cuda 11.0", "first", "2.0.2-cuda11.0"},
      }));
  INFO(why);
  CHECK(files_planned(box, specs) == Strings{file});
  CHECK(json_at(box.output("cudaenv install --dry-run --json " + specs), "/installs/0/name") ==
        name);
  check_ending(box, "cudaenv install cudnn 8.5 --cuda 10.1", 3, {"built for CUDA 10.2 and 11"});
}

}  // namespace cudaenv::test
