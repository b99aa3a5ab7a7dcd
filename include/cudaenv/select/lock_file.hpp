#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cudaenv/select/pin.hpp"

namespace cudaenv {

inline constexpr std::string_view k_lock_name = "cudaenv.lock";

struct LockedArchive {
  std::string component;
  std::string version;
  std::string build;  ///< conda's build string.
  std::optional<std::uint64_t> size;
  Strings hashes;  ///< Several where NVIDIA has uploaded a file more than once.
};

/// One package on one platform. Its name says which source it comes from.
struct LockedInstall {
  std::string platform;
  const Package* package = nullptr;
  InstallName name;
  ComponentChoice choice{};
  Strings components{};
  std::vector<LockedArchive> archives{};

  std::string source() const { return name.provenance == Provenance::conda ? "conda" : "nvidia"; }
  /// What stands in for `pinned`. A library's build is still left to the toolkit in use.
  Request narrow(const Request& pinned) const;
};

/// A `cudaenv.lock`. Like a pin it is untrusted, so it holds plain words and never an address.
struct LockFile {
  std::string pinned;  ///< `summary_of` the pin that it was made for.
  std::vector<LockedInstall> installs{};

  const LockedInstall* find(const std::string& platform, const Package& package) const;
  Strings platforms() const;
  std::string text() const;
};

/// All that a pin says about what to install, whatever its order and comments.
std::string summary_of(const Specs& requests, ComponentChoice components);

Path lock_file_beside(const Path& pin_file);

/// Nothing if there is no such file. Errors name the file and the line.
std::optional<LockFile> read_lock(const Path& file);

}  // namespace cudaenv
