#include "cudaenv/base/os/sha256.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "../win32.hpp"
// It needs windows.h first.
#include <bcrypt.h>

#include <array>

namespace cudaenv {

Sha256::Sha256() : m_context(nullptr, [](void* hash) { ::BCryptDestroyHash(hash); }) {
  static BCRYPT_ALG_HANDLE algorithm = [] {
    BCRYPT_ALG_HANDLE opened = nullptr;
    ::BCryptOpenAlgorithmProvider(&opened, BCRYPT_SHA256_ALGORITHM, nullptr, 0);
    return opened;
  }();
  BCRYPT_HASH_HANDLE hash = nullptr;
  if (::BCryptCreateHash(algorithm, &hash, nullptr, 0, nullptr, 0, 0) != 0) {
    throw Error(k_system, "Windows offers no sha256");
  }
  m_context.reset(hash);
}

void Sha256::update(std::string_view bytes) {
  ::BCryptHashData(m_context.get(), reinterpret_cast<PUCHAR>(const_cast<char*>(bytes.data())),
                   static_cast<ULONG>(bytes.size()), 0);
}

std::string Sha256::finish() {
  std::array<unsigned char, 32> digest{};
  ::BCryptFinishHash(m_context.get(), digest.data(), digest.size(), 0);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace cudaenv
