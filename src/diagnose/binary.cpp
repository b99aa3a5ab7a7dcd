#include "cudaenv/diagnose/binary.hpp"

#include "cudaenv/compat/rules.hpp"

namespace cudaenv {
namespace {

// The records of a 64-bit ELF file and of an `ar` archive, which are read on any system.

constexpr std::string_view k_elf_magic = "\177ELF";
constexpr std::string_view k_archive_magic = "!<arch>\n";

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

constexpr std::uint8_t k_64_bits = 2, k_little_endian = 1;
constexpr std::uint32_t k_dynamic_section = 6, k_empty_section = 8, k_many_sections = 0xFFFF;
constexpr std::uint64_t k_needed_tag = 1, k_rpath_tag = 15, k_runpath_tag = 29;

// NVIDIA documents no more of the fat binary than its magic number. The offsets here agree with
// cuobjdump on the output of nvcc 12.4 and 13.2.

constexpr std::uint32_t k_fatbin_magic = 0xBA55ED50;
constexpr std::uint16_t k_ptx_entry = 1;
constexpr std::uint16_t k_cubin_entry = 2;
constexpr std::uint64_t k_own_capability_flag = 0x100000;
constexpr std::uint64_t k_family_flag = 0x200000;
constexpr std::uint16_t k_cuda_machine = 190;

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t size;
};

struct FatbinEntry {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_size;
  std::uint64_t size;
  std::uint64_t unused_1;
  std::uint16_t minor;
  std::uint16_t major;
  std::uint32_t architecture;
  std::uint64_t unused_2;
  std::uint64_t flags;
};

Error damaged() {
  return Error(k_bad_file, "it is cut off or damaged").with_hint("build or copy it again");
}

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw damaged();
  }
  return bytes.substr(offset, size);
}

template <typename Record>
Record record_at(std::string_view bytes, std::uint64_t offset) {
  Record record;
  slice(bytes, offset, sizeof record).copy(reinterpret_cast<char*>(&record), sizeof record);
  return record;
}

std::string text_at(std::string_view table, std::uint64_t offset) {
  constexpr std::size_t k_longest = 4096;
  const std::string_view rest =
      table.substr(std::min<std::uint64_t>(offset, table.size()), k_longest);
  return std::string(rest.substr(0, rest.find('\0')));
}

void read_entries(std::string_view bytes, Binary& binary) {
  while (!bytes.empty()) {
    const auto entry = record_at<FatbinEntry>(bytes, 0);
    if (entry.header_size < sizeof entry) {
      throw damaged();
    }
    const CodeTarget target{capability_of_target(entry.architecture),
                            (entry.flags & k_own_capability_flag) != 0 ? "a"
                            : (entry.flags & k_family_flag) != 0       ? "f"
                                                                       : ""};
    if (entry.kind == k_cubin_entry) {
      binary.machine_code.insert(target);
    } else if (entry.kind == k_ptx_entry) {
      binary.ptx.insert(target);
      binary.newest_ptx =
          std::max(binary.newest_ptx, Version(fmt::format("{}.{}", entry.major, entry.minor)));
    }
    bytes.remove_prefix(entry.header_size + slice(bytes, entry.header_size, entry.size).size());
  }
}

/// A section holds one fat binary for each source file, with zeros between them.
void read_fatbins(std::string_view bytes, Binary& binary) {
  for (auto start = bytes.find_first_not_of('\0'); start != std::string_view::npos;
       start = bytes.find_first_not_of('\0', start)) {
    const auto header = record_at<FatbinHeader>(bytes, start);
    if (header.magic != k_fatbin_magic || header.header_size < sizeof header) {
      throw Error(k_bad_file, "its device code is in a form that cudaenv cannot read")
          .with_hint("try the toolkit's cuobjdump");
    }
    read_entries(slice(bytes, start + header.header_size, header.size), binary);
    start += header.header_size + header.size;
  }
}

