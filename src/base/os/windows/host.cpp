#include "cudaenv/base/os/host.hpp"

#include <thread>

#include "win32.hpp"

namespace cudaenv {

// Windows on Arm runs this program, and NVIDIA's, as x86_64.
std::string processor_name() { return "x86_64"; }

unsigned available_cores() { return std::max(std::thread::hardware_concurrency(), 1U); }

std::optional<Path> recorded_home() {
  const Path home = narrowed(text_from([](wchar_t* text, DWORD size) {
    return ::GetEnvironmentVariableW(L"USERPROFILE", text, size);
  }));
  return home.empty() ? std::nullopt : std::optional(home);
}

std::string glibc_version() { return {}; }

}  // namespace cudaenv
