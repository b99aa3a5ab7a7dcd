#include "cudaenv/base/byte_source.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace cudaenv {

std::string ByteSource::read_up_to(std::size_t limit) {
  std::string text;
  std::array<char, 16384> block;
  while (text.size() < limit) {
    const auto count = read(std::span(block).first(std::min(block.size(), limit - text.size())));
    if (count == 0) {
      break;
    }
    text.append(block.data(), count);
  }
  return text;
}

void ByteSource::drain() {
  std::vector<char> block(k_block_size);
  while (read(block) > 0) {
  }
}

}  // namespace cudaenv