void read_dynamic(std::string_view entries, std::string_view names, Binary& binary) {
  for (std::size_t offset = 0; offset + sizeof(ElfDynamicEntry) <= entries.size();
       offset += sizeof(ElfDynamicEntry)) {
    const auto entry = record_at<ElfDynamicEntry>(entries, offset);
    if (entry.tag == k_needed_tag) {
      binary.needed.push_back(text_at(names, entry.value));
    } else if (entry.tag == k_rpath_tag || entry.tag == k_runpath_tag) {
      (entry.tag == k_rpath_tag ? binary.rpath : binary.runpath) =
          split(text_at(names, entry.value), ':');
    }
  }
  for (const std::string_view lead : {"GLIBC_2", "GLIBCXX_3", "CXXABI_1"}) {
    for (auto at = names.find(lead); at != names.npos; at = names.find(lead, at + 1)) {
      if (at > 0 && names[at - 1] == '\0') {
        binary.runtime_versions.push_back(text_at(names, at));
      }
    }
  }
}

void read_elf(std::string_view bytes, Binary& binary) {
  const auto header = record_at<ElfHeader>(bytes, 0);
  if (header.word_size != k_64_bits || header.byte_order != k_little_endian) {
    throw Error(k_bad_file, "it is not a 64-bit little-endian ELF file")
        .with_hint("try the toolkit's cuobjdump");
  }
  if (header.machine == k_cuda_machine) {
    // From ABI 8 the architecture is the flags' second byte.
    binary.machine_code.insert(
        {capability_of_target((header.flags >> (header.abi_version >= 8 ? 8U : 0U)) & 0xFFU)});
    return;
  }
  if (header.sections_at == 0) {
    throw Error(k_bad_file, "its section table has been removed")
        .with_hint("inspect a copy that has not been through sstrip");
  }
  const auto table = bytes.substr(std::min<std::uint64_t>(header.sections_at, bytes.size()));
  const auto section = [&](std::uint64_t index) {
    return record_at<ElfSection>(table, index * sizeof(ElfSection));
  };
  const auto content = [&](const ElfSection& of) { return slice(bytes, of.offset, of.size); };
  // A file with very many sections keeps these two numbers in the first.
  const std::uint64_t count = header.section_count != 0 ? header.section_count : section(0).size;
  const std::string_view names = content(
      section(header.names_section != k_many_sections ? header.names_section : section(0).link));
  for (std::uint64_t index = 0; index < count; ++index) {
    const ElfSection each = section(index);
    const std::string name = text_at(names, each.name);
    if (each.type == k_dynamic_section) {
      read_dynamic(content(each), content(section(each.link)), binary);
    } else if (each.type != k_empty_section && (name == ".nv_fatbin" || name == "__nv_relfatbin")) {
      read_fatbins(content(each), binary);
    }
  }
}

void read_static_library(std::string_view bytes, Binary& binary) {
  for (std::uint64_t offset = k_archive_magic.size(); offset < bytes.size();) {
    const auto header = record_at<ArchiveHeader>(bytes, offset);
    const auto size = parse_number(trim({header.size.data(), header.size.size()}));
    const std::string_view member = slice(bytes, offset + sizeof header, size.value_or(UINT64_MAX));
    if (member.starts_with(k_elf_magic)) {
      read_elf(member, binary);
    }
    offset += sizeof header + member.size() + (member.size() % 2);
  }
}

}  // namespace

Binary parse_binary(std::string_view bytes) {
  Binary binary;
  if (bytes.starts_with(k_elf_magic)) {
    read_elf(bytes, binary);
  } else if (bytes.starts_with(k_archive_magic)) {
    read_static_library(bytes, binary);
  } else if (bytes.size() >= 4 && record_at<std::uint32_t>(bytes, 0) == k_fatbin_magic) {
    read_fatbins(bytes, binary);
  } else if (bytes.starts_with("MZ")) {
    throw Error(k_unsupported,
                "it is a program or DLL for Windows, and cudaenv reads only Linux's format")
        .with_hint("`cuobjdump --list-elf --list-ptx FILE` shows what it was built for");
  } else {
    throw Error(k_bad_file, "it is not a program, a library or an object file")
        .with_hint("for a script, inspect the program or the .so that it starts");
  }
  return binary;
}

Binary read_binary(const Path& file) {
  if (!is_file(file)) {
    throw Error(k_not_found, "{}: {}", file.string(),
                is_folder(file) ? "it is a folder" : "there is no such file")
        .with_hint("give the path of a program or library, as `command -v NAME` prints it");
  }
  Binary binary;
  look_into_file(file, [&](std::string_view bytes) {
    binary = failing_in(file, [&] { return parse_binary(bytes); });
  });
  return binary;
}

}  // namespace cudaenv
