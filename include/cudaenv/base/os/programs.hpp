#pragma once

#include <optional>

#include "cudaenv/base/os/path.hpp"

namespace cudaenv {

inline constexpr const char* k_program_ending = k_is_windows ? ".exe" : "";

bool is_program(const std::string& path);
/// The program that a shell would find under this path, which may lack its ending.
std::optional<Path> program_at(const Path& path);
/// What one types to run it: `nvcc`.
std::string program_name(const Path& program);
/// Lets a file be run, and leaves any other name of it as it was.
void make_program(const Path& file);

/// Gives a program a second name in its folder.
void make_alias(const Path& program, const Path& alias);
bool is_alias(const Path& alias, const Path& program);
// These two also work while the program is running.
void remove_program(const Path& program);
void replace_program(const Path& draft, const Path& program);

}  // namespace cudaenv
