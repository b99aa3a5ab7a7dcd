#include "cudaenv/base/os/shared_library.hpp"

#include <dlfcn.h>

namespace cudaenv {

SharedLibrary::SharedLibrary(const Path& file, bool whole)
    : m_handle(::dlopen(file.c_str(), whole ? RTLD_NOW : RTLD_LAZY)) {
  if (m_handle == nullptr) {
    throw Error(k_system, "{}", ::dlerror());  // NOLINT(concurrency-mt-unsafe): one thread loads.
  }
}

void* SharedLibrary::function(const char* name) const { return ::dlsym(m_handle, name); }

}  // namespace cudaenv
