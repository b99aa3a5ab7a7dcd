#include "cudaenv/base/os/folder_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "cudaenv/base/os/holder.hpp"

namespace cudaenv {
namespace {

using namespace std::chrono_literals;

constexpr auto k_step = 10ms;
constexpr int k_steps_between_touches = 200;
constexpr auto k_silence_limit = 30s;

}  // namespace

/// A folder that holds one file, named after its holder, who keeps touching it. One on another host
/// whose file has not changed for half a minute loses the lock.
class FolderLock::State {
 public:
  bool is_abandoned(const std::string& name);
  void keep_touching() const;

  Path folder;
  fs::file_time_type last_touch{};
  std::chrono::steady_clock::time_point last_touch_seen = std::chrono::steady_clock::now();
  std::atomic<bool> released{false};
  std::thread toucher{};
};

FolderLock::FolderLock(const Path& name) : m_state(new State{name}) {}

FolderLock::~FolderLock() {
  if (m_state->toucher.joinable()) {
    m_state->released = true;
    m_state->toucher.join();
    ::unlink((m_state->folder / Holder::this_process().str()).c_str());
    ::rmdir(m_state->folder.c_str());
  }
}

bool FolderLock::try_lock() {
  const Path& folder = m_state->folder;
  // Removing a file by its holder's name can never take the lock from a later holder.
  for (const std::string& name : list_directory(folder)) {
    if (!m_state->is_abandoned(name)) {
      return false;
    }
    ::unlink((folder / name).c_str());
  }
  remove_abandoned_drafts(folder);
  const ScratchDirectory draft(draft_for(folder));
  write_file(draft.path() / Holder::this_process().str(), "");
  // This replaces an empty folder and no other.
  if (::rename(draft.path().c_str(), folder.c_str()) != 0) {
    if (errno != ENOTEMPTY && errno != EEXIST) {
      throw system_error("lock", folder);
    }
    return false;
  }
  m_state->toucher = std::thread(&State::keep_touching, m_state.get());
  return true;
}

// Silence is timed by this process's own clock, since the hosts' clocks may differ.
bool FolderLock::State::is_abandoned(const std::string& name) {
  if (const auto holder = Holder::parse(name); holder && holder->can_be_seen()) {
    return holder->has_ended();
  }
  // Opening it makes NFS ask the server for its time.
  ::close(::open((folder / name).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::error_code gone;
  const auto touch = fs::last_write_time(folder / name, gone);
  const auto now = std::chrono::steady_clock::now();
  if (touch != last_touch) {
    last_touch = touch;
    last_touch_seen = now;
  }
  constexpr auto k_beyond_any_skew = 1h;
  return gone || now - last_touch_seen > k_silence_limit ||
         touch + k_beyond_any_skew < fs::file_time_type::clock::now();
}

void FolderLock::State::keep_touching() const {
  const Path own = folder / Holder::this_process().str();
  for (int step = 1; !released; ++step) {
    std::this_thread::sleep_for(k_step);
    if (step % k_steps_between_touches == 0) {
      ::utimensat(AT_FDCWD, own.c_str(), nullptr, 0);
    }
  }
}

}  // namespace cudaenv
