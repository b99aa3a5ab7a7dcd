#include "cudaenv/binary/linkage.hpp"

#include "cudaenv/model/library_name.hpp"

namespace cudaenv {
namespace {

struct DynamicEntry {
  std::uint64_t tag, value;
};

struct ElfSymbol {
  std::uint32_t name;
  std::uint8_t info, other;
  std::uint16_t section;
  std::uint64_t value, size;
};

struct VersionedFile {
  std::uint16_t format, count;
  std::uint32_t file, first, next;
};

struct NeededVersion {
  std::uint32_t hash;
  std::uint16_t flags, index;
  std::uint32_t name, next;
};

constexpr std::uint32_t k_dynamic_section = 6, k_symbols_section = 11,
                        k_needed_versions_section = 0x6FFFFFFE,
                        k_symbol_versions_section = 0x6FFFFFFF;
constexpr std::uint64_t k_needed_tag = 1, k_rpath_tag = 15, k_runpath_tag = 29;
constexpr std::uint8_t k_weak_binding = 2;
/// No real file names more libraries, and a damaged one could take long.
constexpr std::size_t k_most_names = 4096;

const ElfSection* section_of_type(const Elf& elf, std::uint32_t type) {
  return find_by(elf.sections, type, &ElfSection::type);
}

std::string_view constants_of(const Elf& elf) {
  const ElfSection* section = find_by(elf.sections, std::string_view(".rodata"), &ElfSection::name);
  return section != nullptr ? elf.content(*section) : std::string_view();
}

void for_each_symbol(const Elf& elf, const auto& take) {
  const ElfSection* section = section_of_type(elf, k_symbols_section);
  const std::string_view table = section != nullptr ? elf.content(*section) : std::string_view();
  for (std::size_t index = 0; index < table.size() / sizeof(ElfSymbol); ++index) {
    take(index, record_at<ElfSymbol>(table, index * sizeof(ElfSymbol)), elf.names_for(*section));
  }
}

/// NVIDIA's libraries, by the numbers that the file gives their versions.
std::map<std::uint16_t, std::string> libraries_by_version(const Elf& elf) {
  std::map<std::uint16_t, std::string> libraries;
  const ElfSection* section = section_of_type(elf, k_needed_versions_section);
  for (std::uint64_t at = 0, count = 0; section != nullptr && count < k_most_names; ++count) {
    const auto file = record_at<VersionedFile>(elf.content(*section), at);
    if (const std::string name(text_at(elf.names_for(*section), file.file));
        is_nvidia_library(name)) {
      libraries[record_at<NeededVersion>(elf.content(*section), at + file.first).index] = name;
    }
    if (file.next == 0) {
      break;
    }
    at += file.next;
  }
  return libraries;
}

bool is_in_a_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         contains(std::string_view("_+-"), letter);
}

}  // namespace

Linkage linkage_of(const Elf& elf) {
  Linkage linkage;
  const ElfSection* section = section_of_type(elf, k_dynamic_section);
  const std::string_view entries = section != nullptr ? elf.content(*section) : std::string_view();
  for (std::size_t index = 0; index < std::min(entries.size() / sizeof(DynamicEntry), k_most_names);
       ++index) {
    const auto [tag, value] = record_at<DynamicEntry>(entries, index * sizeof(DynamicEntry));
    if (tag == k_needed_tag) {
      linkage.needed.emplace_back(text_at(elf.names_for(*section), value));
    } else if (tag == k_rpath_tag || tag == k_runpath_tag) {
      (tag == k_rpath_tag ? linkage.rpath : linkage.runpath) =
          split(text_at(elf.names_for(*section), value), ':');
    }
  }
  return linkage;
}

Strings runtime_versions_of(const Elf& elf) {
  Strings versions;
  const ElfSection* section = section_of_type(elf, k_dynamic_section);
  const std::string_view names = section != nullptr ? elf.names_for(*section) : std::string_view();
  for (const std::string_view lead : {"GLIBC_2", "GLIBCXX_3", "CXXABI_1"}) {
    for (auto at = names.find(lead); at != names.npos; at = names.find(lead, at + 1)) {
      if (at > 0 && names[at - 1] == '\0') {
        versions.emplace_back(text_at(names, at));
      }
    }
  }
  return versions;
}

Strings names_opened_by(const Elf& elf) {
  constexpr std::size_t k_longest = 100;
  const std::string_view text = constants_of(elf);
  std::set<std::string_view> names;
  for (auto at = text.find(".so"); at != text.npos && names.size() < k_most_names;
       at = text.find(".so", at + 1)) {
    const std::string_view ending = text_at(text.substr(at, k_longest), 0);
    std::size_t start = at;
    while (start > 0 && at - start < k_longest && is_in_a_name(text[start - 1])) {
      --start;
    }
    // A message may end in a name too.
    if (ending.find_first_not_of(".0123456789", 3) != ending.npos || ending.ends_with('.') ||
        (start > 0 && text[start - 1] == ' ')) {
      continue;
    }
    const std::string_view name = text.substr(start, at - start + ending.size());
    // Rust's constants follow one another with nothing between.
    const std::size_t lib = name.starts_with("lib") ? 0 : name.rfind("lib");
    names.insert(name.substr(lib == name.npos ? 0 : lib));
  }
  return {names.begin(), names.end()};
}

std::map<std::string, Symbols> imports_of(const Elf& elf) {
  std::map<std::string, Symbols> imports;
  const auto libraries = libraries_by_version(elf);
  const ElfSection* versions = section_of_type(elf, k_symbol_versions_section);
  if (libraries.empty() || versions == nullptr) {
    return imports;
  }
  for_each_symbol(elf, [&](std::size_t index, const ElfSymbol& symbol, std::string_view names) {
    const auto library =
        symbol.section != 0 || (symbol.info >> 4U) == k_weak_binding
            ? libraries.end()
            : libraries.find(record_at<std::uint16_t>(elf.content(*versions), 2 * index));
    if (library != libraries.end()) {
      imports[library->second].emplace(text_at(names, symbol.name));
    }
  });
  return imports;
}

Symbols symbols_lacking_in(const Path& library, Symbols wanted) {
  Symbols lacking;
  look_into_elf(wanted.empty() ? Path() : library, [&](const Elf& elf) {
    for_each_symbol(elf,
                    [&](std::size_t /*index*/, const ElfSymbol& symbol, std::string_view names) {
                      if (symbol.section != 0) {
                        wanted.erase(std::string(text_at(names, symbol.name)));
                      }
                    });
    lacking = wanted;
  });
  return lacking;
}

std::string constant_after(const Elf& elf, std::string_view lead, std::size_t count) {
  const std::string_view text = constants_of(elf);
  const std::size_t at = text.find(lead);
  return std::string(at == text.npos ? "" : text.substr(at + lead.size(), count));
}

}  // namespace cudaenv
