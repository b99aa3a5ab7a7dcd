#include "cudaenv/net/sha256.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include "cudaenv/base/interrupt.hpp"

namespace cudaenv {

Sha256::Sha256() : m_context(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!m_context || EVP_DigestInit_ex(m_context.get(), EVP_sha256(), nullptr) != 1) {
    throw Error(k_system, "OpenSSL offers no sha256");
  }
}

void Sha256::update(std::string_view bytes) {
  EVP_DigestUpdate(m_context.get(), bytes.data(), bytes.size());
}

std::string Sha256::finish() {
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(m_context.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string sha256_of_file(const Path& path) {
  Sha256 hash;
  File(path).pour([&](std::string_view block) {
    throw_if_interrupted();
    hash.update(block);
  });
  return hash.finish();
}

}  // namespace cudaenv
