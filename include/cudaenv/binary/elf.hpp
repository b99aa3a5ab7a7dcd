#pragma once

#include "cudaenv/base/files.hpp"

namespace cudaenv {

// The records of a 64-bit ELF file, which are read on any system.

inline constexpr std::string_view k_elf_magic = "\177ELF";
inline constexpr std::uint16_t k_cuda_machine = 190;

Error damaged_binary();
/// These throw `damaged_binary` for what lies outside `bytes`.
std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size);
template <typename Record>
Record record_at(std::string_view bytes, std::uint64_t offset) {
  Record record;
  slice(bytes, offset, sizeof record).copy(reinterpret_cast<char*>(&record), sizeof record);
  return record;
}
std::string_view text_at(std::string_view table, std::uint64_t offset);

struct ElfSection {
  std::string_view name;
  std::uint32_t type;
  std::uint32_t link;
  std::uint64_t offset;
  std::uint64_t size;
};

/// It points into the bytes that it was made from.
struct Elf {
  /// Throws for a file of another kind, and for one that is cut off.
  explicit Elf(std::string_view file);

  std::string_view content(const ElfSection& section) const;
  /// The names that a section's entries point into.
  std::string_view names_for(const ElfSection& section) const;

  std::string_view bytes;
  std::uint16_t machine = 0;
  std::uint8_t abi_version = 0;
  std::uint32_t flags = 0;
  std::vector<ElfSection> sections;  ///< Those of a cubin are not read.
};

/// Shows `look` a program or library for this processor. Any other file, or a damaged one, is
/// passed over.
void look_into_elf(const Path& file, const std::function<void(const Elf&)>& look);

}  // namespace cudaenv
