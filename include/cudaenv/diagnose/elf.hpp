#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cudaenv::elf {

// The records of a 64-bit ELF file and of an `ar` archive, which are read on any system.

inline constexpr std::string_view k_elf_magic = "\177ELF";
inline constexpr std::string_view k_archive_magic = "!<arch>\n";

struct ElfHeader {
  std::uint32_t magic;
  std::uint8_t word_size, byte_order, format, abi, abi_version;
  std::array<std::uint8_t, 9> unused_1;
  std::uint16_t machine;
  std::array<std::uint32_t, 5> unused_2;
  std::uint64_t sections_at;
  std::uint32_t flags;
  std::array<std::uint16_t, 4> unused_3;
  std::uint16_t section_count, names_section;
};

struct ElfSection {
  std::uint32_t name, type;
  std::uint64_t flags, address, offset, size;
  std::uint32_t link, info;
  std::uint64_t alignment, entry_size;
};

struct ElfDynamicEntry {
  std::uint64_t tag, value;
};

struct ArchiveHeader {
  std::array<char, 48> unused;
  std::array<char, 10> size;
  std::array<char, 2> end;
};

inline constexpr std::uint8_t k_64_bits = 2, k_little_endian = 1;
inline constexpr std::uint32_t k_dynamic_section = 6, k_empty_section = 8, k_many_sections = 0xFFFF;
inline constexpr std::uint64_t k_needed_tag = 1, k_rpath_tag = 15, k_runpath_tag = 29;

}  // namespace cudaenv::elf
