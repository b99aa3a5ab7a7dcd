#include "cudaenv/store/this_machine.hpp"

#include "cudaenv/base/os/host.hpp"

namespace cudaenv {
namespace {

std::string native_name(const Variables& variables) {
  const std::string processor = processor_name();
  return processor == "aarch64" && !is_tegra(system_root(variables)) ? "sbsa" : processor;
}

}  // namespace

Path system_root(const Variables& variables) {
  const std::string given = value_of(variables, "CUDAENV_SYSROOT");
  return given.empty() ? "/" : given;
}

bool is_tegra(const Path& system_root) {
  return is_file(system_root / "etc/nv_tegra_release") ||
         lowercase(read_file(system_root / "sys/devices/soc0/family").value_or(""))
             .starts_with("tegra");
}

const Platform& detect_platform(const Variables& variables) {
  const std::string given = value_of(variables, "CUDAENV_PLATFORM");
  const std::string name = given.empty() ? native_name(variables) : given;
  if (const Platform* platform = find_platform(name)) {
    return *platform;
  }
  throw Error(k_bad_setting, "there is no CUDA for the platform {}",
              excerpt(replace_all(name, "linux-", "")))
      .with_hint("CUDAENV_PLATFORM may be {}", enumerate(platform_names(), "or"));
}

}  // namespace cudaenv
