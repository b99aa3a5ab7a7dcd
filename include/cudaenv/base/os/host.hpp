#pragma once

#include "cudaenv/base/os/file.hpp"

namespace cudaenv {

inline constexpr char k_list_separator = k_is_windows ? ';' : ':';
inline constexpr const char* k_list_separator_name = k_is_windows ? "semicolon" : "colon";
inline constexpr const char* k_home_variable = k_is_windows ? "USERPROFILE" : "HOME";
/// What an unset PATH stands for.
inline constexpr const char* k_default_path =
    k_is_windows ? "C:\\Windows\\System32" : "/usr/local/bin:/usr/bin:/bin";
/// A folder that nobody can make.
inline constexpr const char* k_nowhere = k_is_windows ? "C:/<nowhere>" : "/dev/null";
/// The keys that end what is typed into a program.
inline constexpr const char* k_end_of_input = k_is_windows ? "Ctrl-Z and Enter" : "Ctrl-D";
/// Windows takes `Path` for PATH.
inline constexpr bool k_variables_ignore_case = k_is_windows;
/// Otherwise a file's name is just bytes.
inline constexpr bool k_paths_are_utf8 = k_is_windows;

/// Windows lets an entry of PATH stand in quotes, and an empty one means nothing there.
inline Path folder_of_path_entry(const std::string& entry) {
  return k_is_windows ? replace_all(entry, "\"", "") : entry.empty() ? "." : entry;
}

/// "x86_64", "aarch64".
std::string processor_name();
/// The cores that this process may run on, which under Slurm are fewer than the node has.
unsigned available_cores();
/// As the system has it on record, whatever the variables say.
std::optional<Path> recorded_home();

/// Empty in a static program, such as the shim, which knows only its own.
std::string glibc_version();

}  // namespace cudaenv
