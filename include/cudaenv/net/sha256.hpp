#pragma once

#include <memory>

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

std::string sha256_of_file(const Path& path);

}  // namespace cudaenv
