#include "cudaenv/select/platform.hpp"

#include <sys/utsname.h>

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/files.hpp"

namespace cudaenv {
namespace {

bool is_tegra() {
  return is_file("/etc/nv_tegra_release") ||
         lowercase(read_file("/sys/devices/soc0/family").value_or("")).starts_with("tegra");
}

std::string native_name() {
  utsname system{};
  ::uname(&system);
  const std::string processor = system.machine;
  return processor == "aarch64" && !is_tegra() ? "sbsa" : processor;
}

}  // namespace

Platform detect_platform(const Variables& variables) {
  const std::string given = value_of(variables, "CUDAENV_PLATFORM");
  const std::string name = given.empty() ? native_name() : replace_all(given, "linux-", "");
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
