#include "cudaenv/store/this_machine.hpp"

#include "cudaenv/model/system.hpp"

namespace cudaenv {
namespace {

std::string native_name(const Variables& variables) {
  std::string processor = *k_own_system.platform != 0 ? k_own_system.platform : processor_name();
  if (processor != "aarch64") {
    return processor;
  }
  // From JetPack 7 a Jetson takes the toolkit of Arm's servers.
  const Path system = system_root(variables);
  return !is_tegra(system) || l4t_release(system) >= Version("38") ? "sbsa" : processor;
}

}  // namespace

Path system_root(const Variables& variables) {
  const std::string given = value_of(variables, "CUDAENV_SYSROOT");
  return !given.empty() ? given : k_own_system.top_folder;
}

bool is_native_linux(const Platform& platform) {
  return k_own_system.is_posix &&
         platform.debian_triplet.starts_with(replace_all(processor_name(), "ppc", "powerpc"));
}

bool is_for_windows(const Variables& variables) {
  const std::string given = value_of(variables, "CUDAENV_PLATFORM");
  return (given.empty() ? k_own_system.platform : given).starts_with("windows");
}

Path windows_folder(const char* variable, const char* usual, const Variables& variables) {
  const std::string given = value_of(variables, variable);
  return given.empty() || is_set(variables, "CUDAENV_SYSROOT") ? system_root(variables) / usual
                                                               : Path(given);
}

bool is_tegra(const Path& system_root) {
  return is_file(system_root / "etc/nv_tegra_release") ||
         lowercase(read_file(system_root / "sys/devices/soc0/family").value_or(""))
             .starts_with("tegra");
}

// Its first line is "# R36 (release), REVISION: 4.3, ...".
std::optional<Version> l4t_release(const Path& system_root) {
  const std::string text = read_or_empty(system_root / "etc/nv_tegra_release");
  const auto major = version_after(text, "# R", 1);
  const auto revision = version_after(text, "REVISION: ", 1);
  return major && revision ? Version::parse(major->str() + "." + revision->str()) : major;
}

std::string default_root_name(const Variables& variables) {
  const Platform& platform = detect_platform(variables);
  const bool is_new_jetson = platform.short_name == "sbsa" &&
                             value_of(variables, "CUDAENV_PLATFORM").empty() &&
                             is_tegra(system_root(variables));
  return (is_new_jetson ? *find_platform("jetson") : platform).default_root;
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
