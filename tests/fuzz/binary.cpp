#include "cudaenv/diagnose/binary.hpp"

#include "fuzz.hpp"

namespace cudaenv::fuzz {

void feed(std::string_view bytes) {
  const Binary binary = parse_binary(bytes);
  for (const std::string& library : binary.needed) {
    require(contains_text(bytes, library));
  }
}

}  // namespace cudaenv::fuzz
