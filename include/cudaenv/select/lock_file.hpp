#pragma once

#include "cudaenv/model/plan.hpp"
#include "cudaenv/select/pin.hpp"

namespace cudaenv {

inline constexpr std::string_view k_lock_name = "cudaenv.lock";

/// One package's plan on one platform, less its addresses. Each archive has all of its hashes in
/// `earlier_uploads`.
struct LockedInstall : Plan {
  std::string platform;
  std::string place{};  ///< The file and line where its block begins.
  /// For conda, where only a solve could tell otherwise that a line is lost.
  std::optional<std::uint64_t> archive_count{};

  /// What stands in for `pinned`. A library's build is still left to the toolkit in use.
  Request narrow(const Request& pinned) const;
  /// Throws if its block is `lacking` any lines, such as "archive libcublas".
  void require_lines(const Strings& lacking) const;
  void require_archive_count() const;
};

/// A `cudaenv.lock`. Like a pin it is untrusted, so it holds plain words and never an address.
struct LockFile {
  std::string pinned;  ///< `summary_of` the pin that it was made for.
  std::vector<LockedInstall> installs{};

  const LockedInstall* find(const std::string& platform, const Package& package) const;
  bool was_made_for(const Pin& pin) const;
  Strings platforms() const;
  std::string text() const;
};

/// All that a pin says about what to install, whatever its order and comments.
std::string summary_of(const Specs& requests, ComponentChoice components);

Path lock_file_beside(const Path& pin_file);

/// Nothing if there is no such file. Errors name the file and the line.
std::optional<LockFile> read_lock(const Path& file);

}  // namespace cudaenv
