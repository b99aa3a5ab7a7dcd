#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cudaenv::test {

struct Entry {
  enum class Kind : std::uint8_t { file, program, setuid_program, link, hard_link, device };

  std::string path;
  std::string content{};  ///< Or the target of a link.
  Kind kind = Kind::file;
};

using Entries = std::vector<Entry>;

Entry program(const std::string& path, const std::string& script);
Entry link(const std::string& path, const std::string& target);
Entries under(const std::string& folder, Entries entries);
Entries operator+(Entries first, const Entries& second);

/// `format` and `filter` as libarchive names them: gnutar, zip, ar, newc; xz, gzip, zstd, none.
std::string pack(const Entries& entries, const std::string& format = "gnutar",
                 const std::string& filter = "xz");

std::string sha256_of(const std::string& bytes);
/// Bytes that do not compress.
std::string noise(std::size_t size);

}  // namespace cudaenv::test
