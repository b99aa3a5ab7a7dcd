#include "cudaenv/base/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <memory>

#include "cudaenv/base/error.hpp"

namespace cudaenv {

File::File(const Path& path, int flags, unsigned mode)
    : m_descriptor(::open(path.c_str(), flags | O_CLOEXEC, mode)), m_name(path) {
  if (m_descriptor < 0) {
    throw errno_error((flags & O_ACCMODE) == O_RDONLY ? "read" : "write", m_name);
  }
}

File::File(int descriptor, std::string name) : m_descriptor(descriptor), m_name(std::move(name)) {}

File::~File() {
  if (m_descriptor >= 0) {
    ::close(m_descriptor);
  }
}

std::size_t File::read(std::span<char> buffer) {
  while (true) {
    const ssize_t count = ::read(m_descriptor, buffer.data(), buffer.size());
    if (count >= 0) {
      return static_cast<std::size_t>(count);
    }
    if (errno != EINTR) {
      throw errno_error("read", m_name);
    }
  }
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(m_descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno != EINTR) {
      throw errno_error("write", m_name);
    }
  }
}

void File::start_writeback() const { ::sync_file_range(m_descriptor, 0, 0, SYNC_FILE_RANGE_WRITE); }

void File::drop_from_cache() const { ::posix_fadvise(m_descriptor, 0, 0, POSIX_FADV_DONTNEED); }

void File::close() {
  if (::close(std::exchange(m_descriptor, -1)) != 0 && errno != EINTR) {
    throw errno_error("write", m_name);
  }
}

ScratchDirectory::ScratchDirectory(Path path) : m_path(std::move(path)) {
  fs::remove_all(m_path);
  make_directories(m_path);
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  fs::remove_all(m_path, ignored);
}

std::optional<std::string> read_file(const Path& file, std::size_t limit) {
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) {
    const int cause = errno;
    // A folder on the way that cannot be entered hides the file as well as its absence does.
    if (cause == ENOENT || cause == ENOTDIR || (cause == EACCES && !is_present(file))) {
      return std::nullopt;
    }
    errno = cause;
    throw errno_error("read", file);
  }
  return File(descriptor, file).read_up_to(limit);
}

Strings list_directory(const Path& directory, std::string_view prefix) {
  const auto close = [](DIR* stream) { ::closedir(stream); };
  const std::unique_ptr<DIR, decltype(close)> stream(::opendir(directory.c_str()), close);
  Strings names;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream.
  while (const dirent* entry = stream ? ::readdir(stream.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != ".." && name.starts_with(prefix)) {
      names.emplace_back(name);
    }
  }
  std::ranges::sort(names);
  return names;
}

bool is_file(const Path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_folder(const Path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_program(const Path& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         (status.st_mode & 0111) != 0;
}

bool is_present(const Path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

bool is_real_folder(const Path& path) {
  std::error_code ignored;
  return fs::is_directory(fs::symlink_status(path, ignored));
}

Path real_path(const Path& path) {
  std::error_code absent;
  return fs::canonical(path, absent);
}

Path follow_links(Path path) {
  constexpr int k_most_links = 40;
  std::array<char, PATH_MAX> target;
  for (int links = 0; links < k_most_links; ++links) {
    const ssize_t length = ::readlink(path.c_str(), target.data(), target.size());
    if (length < 0) {
      break;
    }
    path = path.parent_path() / std::string_view(target.data(), static_cast<std::size_t>(length));
  }
  return path;
}

void make_directories(const Path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  if (error) {
    throw system_error("create", directory, error.value());
  }
}

}  // namespace cudaenv
