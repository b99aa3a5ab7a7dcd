
#include "cudaenv/base/files.hpp"
#include "win32.hpp"

namespace cudaenv {
namespace {

Owned open_for(const Path& path, File::Use use) {
  switch (use) {
    case File::Use::create:
    case File::Use::create_program: return open_path(path, GENERIC_WRITE, CREATE_NEW, 0);
    case File::Use::replace: return open_path(path, GENERIC_WRITE, CREATE_ALWAYS, 0);
    case File::Use::append: return open_path(path, FILE_APPEND_DATA | SYNCHRONIZE, OPEN_ALWAYS, 0);
    case File::Use::share:
      return open_path(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS,
                       FILE_FLAG_OPEN_REPARSE_POINT);
    case File::Use::read: break;
  }
  return open_path(path, GENERIC_READ, OPEN_EXISTING, 0);
}

DWORD one_call_of(std::size_t size) {
  return static_cast<DWORD>(std::min<std::size_t>(size, 1U << 30U));
}

}  // namespace

File::File(const Path& path, Use use) : m_handle(open_for(path, use).release()), m_name(path) {
  if (m_handle == nullptr) {
    throw system_error(use == Use::read ? "read" : "write", m_name);
  }
}

File::~File() { close(); }

std::size_t File::read(std::span<char> buffer) {
  DWORD count = 0;
  if (::ReadFile(m_handle, buffer.data(), one_call_of(buffer.size()), &count, nullptr) == 0 &&
      ::GetLastError() != ERROR_BROKEN_PIPE) {
    throw system_error("read", m_name);
  }
  return count;
}

void File::write(std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (::WriteFile(m_handle, bytes.data(), one_call_of(bytes.size()), &count, nullptr) == 0) {
      throw system_error("write", m_name);
    }
  }
}

// Windows does both in its own time.
void File::start_writeback() const {}

void File::drop_from_cache() const {}

void File::close() { const Owned closed(std::exchange(m_handle, nullptr)); }

File open_input(const std::string& name) {
  if (name != "-") {
    return File(name);
  }
  HANDLE copy = nullptr;
  ::DuplicateHandle(::GetCurrentProcess(), ::GetStdHandle(STD_INPUT_HANDLE), ::GetCurrentProcess(),
                    &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
  return {copy, "standard input"};
}

bool input_is_typed() {
  DWORD mode = 0;
  return ::GetConsoleMode(::GetStdHandle(STD_INPUT_HANDLE), &mode) != 0;
}

std::optional<std::string> read_file(const std::string& file, std::size_t limit) {
  Owned opened = open_for(file, File::Use::read);
  if (!opened) {
    const std::error_code cause = last_error();
    return entry_at(file) ? throw system_error("read", file, cause) : std::optional<std::string>();
  }
  // A project may name a device, such as CON, which would wait for the user.
  return ::GetFileType(opened.get()) == FILE_TYPE_DISK
             ? File(opened.release(), file).read_up_to(limit)
             : "";
}

void look_into_file(const Path& file, const std::function<void(std::string_view)>& look) {
  const File opened(file);
  const std::size_t size = fs::file_size(file);
  const Owned mapping(::CreateFileMappingW(opened.handle(), nullptr, PAGE_READONLY, 0, 0, nullptr));
  const auto unmap = [](void* address) { ::UnmapViewOfFile(address); };
  const std::unique_ptr<void, decltype(unmap)> view(
      ::MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, 0));
  if (!view && size > 0) {
    throw system_error("read", file);
  }
  look({static_cast<const char*>(view.get()), size});
}

std::error_code last_error() {
  return {static_cast<int>(::GetLastError()), std::system_category()};
}

bool means_no_room(const std::error_code& cause) { return cause == std::errc::no_space_on_device; }

}  // namespace cudaenv
