#include "cudaenv/base/os/folder_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cudaenv/base/os/holder.hpp"

namespace cudaenv {
namespace {

using namespace std::chrono_literals;

constexpr auto k_step = 10ms;
constexpr int k_steps_between_touches = 200;
constexpr auto k_silence_limit = 30s;

}  // namespace

FolderLock::~FolderLock() {
  if (m_toucher.joinable()) {
    m_released = true;
    m_toucher.join();
    ::unlink((m_folder / Holder::this_process().str()).c_str());
    ::rmdir(m_folder.c_str());
  }
}

bool FolderLock::try_lock() {
  // Removing a file by its holder's name can never take the lock from a later holder.
  for (const std::string& name : list_directory(m_folder)) {
    if (!is_abandoned(name)) {
      return false;
    }
    ::unlink((m_folder / name).c_str());
  }
  remove_abandoned_drafts(m_folder);
  const ScratchDirectory draft(draft_for(m_folder));
  write_file(draft.path() / Holder::this_process().str(), "");
  // This replaces an empty folder and no other.
  if (::rename(draft.path().c_str(), m_folder.c_str()) != 0) {
    if (errno != ENOTEMPTY && errno != EEXIST) {
      throw system_error("lock", m_folder);
    }
    return false;
  }
  m_toucher = std::thread(&FolderLock::keep_touching, this);
  return true;
}

// Silence is timed by this process's own clock, since the hosts' clocks may differ.
bool FolderLock::is_abandoned(const std::string& name) {
  if (const auto holder = Holder::parse(name); holder && holder->can_be_seen()) {
    return holder->has_ended();
  }
  // Opening it makes NFS ask the server for its time.
  ::close(::open((m_folder / name).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::error_code gone;
  const auto touch = fs::last_write_time(m_folder / name, gone);
  const auto now = std::chrono::steady_clock::now();
  if (touch != m_last_touch) {
    m_last_touch = touch;
    m_last_touch_seen = now;
  }
  constexpr auto k_beyond_any_skew = 1h;
  return gone || now - m_last_touch_seen > k_silence_limit ||
         touch + k_beyond_any_skew < fs::file_time_type::clock::now();
}

void FolderLock::keep_touching() {
  const Path own = m_folder / Holder::this_process().str();
  for (int step = 1; !m_released; ++step) {
    std::this_thread::sleep_for(k_step);
    if (step % k_steps_between_touches == 0) {
      ::utimensat(AT_FDCWD, own.c_str(), nullptr, 0);
    }
  }
}

}  // namespace cudaenv
