#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <memory>

#include "cudaenv/base/os/file.hpp"

namespace cudaenv {

std::wstring widened(std::string_view text);
std::string narrowed(std::wstring_view text);
/// The path as the system's functions take it.
std::wstring system_name(const Path& path);

struct HandleCloser {
  void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using Owned = std::unique_ptr<void, HandleCloser>;

/// Null on failure. Others may still write, rename and delete it, as on Linux.
Owned open_path(const Path& path, DWORD access, DWORD creation = OPEN_EXISTING,
                DWORD flags = FILE_FLAG_BACKUP_SEMANTICS);

/// What a function gives that fills a buffer and returns the length; empty on failure.
std::wstring text_from(auto fill) {
  constexpr DWORD k_longest = 32768;
  std::wstring text(k_longest, L'\0');
  const DWORD length = fill(text.data(), k_longest);
  text.resize(length < k_longest ? length : 0);
  return text;
}

}  // namespace cudaenv
