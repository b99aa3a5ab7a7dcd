#pragma once

#include <string_view>

#include "cudaenv/base/os/path.hpp"

namespace cudaenv {

/// What project files call a system.
struct SystemNames {
  std::string_view cmake;  ///< CMAKE_SYSTEM_NAME, and in lower case Python's platform_system.
  std::string_view make;   ///< $(OS), or what uname prints.
  std::string_view sys_platform;
  std::string_view os_name;
  std::string_view conda;  ///< How its platforms' names start.
  std::string_view conda_family;
  std::string_view macros;  ///< Words in a name that is set on it alone.
  std::string_view files;   ///< Patterns for the names of files that are for it alone.
};

inline constexpr SystemNames k_linux_names{"Linux", "Linux", "linux",      "posix",
                                           "linux", "unix",  "UNIX LINUX", "*linux*"};
inline constexpr SystemNames k_windows_names{"Windows",
                                             "Windows_NT",
                                             "win32",
                                             "nt",
                                             "win",
                                             "win",
                                             "WIN32 WIN64 WINDOWS MSVC MSC",
                                             "*windows* *[-_.]win[-_.0-9]*"};

inline constexpr SystemNames k_own_system = k_is_windows ? k_windows_names : k_linux_names;
inline constexpr SystemNames k_other_system = k_is_windows ? k_linux_names : k_windows_names;

}  // namespace cudaenv
