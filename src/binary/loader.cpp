#include "cudaenv/binary/loader.hpp"

#include <cstring>

namespace cudaenv {
namespace {

/// The paths in ld.so.cache, in the format that glibc has written since 2.2.
Strings read_loader_cache(const Path& system) {
  constexpr std::size_t k_count_at = 20;
  constexpr std::size_t k_entries_at = 48;
  constexpr std::size_t k_entry_size = 24;
  const std::string file = read_file(system / "etc/ld.so.cache").value_or("");
  const std::string_view cache =
      std::string_view(file).substr(std::min(file.find("glibc-ld.so.cache1.1"), file.size()));
  const auto number_at = [&](std::size_t offset) {
    std::uint32_t number = 0;
    if (offset + sizeof number <= cache.size()) {
      std::memcpy(&number, &cache[offset], sizeof number);
    }
    return number;
  };
  Strings paths;
  for (std::size_t index = 0; index < number_at(k_count_at) && index * k_entry_size < cache.size();
       ++index) {
    const std::size_t entry = k_entries_at + (index * k_entry_size);
    const std::string_view text =
        cache.substr(std::min<std::size_t>(number_at(entry + 8), cache.size()));
    const std::string_view path = text.substr(0, text.find('\0'));
    // Only 64-bit libraries have a flag in the second byte.
    if ((number_at(entry) & 0xFF00U) != 0 && path.starts_with('/')) {
      paths.emplace_back(path.substr(1));
    }
  }
  return paths;
}

std::string with_origin(const std::string& folder, const std::string& origin) {
  return replace_all(replace_all(folder, "${ORIGIN}", origin), "$ORIGIN", origin);
}

/// The loader leaves a list at a name that it cannot open for any reason but the usual ones.
std::optional<Path> search(const std::vector<Path>& folders, const std::string& soname) {
  for (const Path& folder : folders) {
    std::error_code fault;
    if (fs::is_regular_file(folder / soname, fault)) {
      return folder / soname;
    }
    if (fault == std::errc::too_many_symbolic_link_levels ||
        fault == std::errc::filename_too_long) {
      break;
    }
  }
  return std::nullopt;
}

}  // namespace

SearchPaths search_paths_of(const Path& file, const Linkage& linkage,
                            const std::vector<Path>& inherited) {
  const auto expand = [&](const std::string& folder) {
    return Path(with_origin(folder, file.parent_path()));
  };
  SearchPaths paths{collect(linkage.runpath.empty() ? linkage.rpath : Strings(), expand),
                    collect(linkage.runpath, expand)};
  append(paths.rpath, inherited);
  return paths;
}

Loader::Loader(const Variables& variables, const Path& origin) : m_system(system_root(variables)) {
  for (const std::string& entry : list_in(variables, "LD_LIBRARY_PATH")) {
    m_library_path.emplace_back(entry.empty()    ? "."
                                : origin.empty() ? entry
                                                 : with_origin(entry, origin));
  }
}

const Strings& Loader::cached() const {
  return m_cached ? *m_cached : m_cached.emplace(read_loader_cache(m_system));
}

std::optional<Path> Loader::resolve_on_paths(const std::string& soname,
                                             const SearchPaths& paths) const {
  auto file = paths.runpath.empty() ? search(paths.rpath, soname) : std::nullopt;
  file = file ? file : search(m_library_path, soname);
  return file ? file : search(paths.runpath, soname);
}

std::optional<Path> Loader::resolve(const std::string& soname, const SearchPaths& paths) const {
  if (auto file = resolve_on_paths(soname, paths)) {
    return file;
  }
  std::vector<Path> folders;
  const std::string ending = "/" + soname;
  for (const std::string& file : cached()) {
    if (file.ends_with(ending)) {
      folders.push_back((m_system / file).parent_path());
    }
  }
  for (const char* folder :
       {"usr/lib/x86_64-linux-gnu", "usr/lib/aarch64-linux-gnu", "lib/x86_64-linux-gnu",
        "lib/aarch64-linux-gnu", "usr/lib64", "usr/lib"}) {
    folders.push_back(m_system / folder);
  }
  return search(folders, soname);
}

Strings Loader::sonames(const std::string& prefix) const {
  Strings names;
  for (const Path& folder : m_library_path) {
    append(names, list_directory(folder));
  }
  append(names, collect(cached(), [](auto& each) { return each.substr(each.rfind('/') + 1); }));
  Strings found;
  for (const std::string& name : names) {
    // Of libcudart.so.12 and libcudart.so.12.4.127, programs ask for the shorter.
    const bool has_shorter = std::ranges::any_of(
        found, [&](const std::string& known) { return name.starts_with(known + "."); });
    if (name.starts_with(prefix) && matches_glob(name, "*.so.[0-9]*") && !has_shorter) {
      add_unique(found, name);
    }
  }
  return found;
}

}  // namespace cudaenv
