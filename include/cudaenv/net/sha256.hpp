#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "cudaenv/base/byte_source.hpp"
#include "cudaenv/base/files.hpp"

struct evp_md_ctx_st;

namespace cudaenv {

class Sha256 {
 public:
  Sha256();

  void update(std::string_view bytes);
  /// The digest in hexadecimal. Nothing may be added afterwards.
  std::string finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> m_context;
};

/// Hashes what is read through it.
class HashingSource final : public ByteSource {
 public:
  explicit HashingSource(ByteSource& source) : m_source(&source) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = m_source->read(buffer);
    m_hash.update({buffer.data(), count});
    return count;
  }
  std::string finish() { return m_hash.finish(); }

 private:
  ByteSource* m_source;
  Sha256 m_hash;
};

std::string sha256_of_file(const Path& path);

}  // namespace cudaenv
