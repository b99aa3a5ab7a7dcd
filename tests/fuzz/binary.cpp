#include "cudaenv/binary/binary.hpp"

#include "cudaenv/binary/library_needs.hpp"
#include "fuzz.hpp"

namespace cudaenv::fuzz {

void feed(std::string_view bytes) {
  const Binary binary = parse_binary(bytes);
  for (const std::string& library : binary.needed) {
    require(contains_text(bytes, library));
  }
  if (bytes.starts_with(k_elf_magic)) {
    const Elf elf(bytes);
    LibraryNeeds needs;
    add_needs(needs, FileNeeds::of(elf, names_opened_by(elf)),
              {.name = "", .kind = NeedKind::at_start, .user = "", .file = {}});
    for (const LibraryNeed& need : needs) {
      require(contains_text(bytes, need.name));
    }
  }
}

}  // namespace cudaenv::fuzz
