
#include <random>
#include <tuple>

#include "cudaenv/base/files.hpp"
#include "win32.hpp"

namespace cudaenv {
namespace {

/// OneDrive's files are reparse points too, but stand for no other name.
bool is_a_link(const WIN32_FIND_DATAW& found) {
  return (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         IsReparseTagNameSurrogate(found.dwReserved0) != 0;
}

void for_each_match(const Path& pattern, auto take) {
  WIN32_FIND_DATAW found{};
  HANDLE search = ::FindFirstFileW(system_name(pattern).c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) {
    return;
  }
  const std::unique_ptr<void, decltype(&::FindClose)> closing(search, &::FindClose);
  do {
    take(found);
  } while (::FindNextFileW(search, &found) != 0);
}

std::optional<BY_HANDLE_FILE_INFORMATION> facts_of(const Path& path) {
  BY_HANDLE_FILE_INFORMATION facts{};
  return ::GetFileInformationByHandle(open_path(path, 0).get(), &facts) != 0 ? std::optional(facts)
                                                                             : std::nullopt;
}

std::int64_t joined(DWORD high, DWORD low) {
  return static_cast<std::int64_t>((std::uint64_t{high} << 32U) | low);
}

/// Takes one character's worth off `pattern`, and says whether `letter` is that.
bool take_letter(std::string_view& pattern, char letter) {
  const std::size_t end = pattern.front() == '[' ? pattern.find(']', 2) : pattern.npos;
  std::string_view set = end == pattern.npos ? pattern.substr(0, 1) : pattern.substr(1, end - 1);
  pattern.remove_prefix(end == pattern.npos ? 1 : end + 1);
  if (end == pattern.npos) {
    return set == "?" || set.front() == letter;
  }
  const bool is_negated = consume(set, "!");
  bool is_in_it = false;
  for (std::size_t at = 0; at < set.size(); ++at) {
    const char low = set[at];
    at += at + 2 < set.size() && set[at + 1] == '-' ? 2U : 0U;
    is_in_it = is_in_it || (letter >= low && letter <= set[at]);
  }
  return is_in_it != is_negated;
}

}  // namespace

std::vector<FolderEntry> list_entries(const Path& directory) {
  std::vector<FolderEntry> entries;
  for_each_match(
      directory.empty() ? directory : directory / "*", [&](const WIN32_FIND_DATAW& found) {
        using enum FolderEntry::Type;
        if (const std::string name = narrowed(found.cFileName); name != "." && name != "..") {
          entries.push_back({name, is_a_link(found) ? link
                                   : (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0
                                       ? folder
                                       : file});
        }
      });
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

Strings list_directory(const std::string& directory, std::string_view prefix) {
  return filtered(collect(list_entries(directory), &FolderEntry::name),
                  [&](const std::string& name) { return name.starts_with(prefix); });
}

// mingw's remove_all takes a junction for a folder, and would empty what it leads to.
std::error_code try_to_remove(const Path& path) {
  const std::wstring name = system_name(path);
  const DWORD attributes = ::GetFileAttributesW(name.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) {
    return {};
  }
  for (const std::string& inner : is_real_folder(path) ? list_directory(path) : Strings()) {
    std::ignore = try_to_remove(path / inner);
  }
  if ((attributes & FILE_ATTRIBUTE_READONLY) != 0) {
    ::SetFileAttributesW(name.c_str(), FILE_ATTRIBUTE_NORMAL);
  }
  const auto remove =
      (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? ::RemoveDirectoryW : ::DeleteFileW;
  return remove(name.c_str()) != 0 ? std::error_code() : last_error();
}

// Windows' own matcher knows no [0-9], and ignores case.
bool matches_glob(const std::string& text, const std::string& pattern) {
  std::string_view rest = pattern;
  std::optional<std::pair<std::string_view, std::size_t>> after_star;
  for (std::size_t at = 0; at < text.size();) {
    if (consume(rest, "*")) {
      after_star = {rest, at};
    } else if (!rest.empty() && take_letter(rest, text[at])) {
      ++at;
    } else if (after_star) {
      rest = after_star->first;
      at = ++after_star->second;
    } else {
      return false;
    }
  }
  return rest.find_first_not_of('*') == std::string_view::npos;
}

Path make_temporary_folder(const char* purpose) {
  const Path folder = Path(fs::temp_directory_path()) /
                      fmt::format("cudaenv-{}-{:x}", purpose, std::random_device()());
  return ::CreateDirectoryW(system_name(folder).c_str(), nullptr) != 0
             ? folder
             : throw system_error("create", folder);
}

bool is_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(Path(path), ignored);
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(Path(path), ignored);
}

std::optional<DiskEntry> entry_at(const std::string& path) {
  const DWORD attributes = ::GetFileAttributesW(system_name(path).c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) {
    return std::nullopt;
  }
  const bool is_itself = (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0 || !is_link(path);
  const bool is_a_folder = (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  return DiskEntry{is_itself && !is_a_folder, is_itself && is_a_folder, true};
}

// Each user has a temporary folder of their own, and access lists are not read.
bool anyone_can_write(const Path& /*folder*/) { return false; }

// That is how folders outside a profile are made.
bool others_can_read(const Path& /*path*/) { return true; }

void make_private(const Path& /*file*/) {}

FileIdentity identify_file(const std::string& file) {
  const auto facts = facts_of(file).value_or(BY_HANDLE_FILE_INFORMATION{});
  return {joined(facts.nFileSizeHigh, facts.nFileSizeLow),
          {facts.dwVolumeSerialNumber, joined(facts.nFileIndexHigh, facts.nFileIndexLow),
           facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime}};
}

void make_link(const Path& original, const Path& link) {
  const Path source = link.parent_path() / original;
  if (is_folder(source)) {
    throw Error(k_unsupported, "{} would be a link to a folder, and cudaenv makes none on Windows",
                link.filename().string());
  }
  // As a link, it would lead nowhere.
  if (is_file(source) &&
      ::CopyFileW(system_name(source).c_str(), system_name(link).c_str(), TRUE) == 0) {
    throw system_error("write", link);
  }
}

Path link_target(const std::string& link) {
  bool is_one = false;
  for_each_match(link, [&](const WIN32_FIND_DATAW& found) { is_one = is_a_link(found); });
  return is_one ? real_path(link) : Path();
}

std::optional<FolderIdentity> identify_folder(const Path& folder) {
  const auto facts = facts_of(folder);
  return facts
             ? std::optional(FolderIdentity{
                   facts->dwVolumeSerialNumber,
                   static_cast<std::uint64_t>(joined(facts->nFileIndexHigh, facts->nFileIndexLow))})
             : std::nullopt;
}

}  // namespace cudaenv
