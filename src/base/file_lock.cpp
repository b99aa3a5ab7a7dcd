#include "cudaenv/base/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "cudaenv/base/folder_lock.hpp"
#include "cudaenv/base/holder.hpp"
#include "cudaenv/base/interrupt.hpp"

namespace cudaenv {
namespace {

constexpr std::chrono::milliseconds k_retry_interval(20);
constexpr std::string_view k_signature = "schema 1\nholder ";

Path with_folder_made(const Path& file) {
  make_directories(file.parent_path());
  return file;
}

}  // namespace

// NFS grants an exclusive lock only on a file that is open for writing.
FileLock::FileLock(const Path& file, NotYetTaken /*tag*/)
    : m_path(file), m_file(with_folder_made(file), O_RDWR | O_CREAT | O_NOFOLLOW) {}

FileLock::FileLock(const Path& file) : FileLock(file, NotYetTaken()) { wait(); }

FileLock::FileLock(const Path& file, const std::string& doing, Reporter& reporter)
    : FileLock(file, NotYetTaken()) {
  constexpr int k_tries_for_a_name = 25;
  std::string name;
  for (int tries = 0; name.empty() && tries < k_tries_for_a_name; ++tries) {
    if (try_lock()) {
      return;
    }
    name = holder();
    pause_for(k_retry_interval);
  }
  reporter.note(fmt::format("Waiting for another cudaenv{} that is {}.",
                            name.empty() ? "" : " (" + name + ")", doing));
  wait();
}

FileLock::~FileLock() {
  if (m_signed) {
    [[maybe_unused]] const int only_a_courtesy = ::ftruncate(m_file.descriptor(), 0);
  }
}

std::unique_ptr<FileLock> FileLock::if_free(const Path& file) {
  std::unique_ptr<FileLock> lock(new FileLock(file, NotYetTaken()));
  return lock->try_lock() ? std::move(lock) : nullptr;
}

void FileLock::wait() {
  while (!try_lock()) {
    pause_for(k_retry_interval);
  }
}

bool FileLock::try_lock() {
  const auto is_held = [] { return errno == EAGAIN || errno == EACCES || errno == EINTR; };
  const int descriptor = m_file.descriptor();
  if (!m_substitute && ::flock(descriptor, LOCK_EX | LOCK_NB) != 0 &&
      (is_held() || ::lockf(descriptor, F_TLOCK, 0) != 0)) {
    if (is_held()) {
      return false;
    }
    m_substitute = std::make_unique<FolderLock>(m_path.string() + ".held");
  }
  if (m_substitute && !m_substitute->try_lock()) {
    return false;
  }
  // On a full disk the lock goes unsigned.
  const std::string signature = fmt::format("{}{}\n", k_signature, Holder::this_process().str());
  m_signed = ::pwrite(descriptor, signature.data(), signature.size(), 0) > 0;
  return true;
}

std::string FileLock::holder() const {
  std::array<char, 256> text{};
  const bool was_read = ::pread(m_file.descriptor(), text.data(), text.size() - 1, 0) > 0;
  std::string_view line = text.data();
  const auto who = was_read && consume(line, k_signature)
                       ? Holder::parse(line.substr(0, line.find('\n')))
                       : std::nullopt;
  return who && !who->has_ended() ? fmt::format("process {} on {}", who->process, who->host) : "";
}

}  // namespace cudaenv
