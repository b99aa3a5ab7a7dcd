#include "cudaenv/base/byte_source.hpp"

#include <algorithm>
#include <array>
#include <memory>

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

void ByteSource::pour(const std::function<void(std::string_view)>& take) {
  const auto block = std::make_unique_for_overwrite<std::array<char, k_block_size>>();
  while (const std::size_t count = read(*block)) {
    take({block->data(), count});
  }
}

}  // namespace cudaenv
