#include "cudaenv/base/os/folder_lock.hpp"
#include "cudaenv/base/os/system_lock.hpp"
#include "win32.hpp"

namespace cudaenv {

/// A file that nobody else can open, and that goes when it is closed.
class FolderLock::State {
 public:
  Path name;
  Owned file{};
  int refusals = 0;
};

FolderLock::FolderLock(const Path& name) : m_state(new State{name}) {}

FolderLock::~FolderLock() = default;

bool FolderLock::try_lock() {
  const std::wstring name = system_name(m_state->name);
  HANDLE file = ::CreateFileW(name.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                              FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  if (file != INVALID_HANDLE_VALUE) {
    m_state->file.reset(file);
    return true;
  }
  // Access is also denied for the moment in which the last holder's file is going.
  constexpr int k_most_refusals = 100;
  const DWORD cause = ::GetLastError();
  if (cause != ERROR_SHARING_VIOLATION &&
      (cause != ERROR_ACCESS_DENIED || ++m_state->refusals > k_most_refusals)) {
    throw system_error("lock", m_state->name);
  }
  return false;
}

SystemLock::SystemLock(const Path& file) : m_path(file), m_file(file, File::Use::share) {}

SystemLock::~SystemLock() {
  if (m_signed) {
    ::SetFilePointer(m_file.handle(), 0, nullptr, FILE_BEGIN);
    ::SetEndOfFile(m_file.handle());
  }
}

bool SystemLock::try_lock(std::string_view signature) {
  // Others cannot read what is locked, so that is a byte far beyond the signature.
  OVERLAPPED beyond{};
  beyond.OffsetHigh = 1;
  if (::LockFileEx(m_file.handle(), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                   &beyond) == 0) {
    return ::GetLastError() == ERROR_LOCK_VIOLATION ? false : throw system_error("lock", m_path);
  }
  OVERLAPPED start{};
  DWORD count = 0;
  m_signed = ::WriteFile(m_file.handle(), signature.data(), static_cast<DWORD>(signature.size()),
                         &count, &start) != 0;
  return true;
}

std::string SystemLock::signature() const {
  std::array<char, 256> text{};
  OVERLAPPED start{};
  DWORD count = 0;
  ::ReadFile(m_file.handle(), text.data(), text.size(), &count, &start);
  return {text.data(), count};
}

}  // namespace cudaenv
