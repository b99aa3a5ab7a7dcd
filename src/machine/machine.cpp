#include "cudaenv/machine/machine.hpp"

namespace cudaenv {

void notice_jetson(Machine& machine) {
  const auto is_tegra = [](const Gpu& gpu) {
    return contains_text(lowercase(gpu.name), "jetson") ||
           contains(Strings{"3.2", "5.3", "6.2", "7.2", "8.7", "11.0"},
                    gpu.capability.value_or(Version()).str());
  };
  if (machine.jetson || machine.jetpack || machine.l4t ||
      std::ranges::any_of(machine.gpus, is_tegra)) {
    machine.jetson = true;
    machine.processor = "aarch64";
  }
}

void require_driver_version(const Version& version) {
  const std::uint32_t first = version.part(0);
  const auto wrong = [&](const std::string& what) {
    return Error(k_usage, "{} is not a driver's version, but {}", version.str(), what);
  };
  const char* usual = "give it as nvidia-smi shows it, 550.54.15, or as a branch, 550";
  if (first >= 1000 && version.size() == 1 && first % 10 == 0) {
    throw wrong(fmt::format("the API's number for CUDA {}.{}", first / 1000, first % 1000 / 10))
        .with_hint("{}", usual);
  }
  if (first < 100 && version.size() == 4) {
    throw wrong("Windows' own number for it")
        .with_hint("NVIDIA's version is in its last five digits: {}{:02}.{:02}",
                   version.part(2) % 10, version.part(3) / 100, version.part(3) % 100);
  }
  if (first < 100 || first >= 1000) {
    throw wrong(first < 20 ? "a version of CUDA" : "some other number").with_hint("{}", usual);
  }
}

}  // namespace cudaenv
