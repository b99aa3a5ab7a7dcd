#include "cudaenv/net/sha256.hpp"

#include "cudaenv/base/interrupt.hpp"

namespace cudaenv {

std::string sha256_of_file(const Path& path) {
  Sha256 hash;
  File(path).pour([&](std::string_view block) {
    throw_if_interrupted();
    hash.update(block);
  });
  return hash.finish();
}

}  // namespace cudaenv
