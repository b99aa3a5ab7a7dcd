#pragma once

#include "cudaenv/model/plan.hpp"

namespace cudaenv {

/// What a user has asked to have installed, read once from the command line.
struct Order {
  Specs specs{};  ///< None for what the project pins.
  ComponentChoice components{};
  std::optional<Version> cuda{};  ///< The toolkit that libraries are for.
  std::string source{};           ///< Overrules the setting.
  std::vector<Path> files{};      ///< In place of any source.
  std::string framework{};        ///< In place of `specs`: whatever suits it.
  bool locked = false;            ///< The lock has to decide everything.
  bool keep_installed = false;    ///< An installed match will do, even for `specs`.
  bool without_gcc = false;       ///< No gcc is added where the machine has none that fits.
  bool verbatim = false;          ///< `run` changes no call of the build's.
  bool dry_run = false;
  bool force = false;
};

}  // namespace cudaenv
