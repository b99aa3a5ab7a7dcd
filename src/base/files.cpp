#include "cudaenv/base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>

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

void replace_file(const Path& file, std::string_view content, unsigned new_file_mode) {
  const Path target = fs::is_symlink(file)
                          ? fs::weakly_canonical(file.parent_path() / fs::read_symlink(file))
                          : file;
  const Path draft = target.parent_path() / fmt::format(".{}.{:x}.new", target.filename().string(),
                                                        std::random_device()());
  const int descriptor =
      ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, new_file_mode);
  if (descriptor < 0) {
    throw errno_error("write", file);
  }
  try {
    File output(descriptor, file);
    output.write(content);
    if (struct stat earlier{}; ::stat(target.c_str(), &earlier) == 0) {
      ::fchmod(descriptor, earlier.st_mode & 07777);
    }
    if (::fsync(descriptor) != 0 || ::rename(draft.c_str(), target.c_str()) != 0) {
      throw errno_error("write", file);
    }
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
}

Strings list_directory(const Path& directory) {
  Strings names;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(directory, unreadable)) {
    names.push_back(entry.path().filename());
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

void make_directories(const Path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  if (error) {
    throw Error("cannot create {}: {}", directory.string(), error.message());
  }
}

}  // namespace cudaenv
