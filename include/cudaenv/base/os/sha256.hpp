#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace cudaenv {

/// Its code is built into `net`, so that the shim needs no library for it.
class Sha256 {
 public:
  Sha256();

  void update(std::string_view bytes);
  /// The digest in hexadecimal. Nothing may be added afterwards.
  std::string finish();

 private:
  std::unique_ptr<void, void (*)(void*)> m_context;
};

}  // namespace cudaenv
