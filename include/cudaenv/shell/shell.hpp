#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cudaenv {

/// `sh` stands for every POSIX shell; it has no prompt integration of its own.
enum class Shell : std::uint8_t { sh, bash, zsh, fish, tcsh };

/// Takes a name or a path, as in $SHELL. Throws a usage error.
Shell parse_shell(std::string_view name);
std::string to_string(Shell shell);

/// `text` as one word that `shell` takes literally.
std::string quote(Shell shell, std::string_view text);

}  // namespace cudaenv
