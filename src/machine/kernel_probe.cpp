#include "cudaenv/machine/kernel_probe.hpp"

#include "cudaenv/base/error.hpp"
#include "cudaenv/select/platform.hpp"

namespace cudaenv {
namespace {

// Containers and hardened kernels refuse some of these files, which is no fault of the user's.
std::string read_or_empty(const Path& file) {
  try {
    return std::string(trim(read_file(file).value_or("")));
  } catch (const Error&) {
    return {};
  }
}

std::optional<Version> loaded_driver(const Path& system_root) {
  if (auto version = Version::parse(read_or_empty(system_root / "sys/module/nvidia/version"))) {
    return version;
  }
  return parse_driver_banner(read_or_empty(system_root / "proc/driver/nvidia/version"));
}

}  // namespace

Machine probe_kernel(const Path& system_root) {
  Machine machine;
  const std::string kernel = lowercase(read_or_empty(system_root / "proc/sys/kernel/osrelease"));
  machine.os = contains_text(kernel, "microsoft") ? System::wsl : System::gnu_linux;
  machine.jetson = is_tegra(system_root);
  machine.driver = loaded_driver(system_root);
  return machine;
}

std::optional<Version> parse_driver_banner(std::string_view text) {
  for (const std::string& word : split_words(text.substr(0, text.find('\n')))) {
    if (auto version = Version::parse(word); version && version->size() >= 2) {
      return version;
    }
  }
  return std::nullopt;
}

}  // namespace cudaenv
