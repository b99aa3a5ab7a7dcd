#include "cudaenv/base/os/shared_library.hpp"

#include "win32.hpp"

namespace cudaenv {

// What it needs is looked for beside it, and then as for any program.
SharedLibrary::SharedLibrary(const Path& file, bool /*whole*/)
    : m_handle(::LoadLibraryExW(
          system_name(file).c_str(), nullptr,
          file.is_absolute() ? LOAD_WITH_ALTERED_SEARCH_PATH : LOAD_LIBRARY_SEARCH_SYSTEM32)) {
  if (m_handle == nullptr) {
    throw system_error("load", file);
  }
}

void* SharedLibrary::function(const char* name) const {
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(m_handle), name));
}

}  // namespace cudaenv
