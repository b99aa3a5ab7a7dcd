#include "cudaenv/base/os/shared_library.hpp"
#include "cudaenv/machine/probe.hpp"

namespace cudaenv {
namespace {

constexpr int k_function_not_found = 13;

/// Old drivers lack some functions.
template <typename... Arguments>
int call(const SharedLibrary& library, const char* name, Arguments... arguments) {
  auto* const function = reinterpret_cast<int (*)(Arguments...)>(library.function(name));
  return function != nullptr ? function(arguments...) : k_function_not_found;
}

std::string describe_gpu(const SharedLibrary& library, unsigned index) {
  void* device = nullptr;
  std::array<char, 97> name{};
  if (call(library, "nvmlDeviceGetHandleByIndex_v2", index, &device) != 0) {
    return "gpu - a GPU that cannot be opened";
  }
  call(library, "nvmlDeviceGetName", device, name.data(), 96U);
  int major = 0;
  int minor = 0;
  const bool known =
      call(library, "nvmlDeviceGetCudaComputeCapability", device, &major, &minor) == 0;
  return fmt::format("gpu {} {}", known ? fmt::format("{}.{}", major, minor) : "-", name.data());
}

Strings ask(const SharedLibrary& library) {
  const int status = call(library, "nvmlInit_v2");
  Strings lines{fmt::format("status {}", status)};
  if (status != 0) {
    return lines;
  }
  if (std::array<char, 81> driver{};
      call(library, "nvmlSystemGetDriverVersion", driver.data(), 80U) == 0) {
    lines.push_back(fmt::format("driver {}", driver.data()));
  }
  if (int cuda = 0; call(library, "nvmlSystemGetCudaDriverVersion", &cuda) == 0) {
    lines.push_back(fmt::format("cuda {}.{}", cuda / 1000, cuda % 1000 / 10));
  }
  unsigned count = 0;
  call(library, "nvmlDeviceGetCount_v2", &count);
  for (unsigned index = 0; index < count; ++index) {
    lines.push_back(describe_gpu(library, index));
  }
  call(library, "nvmlShutdown");
  return lines;
}

}  // namespace

std::string nvml_report(const Path& library) {
  std::string report = "\n";
  for (const std::string& line : ask(SharedLibrary(library, false))) {
    report += fmt::format("{} {}\n", k_nvml_mark, line);
  }
  return report;
}

}  // namespace cudaenv
