#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

/// The first release of cudarc to know each toolkit. Its build stops at any later one.
constexpr auto k_cudarc_toolkits =
    std::to_array<std::pair<const char*, const char*>>({{"0.11.0", "12.3"},
                                                        {"0.11.1", "12.4"},
                                                        {"0.11.2", "12.5"},
                                                        {"0.12.1", "12.6"},
                                                        {"0.13.5", "12.8"},
                                                        {"0.16.3", "12.9"},
                                                        {"0.17.1", "13.0"},
                                                        {"0.18.2", "13.1"},
                                                        {"0.19.4", "13.2"}});

}  // namespace

void read_cargo_lock(const Reading& file) {
  if (!contains_text(file.text, "cudarc")) {
    return;
  }
  const Node top = parse_toml(file);
  for (const Node& package : top["package"].children) {
    const Version version = leading_version(package["version"].text);
    Version newest;
    for (const auto& [cudarc, cuda] : k_cudarc_toolkits) {
      newest = Version(cudarc) <= version ? Version(cuda) : newest;
    }
    if (package["name"].text == "cudarc" && !newest.empty() &&
        version <= Version(k_cudarc_toolkits.back().first)) {
      file.claim(
          package["version"].line,
          fmt::format("cudarc {}, which needs CUDA {} or earlier", version.str(), newest.str()),
          {.claim = Claim::at_most, .version = newest, .is_implied = true});
    }
  }
}

}  // namespace cudaenv
