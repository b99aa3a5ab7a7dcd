#pragma once

#include <map>

#include "cudaenv/model/host_compiler.hpp"

namespace cudaenv {

enum class System : std::uint8_t { gnu_linux, wsl, windows, macos };

/// Why CUDA programs cannot reach a GPU, whatever the toolkit.
enum class Trouble : std::uint8_t { no_gpu, nouveau, not_loaded, mismatch, stub, not_shared };

struct Gpu {
  std::string name;
  std::optional<Version> capability{};
  bool confirmed = true;  ///< False where the capability is inferred.

  bool operator==(const Gpu&) const = default;

  /// The name, or the capability if that is all there is.
  std::string title() const {
    return name.empty() ? "the GPU of capability " + capability.value_or(Version()).str()
                        : printable(name);
  }
};

struct NamedGcc {
  std::string origin;  ///< The variable, or the line of the settings.
  Version version;
};

/// What is known of one machine. Whatever is absent is not known.
struct Machine {
  std::optional<System> os{};
  std::optional<Version> driver{};          ///< The kernel's. May be a bare branch: 470.
  std::optional<Version> driver_library{};  ///< Only where it differs from the kernel's.
  std::optional<Version> driver_cuda{};     ///< The CUDA that the driver says it implements.
  std::optional<Trouble> trouble{};
  std::vector<Gpu> gpus{};  ///< In the order of their PCI addresses.
  bool jetson = false;
  bool container = false;
  std::optional<Version> jetpack{};
  std::optional<Version> l4t{};  ///< The release of a Jetson's Linux, which tells its JetPack.
  std::string processor{};       ///< As `uname -m` has it.

  std::optional<Version> gcc{};
  std::vector<Version> other_gccs{};  ///< Those that cudaenv may hand to nvcc in its place.
  bool lacks_gxx = false;             ///< There is no g++ on PATH, whatever `other_gccs` holds.
  // These three are the user's, and so in no machine file.
  std::map<GccRank, std::vector<Compiler>> found_gccs{};  ///< Overrules the above for its ranks.
  std::optional<NamedGcc> gcc_setting{};
  std::vector<NamedGcc> build_gccs{};  ///< CC, CXX, and what names nvcc's.
  std::optional<Version> clang{};      ///< Only where it is the compiler in use.
  std::optional<Version> msvc{};  ///< The toolset of Visual Studio that builds get: 14.39.33519.
  std::vector<Version> other_msvcs{};
  bool lacks_msvc = false;
  std::optional<Version> glibc{};
  std::string package_manager{};  ///< "apt" or "dnf".
  bool is_pasted = false;         ///< It may have a driver that the text does not name.
};

/// Marks it as a Jetson where its GPU, JetPack or L4T says so.
void notice_jetson(Machine& machine);

/// Throws a usage error that says what `version` is, if it is no driver's.
void require_driver_version(const Version& version);

}  // namespace cudaenv
