#include "cudaenv/net/sha256.hpp"

#include <fcntl.h>
#include <openssl/evp.h>

#include <array>

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/interrupt.hpp"

namespace cudaenv {

Sha256::Sha256() : m_context(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!m_context || EVP_DigestInit_ex(m_context.get(), EVP_sha256(), nullptr) != 1) {
    throw Error("OpenSSL offers no sha256");
  }
}

void Sha256::update(std::string_view bytes) {
  EVP_DigestUpdate(m_context.get(), bytes.data(), bytes.size());
}

std::string Sha256::finish() {
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(m_context.get(), digest.data(), nullptr);
  std::string hexadecimal;
  for (const unsigned byte : digest) {
    hexadecimal += fmt::format("{:02x}", byte);
  }
  return hexadecimal;
}

std::string sha256_of_file(const Path& path) {
  File file(path, O_RDONLY);
  Sha256 hash;
  thread_local std::vector<char> block(k_block_size);
  while (const std::size_t count = file.read(block)) {
    throw_if_interrupted();
    hash.update({block.data(), count});
  }
  return hash.finish();
}

}  // namespace cudaenv
