#include "cudaenv/binary/elf.hpp"

#include "cudaenv/base/os/host.hpp"

namespace cudaenv {
namespace {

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

struct SectionHeader {
  std::uint32_t name, type;
  std::uint64_t flags, address, offset, size;
  std::uint32_t link, info;
  std::uint64_t alignment, entry_size;
};

constexpr std::uint8_t k_64_bits = 2, k_little_endian = 1;
constexpr std::uint32_t k_empty_section = 8, k_many_sections = 0xFFFF;
constexpr std::uint16_t k_x86_64_machine = 62, k_arm_machine = 183;

}  // namespace

Error damaged_binary() {
  return Error(k_bad_file, "it is cut off or damaged").with_hint("build or copy it again");
}

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw damaged_binary();
  }
  return bytes.substr(offset, size);
}

std::string_view text_at(std::string_view table, std::uint64_t offset) {
  constexpr std::size_t k_longest = 4096;
  const std::string_view rest =
      table.substr(std::min<std::uint64_t>(offset, table.size()), k_longest);
  return rest.substr(0, rest.find('\0'));
}

Elf::Elf(std::string_view file) : bytes(file) {
  const auto header = record_at<ElfHeader>(bytes, 0);
  if (header.word_size != k_64_bits || header.byte_order != k_little_endian) {
    throw Error(k_bad_file, "it is not a 64-bit little-endian ELF file")
        .with_hint("try the toolkit's cuobjdump");
  }
  machine = header.machine;
  abi_version = header.abi_version;
  flags = header.flags;
  if (machine == k_cuda_machine) {
    return;
  }
  if (header.sections_at == 0) {
    throw Error(k_bad_file, "its section table has been removed")
        .with_hint("inspect a copy that has not been through sstrip");
  }
  const auto table = bytes.substr(std::min<std::uint64_t>(header.sections_at, bytes.size()));
  const auto section = [&](std::uint64_t index) {
    return record_at<SectionHeader>(table, index * sizeof(SectionHeader));
  };
  // A file with very many sections keeps these two numbers in the first.
  const std::uint64_t count = header.section_count != 0 ? header.section_count : section(0).size;
  const SectionHeader names =
      section(header.names_section != k_many_sections ? header.names_section : section(0).link);
  for (std::uint64_t index = 0; index < count; ++index) {
    const SectionHeader each = section(index);
    sections.push_back({text_at(slice(bytes, names.offset, names.size), each.name), each.type,
                        each.link, each.offset, each.size});
  }
}

std::string_view Elf::content(const ElfSection& section) const {
  return section.type == k_empty_section ? std::string_view()
                                         : slice(bytes, section.offset, section.size);
}

std::string_view Elf::names_for(const ElfSection& section) const {
  return section.link < sections.size() ? content(sections[section.link]) : throw damaged_binary();
}

void look_into_elf(const Path& file, const std::function<void(const Elf&)>& look) {
  static const std::uint16_t k_own =
      processor_name() == "x86_64" ? k_x86_64_machine : k_arm_machine;
  if (!is_file(file)) {
    return;
  }
  unless_failing([&] {
    look_into_file(file, [&](std::string_view bytes) {
      if (bytes.starts_with(k_elf_magic) && record_at<ElfHeader>(bytes, 0).machine == k_own) {
        look(Elf(bytes));
      }
    });
  });
}

}  // namespace cudaenv
