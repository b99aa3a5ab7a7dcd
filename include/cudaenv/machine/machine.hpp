#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cudaenv/select/version.hpp"

namespace cudaenv {

enum class System : std::uint8_t { gnu_linux, wsl, windows, macos };

struct Gpu {
  std::string name;
  std::optional<Version> capability{};
};

/// What is known of one machine. Whatever is absent is not known.
struct Machine {
  std::optional<System> os{};
  std::optional<Version> driver{};  ///< May be a bare branch: 470.
  std::optional<Version> gcc{};
  std::optional<Version> glibc{};
  std::vector<Gpu> gpus{};
  bool jetson = false;
};

}  // namespace cudaenv
