#include "cudaenv/base/file_lock.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/base/os/holder.hpp"

namespace cudaenv {
namespace {

constexpr std::chrono::milliseconds k_retry_interval(20);
constexpr std::string_view k_signature = "schema 1\nholder ";

Path with_folder_made(const Path& file) {
  make_directories(file.parent_path());
  return file;
}

Path edit_lock_of(const Path& file) { return follow_links(file).string() + ".held"; }

}  // namespace

FileLock::FileLock(const Path& file, NotYetTaken /*tag*/) : m_lock(with_folder_made(file)) {}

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
  return m_lock.try_lock(fmt::format("{}{}\n", k_signature, Holder::this_process().str()));
}

std::string FileLock::holder() const {
  const std::string text = m_lock.signature();
  std::string_view line = text;
  const auto who =
      consume(line, k_signature) ? Holder::parse(line.substr(0, line.find('\n'))) : std::nullopt;
  return who && !who->has_ended() ? fmt::format("process {} on {}", who->process, who->host) : "";
}

EditLock::EditLock(const Path& file) : m_lock(edit_lock_of(file)) {
  make_directories(file.parent_path());
  while (!m_lock.try_lock()) {
    pause_for(std::chrono::milliseconds(5));
  }
}

void EditLock::remove_abandoned(const Path& file) {
  if (is_present(edit_lock_of(file))) {
    FolderLock(edit_lock_of(file)).try_lock();
  }
}

}  // namespace cudaenv
