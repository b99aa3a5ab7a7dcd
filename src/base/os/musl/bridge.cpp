// What a C++ library that was built for glibc expects, and musl lacks or defines otherwise.
// cmake/link-shim puts these in place; with glibc they go unused.

#include <dlfcn.h>

#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {

char __wrap___libc_single_threaded = 1;

// musl's returns a status, and glibc's the text.
char* __wrap_strerror_r(int number, char* /*buffer*/, std::size_t /*size*/) {
  return std::strerror(number);  // NOLINT(concurrency-mt-unsafe): the shim has one thread.
}

#ifdef DLFO_EH_SEGMENT_TYPE
[[gnu::weak]] extern char __GNU_EH_FRAME_HDR;

// A static program has one table for unwinding, whatever the address.
int __wrap__dl_find_object(void* /*address*/, dl_find_object* found) {
  found->dlfo_eh_frame = &__GNU_EH_FRAME_HDR;
  return 0;
}
#endif
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
