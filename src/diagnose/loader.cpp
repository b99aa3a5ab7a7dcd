#include "cudaenv/diagnose/loader.hpp"

#include <cstring>

namespace cudaenv {
namespace {

/// The paths in ld.so.cache, in the format that glibc has written since 2.2.
std::vector<Path> read_loader_cache(const Path& system) {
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
  std::vector<Path> paths;
  for (std::size_t index = 0; index < number_at(k_count_at) && index * k_entry_size < cache.size();
       ++index) {
    const std::size_t entry = k_entries_at + (index * k_entry_size);
    const std::string_view text =
        cache.substr(std::min<std::size_t>(number_at(entry + 8), cache.size()));
    const std::string_view path = text.substr(0, text.find('\0'));
    // Only 64-bit libraries have a flag in the second byte.
    if ((number_at(entry) & 0xFF00U) != 0 &&
        (contains_text(path, "/libcu") || contains_text(path, "/libn"))) {
      paths.push_back(system / path.substr(1));
    }
  }
  return paths;
}

}  // namespace

Loader::Loader(const Variables& variables) : m_cached(read_loader_cache(system_root(variables))) {
  for (const std::string& entry : list_in(variables, "LD_LIBRARY_PATH")) {
    m_library_path.emplace_back(entry.empty() ? "." : entry);
  }
  for (const char* folder :
       {"usr/lib/x86_64-linux-gnu", "usr/lib/aarch64-linux-gnu", "lib/x86_64-linux-gnu",
        "lib/aarch64-linux-gnu", "usr/lib64", "usr/lib"}) {
    m_defaults.push_back(system_root(variables) / folder);
  }
}

std::optional<Path> Loader::resolve(const std::string& soname, const std::vector<Path>& rpath,
                                    const std::vector<Path>& runpath) const {
  const auto is_it = [&](const Path& file) { return file.filename() == soname; };
  const auto cached_in = collect(filtered(m_cached, is_it), &Path::parent_path);
  for (const auto& folders : {runpath.empty() ? rpath : std::vector<Path>(), m_library_path,
                              runpath, cached_in, m_defaults}) {
    for (const Path& folder : folders) {
      if (is_file(folder / soname)) {
        return folder / soname;
      }
    }
  }
  return std::nullopt;
}

Strings Loader::sonames(const std::string& prefix) const {
  Strings names;
  for (const Path& folder : m_library_path) {
    append(names, list_directory(folder));
  }
  append(names, collect(m_cached, &Path::filename));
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
