#include "cudaenv/diagnose/binary.hpp"

#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>

#include <cstring>
#include <memory>

#include "cudaenv/base/error.hpp"

// NVIDIA documents no more of the fat binary than its magic number. The offsets here agree with
// cuobjdump on the output of nvcc 12.4 and 13.2.

namespace cudaenv {
namespace {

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

Error damaged() { return Error("it is cut off or damaged").with_hint("build or copy it again"); }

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

Version capability_of(std::uint32_t number) {
  return Version(fmt::format("{}.{}", number / 10, number % 10));
}

void read_entries(std::string_view bytes, Binary& binary) {
  while (!bytes.empty()) {
    const auto entry = record_at<FatbinEntry>(bytes, 0);
    if (entry.header_size < sizeof entry) {
      throw damaged();
    }
    const CodeTarget target{capability_of(entry.architecture),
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
      throw Error("its device code is in a form that cudaenv cannot read")
          .with_hint("try the toolkit's cuobjdump");
    }
    read_entries(slice(bytes, start + header.header_size, header.size), binary);
    start += header.header_size + header.size;
  }
}

void read_dynamic(std::string_view entries, std::string_view names, Binary& binary) {
  for (std::size_t offset = 0; offset + sizeof(Elf64_Dyn) <= entries.size();
       offset += sizeof(Elf64_Dyn)) {
    const auto entry = record_at<Elf64_Dyn>(entries, offset);
    if (entry.d_tag == DT_NEEDED) {
      binary.needed.push_back(text_at(names, entry.d_un.d_val));
    } else if (entry.d_tag == DT_RPATH || entry.d_tag == DT_RUNPATH) {
      (entry.d_tag == DT_RPATH ? binary.rpath : binary.runpath) =
          split(text_at(names, entry.d_un.d_val), ':');
    }
  }
}

void read_elf(std::string_view bytes, Binary& binary) {
  const auto header = record_at<Elf64_Ehdr>(bytes, 0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB) {
    throw Error("it is not a 64-bit little-endian ELF file")
        .with_hint("try the toolkit's cuobjdump");
  }
  if (header.e_machine == k_cuda_machine) {
    // From ABI 8 the architecture is the flags' second byte.
    binary.machine_code.insert({capability_of(
        (header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8U : 0U)) & 0xFFU)});
    return;
  }
  if (header.e_shoff == 0) {
    throw Error("its section table has been removed")
        .with_hint("inspect a copy that has not been through sstrip");
  }
  const auto section = [&](std::uint64_t index) {
    return record_at<Elf64_Shdr>(
        slice(bytes, header.e_shoff,
              bytes.size() - std::min<std::uint64_t>(header.e_shoff, bytes.size())),
        index * sizeof(Elf64_Shdr));
  };
  const auto content = [&](const Elf64_Shdr& of) { return slice(bytes, of.sh_offset, of.sh_size); };
  // A file with very many sections keeps these two numbers in the first.
  const std::uint64_t count = header.e_shnum != 0 ? header.e_shnum : section(0).sh_size;
  const std::string_view names =
      content(section(header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : section(0).sh_link));
  for (std::uint64_t index = 0; index < count; ++index) {
    const Elf64_Shdr each = section(index);
    const std::string name = text_at(names, each.sh_name);
    if (each.sh_type == SHT_DYNAMIC) {
      read_dynamic(content(each), content(section(each.sh_link)), binary);
    } else if (each.sh_type != SHT_NOBITS && (name == ".nv_fatbin" || name == "__nv_relfatbin")) {
      read_fatbins(content(each), binary);
    }
  }
}

void read_static_library(std::string_view bytes, Binary& binary) {
  for (std::uint64_t offset = SARMAG; offset < bytes.size();) {
    const auto header = record_at<ar_hdr>(bytes, offset);
    const auto size = parse_number(trim({header.ar_size, sizeof header.ar_size}));
    const std::string_view member = slice(bytes, offset + sizeof header, size.value_or(UINT64_MAX));
    if (member.starts_with(ELFMAG)) {
      read_elf(member, binary);
    }
    offset += sizeof header + member.size() + (member.size() % 2);
  }
}

}  // namespace

std::string CodeTarget::number() const {
  return fmt::format("{}{}{}", capability.part(0), capability.part(1), suffix);
}

Binary parse_binary(std::string_view bytes) {
  Binary binary;
  if (bytes.starts_with(ELFMAG)) {
    read_elf(bytes, binary);
  } else if (bytes.starts_with(ARMAG)) {
    read_static_library(bytes, binary);
  } else if (bytes.size() >= 4 && record_at<std::uint32_t>(bytes, 0) == k_fatbin_magic) {
    read_fatbins(bytes, binary);
  } else {
    throw Error("it is not a program, a library or an object file")
        .with_hint("for a script, inspect the program or the .so that it starts");
  }
  return binary;
}

Binary read_binary(const Path& file) {
  if (!is_file(file)) {
    throw Error("{}: {}", file.string(),
                is_folder(file) ? "it is a folder" : "there is no such file")
        .with_hint("give the path of a program or library, as `command -v NAME` prints it");
  }
  const File opened(file, O_RDONLY);
  const std::size_t size = fs::file_size(file);
  void* const address =
      size == 0 ? nullptr : ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, opened.descriptor(), 0);
  if (address == MAP_FAILED) {
    throw errno_error("read", file);
  }
  const auto unmap = [size](void* mapping) { ::munmap(mapping, size); };
  const std::unique_ptr<void, decltype(unmap)> mapping(address, unmap);
  try {
    return parse_binary({static_cast<const char*>(address), size});
  } catch (const Error& error) {
    throw error.in(file);
  }
}

}  // namespace cudaenv
