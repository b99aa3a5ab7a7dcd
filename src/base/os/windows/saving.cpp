
#include "cudaenv/base/files.hpp"
#include "win32.hpp"

namespace cudaenv {
namespace {

void flush(HANDLE file, const Path& name) {
  if (::FlushFileBuffers(file) == 0) {
    throw system_error("write", name);
  }
}

}  // namespace

void replace_file(const Path& file, std::string_view content, bool /*is_program*/) {
  const Path target = follow_links(file);
  remove_abandoned_drafts(target);
  const Path draft = draft_for(target);
  Owned opened = open_path(draft, GENERIC_WRITE, CREATE_NEW, 0);
  if (!opened) {
    throw system_error("write", file);
  }
  try {
    File output(opened.release(), file);
    output.write(content);
    flush(output.handle(), file);
    output.close();
    move_path(draft, target);
  } catch (...) {
    ::DeleteFileW(system_name(draft).c_str());
    throw;
  }
}

void save_users_file(const Path& file, std::string_view content) {
  if (BY_HANDLE_FILE_INFORMATION facts{};
      ::GetFileInformationByHandle(open_path(file, 0).get(), &facts) == 0 ||
      facts.nNumberOfLinks < 2) {
    replace_file(file, content);
    return;
  }
  File output(follow_links(file), File::Use::share);
  output.write(content);
  ::SetEndOfFile(output.handle());
  flush(output.handle(), file);
}

// Virus scanners and indexers open every new file, and nothing that is open can be moved.
void move_path(const Path& from, const Path& to) {
  constexpr ULONGLONG k_patience = 10'000;
  const ULONGLONG start = ::GetTickCount64();
  const std::wstring source = system_name(from);
  const std::wstring target = system_name(to);
  for (DWORD pause = 1;
       ::MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) == 0;
       pause = std::min<DWORD>(pause * 2, 200)) {
    const std::error_code cause = last_error();
    const bool may_pass =
        cause.value() == ERROR_ACCESS_DENIED || cause.value() == ERROR_SHARING_VIOLATION;
    if (!may_pass || ::GetTickCount64() - start > k_patience) {
      throw is_folder(from) ? system_error("move", from, cause)
                            : system_error("replace", to, cause);
    }
    ::Sleep(pause);
  }
}

void publish_folder(const Path& folder, const Path& place, const Path& aside) {
  const bool is_taken = is_present(place);
  if (is_taken) {
    move_path(place, aside);
  }
  try {
    move_path(folder, place);
  } catch (const Error&) {
    if (is_taken) {
      move_path(aside, place);
    }
    throw;
  }
}

// NTFS's journal keeps a folder's names, and a file that a program runs from is on the disk.
void sync_file(const Path& path) {
  if (const Owned file = is_file(path) ? open_path(path, GENERIC_WRITE) : nullptr) {
    flush(file.get(), path);
  }
}

void sync_tree(const Path& folder) {
  for (const auto& [name, type] : list_entries(folder)) {
    if (type == FolderEntry::Type::folder) {
      sync_tree(folder / name);
    } else {
      sync_file(folder / name);
    }
  }
}

}  // namespace cudaenv
