#include "cudaenv/select/platform.hpp"

#include <sys/utsname.h>

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/files.hpp"

namespace cudaenv {
namespace {

std::string native_name(const Variables& variables) {
  utsname system{};
  ::uname(&system);
  const std::string processor = system.machine;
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

Platform detect_platform(const Variables& variables) {
  const std::string given = value_of(variables, "CUDAENV_PLATFORM");
  const std::string name =
      given.empty() ? native_name(variables) : replace_all(given, "linux-", "");
  if (name == "x86_64") {
    return {"linux-x86_64", "x86_64-linux", "linux-64"};
  }
  if (name == "sbsa") {
    return {"linux-sbsa", "sbsa-linux", "linux-aarch64"};
  }
  if (name == "aarch64" || name == "jetson") {
    return {"linux-aarch64", "aarch64-linux", ""};
  }
  if (name == "ppc64le") {
    return {"linux-ppc64le", "ppc64le-linux", "linux-ppc64le"};
  }
  throw Error("there is no CUDA for the platform {}", excerpt(name))
      .with_hint("CUDAENV_PLATFORM may be x86_64, sbsa, jetson or ppc64le");
}

}  // namespace cudaenv
