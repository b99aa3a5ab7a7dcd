#pragma once

#include <exception>

#include "cudaenv/archive/unpack_limits.hpp"

struct archive;

namespace cudaenv {

struct Member {
  enum class Kind : std::uint8_t { file, folder, symbolic_link, hard_link, special };

  std::string path;
  Kind kind = Kind::file;
  std::string link_target{};
  bool executable = false;
  std::uint64_t stated_size = 0;  ///< A zip may not say.
};

/// Reads a tar, zip, ar or cpio stream in any common compression, told by its content. As a
/// ByteSource it gives the current member's bytes, so archives can be nested.
class ArchiveReader final : public ByteSource {
 public:
  ArchiveReader(ByteSource& input, UnpackLimits& limits);

  std::optional<Member> next();
  std::size_t read(std::span<char> buffer) override;

 private:
  std::size_t fill_block();
  [[noreturn]] void fail() const;

  UnpackLimits* m_limits;
  UnpackLimits::Level m_level;
  Tap m_input;
  std::unique_ptr<ByteSource> m_decoder;
  std::string m_start;  ///< Read to tell the compression, and still to be handed on.
  std::vector<char> m_block;
  std::vector<char> m_skipped;
  bool m_in_member = false;
  std::exception_ptr m_input_failure;
  std::unique_ptr<archive, int (*)(archive*)> m_archive;
};

inline constexpr std::string_view k_rpm_magic = "\xED\xAB\xEE\xDB";

/// The path with no `.` parts. Throws if it is absolute or has a `..` part, or one that the
/// system would take for a drive, a device or a stream.
std::string safe_member_path(const std::string& path);

}  // namespace cudaenv
