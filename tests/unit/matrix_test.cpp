#include <nlohmann/json.hpp>

#include "cudaenv/catalog/known_releases.hpp"
#include "cudaenv/compat/rules.hpp"
#include "cudaenv/machine/gpu_names.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {

TEST_CASE("the matrix is consistent") {
  const Matrix& matrix = built_in_matrix();
  CHECK(matrix.series().back() == Version("4.0"));
  CHECK(std::ranges::is_sorted(matrix.drivers, {}, &DriverRow::cuda));
  CHECK(std::ranges::is_sorted(matrix.drivers, {},
                               [](const DriverRow& row) { return row.paired.on_linux; }));
  CHECK(std::ranges::is_sorted(matrix.architectures, {}, &Architecture::capability));
  CHECK(std::ranges::is_sorted(matrix.generations, {}, &Generation::up_to));
  CHECK(std::ranges::is_sorted(matrix.compilers, {},
                               [](const CompilerRow& row) { return row.limits.gcc; }));
  CHECK(std::ranges::is_sorted(matrix.cudnn, {}, &CudnnBuild::cudnn));
  for (const Version& series : matrix.series()) {
    INFO("CUDA " << series.str());
    CHECK_FALSE(matrix.limits_of(series).gcc.empty());
    CHECK(contains(matrix.targets_of(series), matrix.default_target_of(series)));
    CHECK((series.part(0) >= 11) ==
          (std::ranges::count(matrix.driver_floors, series.first(1), &DriverFloor::major) == 1));
  }
  for (const FrameworkBuild& build : matrix.frameworks) {
    INFO(build.name << " " << build.versions.str());
    CHECK(build.cuda.holds(build.tested_cuda.empty() ? build.cuda.from : build.tested_cuda));
    CHECK((build.tested_cudnn.empty() ||
           cudnn_build_of({build.tested_cuda, build.tested_cudnn}, matrix) != nullptr));
  }
}

TEST_CASE("the matrix covers the catalog") {
  const Matrix& matrix = built_in_matrix();
  KnownReleases known = KnownReleases::load(Root("/nonexistent"));
  for (const KnownFile& file : known.files) {
    INFO(file.url);
    if (!file.cuda.empty() && file.package != "cudnn") {
      const Subject subject{.cuda = file.cuda,
                            .libraries = {{&require_package(file.package), file.version, false}}};
      CHECK(judge_other_libraries({subject, Machine(), matrix}).front().code == "library-ok");
      continue;
    }
    CHECK((file.package != "cudnn" ? contains(matrix.series(), file.version.series())
                                   : cudnn_build_of({file.cuda, file.version}, matrix) != nullptr));
  }
  for (const Version& label : known.manifests["cuda"]) {
    CHECK(contains(matrix.series(), label.series()));
  }
}

TEST_CASE("every PCI device of the data is found without parsing its table") {
  const auto rows = nlohmann::json::parse(read(source_directory() / "data/gpus.json"))
                        .at("pci_devices")
                        .get<std::vector<Strings>>();
  REQUIRE(rows.size() > 1000);
  for (const Strings& row : rows) {
    INFO(row[0]);
    const Gpu gpu = gpu_with_pci_id(row[0]).value_or(Gpu());
    CHECK(gpu.name == row[2]);
    CHECK(gpu.capability == Version(replace_all(row[1], "?", "")));
  }
  CHECK_FALSE(gpu_with_pci_id("ffff"));
  CHECK_FALSE(gpu_with_pci_id(""));
}

TEST_CASE("every table names its sources and every finding's code is documented") {
  const std::string matrix = read(source_directory() / "data/compatibility.json");
  CHECK(count_of(matrix, "\"sources\"") == count_of(matrix, "\"rows\""));
  const Strings codes = lines_of(Sandbox().output(fmt::format(
      R"(cd '{}'; cat src/compat/*.cpp src/diagnose/{{*checks,driver_report,inspection}}.cpp | grep -oE '"[a-z]+(-[a-z]+)+"' | tr -d '"' | sort -u)",
      source_directory().string())));
  const std::string manual = read(source_directory() / "docs/reference/findings.md");
  CHECK(codes.size() > 30);
  for (const std::string& code : codes) {
    CHECK_THAT(manual, has("`" + code + "`"));
  }
}

TEST_CASE("a framework's wheel names its CUDA with or without a dot") {
  const auto [tag, cuda] = GENERATE(
      table<std::string, std::string>({{"cu121", "12.1"}, {"cu12.1", "12.1"}, {"cu12", "12"}}));
  CHECK(parse_framework("torch==2.4+" + tag).cuda.str() == cuda);
}

}  // namespace cudaenv::test
