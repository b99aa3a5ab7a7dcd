
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <memory>

#include "cudaenv/base/files.hpp"
#include "cudaenv/base/lookups.hpp"

namespace cudaenv {
namespace {

int flags_for(File::Use use) {
  switch (use) {
    case File::Use::create:
    case File::Use::create_program: return O_WRONLY | O_CREAT | O_EXCL;
    case File::Use::replace: return O_WRONLY | O_CREAT | O_TRUNC;
    case File::Use::append: return O_WRONLY | O_CREAT | O_APPEND;
    case File::Use::share: return O_RDWR | O_CREAT | O_NOFOLLOW;
    case File::Use::read: break;
  }
  return O_RDONLY;
}

}  // namespace

File::File(const Path& path, Use use)
    : m_handle(::open(path.c_str(), flags_for(use) | O_CLOEXEC,
                      use == Use::create_program ? 0777 : 0666)),
      m_name(path) {
  LookupLog::note_unrepeatable();
  if (m_handle < 0) {
    throw system_error(use == Use::read ? "read" : "write", m_name);
  }
}

File::~File() {
  if (m_handle >= 0) {
    ::close(m_handle);
  }
}

std::size_t File::read(std::span<char> buffer) {
  const ssize_t count = TEMP_FAILURE_RETRY(::read(m_handle, buffer.data(), buffer.size()));
  return count >= 0 ? static_cast<std::size_t>(count) : throw system_error("read", m_name);
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(m_handle, bytes.data(), bytes.size()));
    bytes.remove_prefix(count >= 0 ? static_cast<std::size_t>(count)
                                   : throw system_error("write", m_name));
  }
}

void File::start_writeback() const { ::sync_file_range(m_handle, 0, 0, SYNC_FILE_RANGE_WRITE); }

void File::drop_from_cache() const { ::posix_fadvise(m_handle, 0, 0, POSIX_FADV_DONTNEED); }

void File::close() {
  if (::close(std::exchange(m_handle, -1)) != 0 && errno != EINTR) {
    throw system_error("write", m_name);
  }
}

File open_input(const std::string& name) {
  return name == "-" ? File(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "standard input")
                     : File(name);
}

bool input_is_typed() { return ::isatty(STDIN_FILENO) == 1; }

std::optional<std::string> read_file(const std::string& file, std::size_t limit) {
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) {
    const int cause = errno;
    // A folder on the way that cannot be entered hides the file as well as its absence does.
    if (cause == ENOENT || cause == ENOTDIR || (cause == EACCES && !is_present(file))) {
      LookupLog::note(Lookup::content, file, {}, limit);
      return std::nullopt;
    }
    throw system_error("read", file, {cause, std::generic_category()});
  }
  File opened(descriptor, file);
  // One read into place touches fewer pages, which a shim pays for. The size is only a guess.
  struct stat status{};
  ::fstat(descriptor, &status);
  std::string content(std::min(limit, static_cast<std::size_t>(status.st_size)), '\0');
  content.resize(content.empty() ? 0 : opened.read(content));
  content += opened.read_up_to(limit - content.size());
  // With its terminator, so that an empty file differs from none.
  LookupLog::note(Lookup::content, file, {content.c_str(), content.size() + 1}, limit);
  return content;
}

void look_into_file(const Path& file, const std::function<void(std::string_view)>& look) {
  const File opened(file);
  const std::size_t size = fs::file_size(file);
  void* const address =
      size == 0 ? nullptr : ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, opened.handle(), 0);
  if (address == MAP_FAILED) {
    throw system_error("read", file);
  }
  const auto unmap = [size](void* mapping) { ::munmap(mapping, size); };
  const std::unique_ptr<void, decltype(unmap)> mapping(address, unmap);
  look({static_cast<const char*>(address), size});
}

std::error_code last_error() { return {errno, std::generic_category()}; }

bool means_no_room(const std::error_code& cause) {
  return contains(std::array{ENOSPC, EDQUOT, EFBIG}, cause.value());
}

}  // namespace cudaenv
