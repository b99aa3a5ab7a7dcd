#include "cudaenv/binary/binary.hpp"

namespace cudaenv {
namespace {

constexpr std::string_view k_archive_magic = "!<arch>\n";

struct ArchiveHeader {
  std::array<char, 48> unused;
  std::array<char, 10> size;
  std::array<char, 2> end;
};

// NVIDIA documents no more of the fat binary than its magic number. The offsets here agree with
// cuobjdump on the output of nvcc 12.4 and 13.2.

constexpr std::uint32_t k_fatbin_magic = 0xBA55ED50;
constexpr std::uint16_t k_ptx_entry = 1;
constexpr std::uint16_t k_cubin_entry = 2;
constexpr std::uint64_t k_own_capability_flag = 0x100000;
constexpr std::uint64_t k_family_flag = 0x200000;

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

void read_entries(std::string_view bytes, Binary& binary) {
  while (!bytes.empty()) {
    const auto entry = record_at<FatbinEntry>(bytes, 0);
    if (entry.header_size < sizeof entry) {
      throw damaged_binary();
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

void read_elf(std::string_view bytes, Binary& binary) {
  const Elf elf(bytes);
  if (elf.machine == k_cuda_machine) {
    // From ABI 8 the architecture is the flags' second byte.
    binary.machine_code.insert(
        {capability_of_target((elf.flags >> (elf.abi_version >= 8 ? 8U : 0U)) & 0xFFU)});
  }
  static_cast<Linkage&>(binary) = linkage_of(elf);
  for (const ElfSection& section : elf.sections) {
    if (section.name == ".nv_fatbin" || section.name == "__nv_relfatbin") {
      read_fatbins(elf.content(section), binary);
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
