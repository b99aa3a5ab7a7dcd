#pragma once

#include <string_view>

#include "cudaenv/base/os/path.hpp"

namespace cudaenv {

/// All that differs between Linux and Windows above base/os.
struct SystemTraits {
  const char* name;      ///< Also CMAKE_SYSTEM_NAME, and in lower case Python's platform_system.
  const char* platform;  ///< Its only one; empty where the processor decides.
  const char* top_folder;
  const char* absolute_path_start;  ///< For messages.
  const char* usual_shell;          ///< What scripts are written for, where no shell is named.

  bool is_posix;   ///< It has sh, $SHELL, symlinks, Dockerfiles with ENV, and module systems.
  bool uses_gcc;   ///< Otherwise nvcc takes Visual Studio's compiler.
  bool uses_dlls;  ///< PATH finds them, and there is no loader's path.
  bool has_kernel_files;  ///< They describe the driver and the GPUs.

  const char* shim_binary;  ///< The file that every shim is another name of.
  const char* nvcc;
  const char* nvcc_needs;    ///< In order to start.
  const char* header_path;   ///< The variable in which the compiler looks.
  const char* link_path;     ///< The same for the linker.
  const char* link_folder;   ///< Of a toolkit.
  const char* stubs_folder;  ///< Where the driver's library is linked from.
  const char* library_prefix;
  const char* library_patterns;
  const char* cudart_file;  ///< How its name starts.
  const char* object_ending;

  // What project files call it.
  std::string_view make;  ///< $(OS), or what uname prints.
  std::string_view sys_platform;
  std::string_view os_name;
  std::string_view platform_machine;  ///< Empty for the processor's own name.
  std::string_view conda;             ///< How its platforms' names start.
  std::string_view conda_family;
  std::string_view macros;  ///< Words in a name that is set on it alone.
  std::string_view files;   ///< Patterns for the names of files that are for it alone.
};

// clang-format off
inline constexpr SystemTraits k_linux{
    .name = "Linux", .platform = "", .top_folder = "/", .absolute_path_start = "/",
    .usual_shell = "sh", .is_posix = true, .uses_gcc = true, .uses_dlls = false,
    .has_kernel_files = true, .shim_binary = ".cudaenv-shim", .nvcc = "bin/nvcc",
    .nvcc_needs = "glibc and libstdc++, all of its own files, and a disk that is not mounted noexec",
    .header_path = "CPATH", .link_path = "LIBRARY_PATH", .link_folder = "lib64",
    .stubs_folder = "lib64/stubs", .library_prefix = "lib",
    .library_patterns = "lib*.so lib*.so.[0-9]* lib*.a lib*.dylib", .cudart_file = "libcudart.",
    .object_ending = ".o", .make = "Linux", .sys_platform = "linux", .os_name = "posix",
    .platform_machine = "", .conda = "linux", .conda_family = "unix", .macros = "UNIX LINUX",
    .files = "*linux*"};
inline constexpr SystemTraits k_windows{
    .name = "Windows", .platform = "windows", .top_folder = "C:/", .absolute_path_start = "a drive",
    .usual_shell = "powershell", .is_posix = false, .uses_gcc = false, .uses_dlls = true,
    .has_kernel_files = false, .shim_binary = ".cudaenv-shim.exe", .nvcc = "bin/nvcc.exe",
    .nvcc_needs = "Microsoft's Visual C++ Redistributable, and a virus scanner that lets it run",
    .header_path = "INCLUDE", .link_path = "LIB", .link_folder = "lib/x64",
    .stubs_folder = "lib/x64", .library_prefix = "", .library_patterns = "*.dll *.lib",
    .cudart_file = "cudart.lib", .object_ending = ".obj", .make = "Windows_NT",
    .sys_platform = "win32", .os_name = "nt", .platform_machine = "amd64", .conda = "win",
    .conda_family = "win", .macros = "WIN32 WIN64 WINDOWS MSVC MSC",
    .files = "*windows* *[-_.]win[-_.0-9]*"};
// clang-format on

inline constexpr SystemTraits k_own_system = k_is_windows ? k_windows : k_linux;
inline constexpr SystemTraits k_other_system = k_is_windows ? k_linux : k_windows;

}  // namespace cudaenv
