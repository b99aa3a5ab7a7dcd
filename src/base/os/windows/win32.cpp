#include "win32.hpp"

namespace cudaenv {

std::wstring widened(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(static_cast<std::size_t>(
      ::MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), wide.data(),
                            static_cast<int>(wide.size()))));
  return wide;
}

std::string narrowed(std::wstring_view text) {
  std::string narrow(text.size() * 3, '\0');
  narrow.resize(static_cast<std::size_t>(
      ::WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), narrow.data(),
                            static_cast<int>(narrow.size()), nullptr, nullptr)));
  return narrow;
}

std::wstring system_name(const Path& path) { return widened(native_text(path)); }

Owned open_path(const Path& path, DWORD access, DWORD creation, DWORD flags) {
  const std::wstring name = system_name(path);
  HANDLE handle =
      ::CreateFileW(name.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    nullptr, creation, flags, nullptr);
  return Owned(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

}  // namespace cudaenv
