// The library that `run` preloads, so that /usr/local/cuda and /usr/local/cuda-X.Y mean its view of
// the chosen toolkit. It lives in other people's programs, so it needs libc alone and
// allocates nothing.
//
// Only reading is mapped. What is written to such a path goes where it would without cudaenv, and
// what would be written into the toolkit, by way of a mapped folder, is refused.

// With these, libc's headers would define some of the functions below, or give them other names.
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdarg>
#include <string_view>

#include "cudaenv/model/standard_path.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): these are libc's names.
namespace {

using Buffer = std::array<char, PATH_MAX>;

std::string_view variable(std::string_view name_and_equals) {
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    if (std::string_view text(*entry); text.starts_with(name_and_equals)) {
      text.remove_prefix(name_and_equals.size());
      return text;
    }
  }
  return {};
}

/// Null if it does not fit.
const char* joined(Buffer& buffer, std::initializer_list<std::string_view> parts) {
  char* end = buffer.data();
  for (const std::string_view part : parts) {
    if (part.size() >= static_cast<std::size_t>(buffer.data() + buffer.size() - end)) {
      return nullptr;
    }
    end = std::ranges::copy(part, end).out;
  }
  *end = '\0';
  return buffer.data();
}

/// Empty where nothing is to be mapped. cudaenv itself has to see the system as it is.
std::string_view view() {
  return std::string_view(program_invocation_short_name) == "cudaenv"
             ? ""
             : variable("CUDAENV_MAP_VIEW=");
}

/// Adds the event that front/journal.hpp calls `mapped`, once for each process.
void tell_run(std::string_view path) {
  static std::atomic_flag has_told;
  Buffer text;
  const char* journal = joined(text, {variable("CUDAENV_JOURNAL=")});
  if (journal == nullptr || *journal == '\0' || has_told.test_and_set()) {
    return;
  }
  const int earlier = errno;
  const long file =
      syscall(SYS_openat, AT_FDCWD, journal, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file >= 0) {
    syscall(SYS_write, file, joined(text, {"p", path}), path.size() + 2);
    syscall(SYS_close, file);
  }
  errno = earlier;
}

const char* mapped(const char* path, Buffer& buffer) {
  if (path == nullptr || *path != '/') {
    return path;
  }
  const std::size_t length = cudaenv::length_of_standard_path(path);
  const char* result =
      length == 0 || view().empty() ? nullptr : joined(buffer, {view(), path + length});
  if (result == nullptr) {
    return path;
  }
  // A search of PATH that finds nothing there is no use of the toolkit.
  if (syscall(SYS_faccessat, AT_FDCWD, result, 0) == 0) {
    tell_run({path, length});
  }
  return result;
}

bool lies_in(std::string_view path, std::string_view folder) {
  return !folder.empty() && path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/');
}

/// Sets errno if so.
bool is_in_toolkit(int folder, const char* path) {
  if (path == nullptr || view().empty()) {
    return false;
  }
  const int earlier = errno;
  Buffer place;
  long length = 0;
  if (*path != '/' && folder == AT_FDCWD) {
    length = syscall(SYS_getcwd, place.data(), place.size()) - 1;
  } else if (*path != '/') {
    std::array<char, 32> link{"/proc/self/fd/"};
    char* end = link.data() + std::string_view(link.data()).size();
    char* const digits = end;
    for (int rest = std::max(folder, 0); end == digits || rest > 0; rest /= 10) {
      *end++ = static_cast<char>('0' + (rest % 10));
    }
    std::reverse(digits, end);
    length = syscall(SYS_readlinkat, AT_FDCWD, link.data(), place.data(), place.size());
  }
  const std::string_view base =
      *path == '/' ? path
                   : std::string_view(place.data(), static_cast<std::size_t>(std::max(length, 0L)));
  // The journal is in the view's own folder.
  const bool is_inside =
      (lies_in(base, view()) && base.find("/.cudaenv/", view().size()) == base.npos) ||
      lies_in(base, variable("CUDAENV_MAP_TOOLKIT="));
  errno = is_inside ? EROFS : earlier;
  return is_inside;
}

bool writes(int flags) { return (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) != 0; }

/// Null where the call is refused. cp and install open their target's folder with O_PATH.
const char* to_open(int folder, const char* path, int flags, Buffer& buffer) {
  if (writes(flags)) {
    return is_in_toolkit(folder, path) ? nullptr : path;
  }
  return (flags & O_PATH) != 0 && (flags & O_DIRECTORY) != 0 ? path : mapped(path, buffer);
}

/// libc searches PATH with calls of its own, which no library can stand in for.
const char* found_on_path(const char* name, Buffer& buffer) {
  std::string_view rest = variable("PATH=");
  if (name == nullptr || std::string_view(name).find('/') != rest.npos ||
      rest.find(cudaenv::k_standard_path) == rest.npos) {
    return mapped(name, buffer);
  }
  while (!rest.empty()) {
    const std::size_t length = std::min(rest.find(':'), rest.size());
    Buffer plain;
    const char* given =
        joined(plain, {length == 0 ? "." : std::string_view(rest.data(), length), "/", name});
    const char* program = mapped(given, buffer);
    if (program != nullptr && syscall(SYS_faccessat, AT_FDCWD, program, X_OK) == 0) {
      return program == given ? name : program;
    }
    rest.remove_prefix(std::min(length + 1, rest.size()));
  }
  return name;
}

/// The function that this one stands in for. Older programs call some that only dlvsym finds.
void* find_next(const char* name) {
  void* address = ::dlsym(RTLD_NEXT, name);
  for (const char* version : {"GLIBC_2.2.5", "GLIBC_2.4", "GLIBC_2.17"}) {
    address = address != nullptr ? address : ::dlvsym(RTLD_NEXT, name, version);
  }
  return address;
}

/// Before glibc 2.34, dlsym allocates. An allocator such as the one in nvcc's cicc reads files as
/// it starts, and would then wait for itself. Until this is set, such calls go straight to the
/// kernel.
std::atomic<bool> is_set_up;

/// A program may try a function that its libc turns out to lack.
template <typename Function>
auto call_next(const char* name, std::atomic<void*>& known, auto... arguments) {
  if (known.load(std::memory_order_relaxed) == nullptr) {
    known.store(find_next(name), std::memory_order_relaxed);
  }
  auto* const next = reinterpret_cast<Function*>(known.load(std::memory_order_relaxed));
  using Result = decltype(next(arguments...));
  if (next != nullptr) {
    return next(arguments...);
  }
  errno = ENOSYS;
  if constexpr (std::is_pointer_v<Result>) {
    return Result();
  } else {
    return Result(-1);
  }
}

}  // namespace

// Each stand-in has a name of its own in C++, so that it need not match libc's declaration, whose
// types differ between releases. Every argument is passed as it has come.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define STAND_IN(Result, name, parameters)                                               \
  extern "C" [[gnu::visibility("default")]] Result map_##name parameters __asm__(#name); \
  static std::atomic<void*> next_##name;                                                 \
  Result map_##name parameters
#define NEXT(name, ...) call_next<decltype(map_##name)>(#name, next_##name, __VA_ARGS__)

#define NEXT_OR_KERNEL(system_call, ...) \
  (is_set_up ? NEXT(__VA_ARGS__) : static_cast<int>(system_call))

#define READS(Result, name, parameters, ...) \
  STAND_IN(Result, name, parameters) {       \
    Buffer buffer;                           \
    path = mapped(path, buffer);             \
    return NEXT(name, __VA_ARGS__);          \
  }
#define SEARCHES(name, parameters, ...) \
  STAND_IN(int, name, parameters) {     \
    Buffer buffer;                      \
    path = found_on_path(path, buffer); \
    return NEXT(name, __VA_ARGS__);     \
  }
#define WRITES(name, parameters, is_refused, ...) \
  STAND_IN(int, name, parameters) { return is_refused ? -1 : NEXT(name, __VA_ARGS__); }
#define OPENS(name, parameters, folder, ...)                                           \
  STAND_IN(int, name, parameters) {                                                    \
    va_list rest;                                                                      \
    va_start(rest, flags);                                                             \
    const unsigned mode = writes(flags) ? va_arg(rest, unsigned) : 0;                  \
    va_end(rest);                                                                      \
    Buffer buffer;                                                                     \
    const char* const place = to_open(folder, path, flags, buffer);                    \
    return place == nullptr && path != nullptr                                         \
               ? -1                                                                    \
               : NEXT_OR_KERNEL(syscall(SYS_openat, folder, place, flags, mode), name, \
                                __VA_ARGS__, mode);                                    \
  }
#define OPENS_STREAM(name, parameters, ...)                                                      \
  STAND_IN(void*, name, parameters) {                                                            \
    Buffer buffer;                                                                               \
    const bool only_reads =                                                                      \
        *mode == 'r' && std::string_view(mode).find('+') == std::string_view::npos;              \
    const char* const place = to_open(AT_FDCWD, path, only_reads ? O_RDONLY : O_WRONLY, buffer); \
    return place == nullptr && path != nullptr ? nullptr : NEXT(name, __VA_ARGS__);              \
  }
// NOLINTEND(bugprone-macro-parentheses)

using Text = const char*;

OPENS(open, (Text path, int flags, ...), AT_FDCWD, place, flags)
OPENS(open64, (Text path, int flags, ...), AT_FDCWD, place, flags)
OPENS(__open_2, (Text path, int flags, ...), AT_FDCWD, place, flags)
OPENS(__open64_2, (Text path, int flags, ...), AT_FDCWD, place, flags)
OPENS(openat, (int at, Text path, int flags, ...), at, at, place, flags)
OPENS(openat64, (int at, Text path, int flags, ...), at, at, place, flags)
OPENS(__openat_2, (int at, Text path, int flags, ...), at, at, place, flags)
OPENS(__openat64_2, (int at, Text path, int flags, ...), at, at, place, flags)
OPENS_STREAM(fopen, (Text path, Text mode), place, mode)
OPENS_STREAM(fopen64, (Text path, Text mode), place, mode)

READS(int, stat, (Text path, void* out), path, out)
READS(int, stat64, (Text path, void* out), path, out)
READS(int, lstat, (Text path, void* out), path, out)
READS(int, lstat64, (Text path, void* out), path, out)
READS(int, fstatat, (int at, Text path, void* out, int flags), at, path, out, flags)
READS(int, fstatat64, (int at, Text path, void* out, int flags), at, path, out, flags)
READS(int, statx, (int at, Text path, int flags, unsigned mask, void* out), at, path, flags, mask,
      out)
// Programs that were built for glibc before 2.33 call these.
READS(int, __xstat, (int form, Text path, void* out), form, path, out)
READS(int, __xstat64, (int form, Text path, void* out), form, path, out)
READS(int, __lxstat, (int form, Text path, void* out), form, path, out)
READS(int, __lxstat64, (int form, Text path, void* out), form, path, out)
READS(int, __fxstatat, (int form, int at, Text path, void* out, int flags), form, at, path, out,
      flags)
READS(int, __fxstatat64, (int form, int at, Text path, void* out, int flags), form, at, path, out,
      flags)
STAND_IN(int, access, (Text path, int mode)) {
  Buffer buffer;
  path = mapped(path, buffer);
  return NEXT_OR_KERNEL(syscall(SYS_faccessat, AT_FDCWD, path, mode), access, path, mode);
}

READS(int, eaccess, (Text path, int mode), path, mode)
READS(int, euidaccess, (Text path, int mode), path, mode)
READS(int, faccessat, (int at, Text path, int mode, int flags), at, path, mode, flags)
READS(int, chdir, (Text path), path)
READS(void*, opendir, (Text path), path)
READS(int, scandir, (Text path, void* out, void* takes, void* orders), path, out, takes, orders)
READS(int, scandir64, (Text path, void* out, void* takes, void* orders), path, out, takes, orders)
READS(long, getxattr, (Text path, Text name, void* out, std::size_t size), path, name, out, size)
READS(long, lgetxattr, (Text path, Text name, void* out, std::size_t size), path, name, out, size)

READS(char*, __realpath_chk, (Text path, char* out, std::size_t room), path, out, room)
READS(char*, canonicalize_file_name, (Text path), path)
// dlsym may find the first realpath, which cannot allocate.
STAND_IN(char*, realpath, (Text path, char* out)) {
  Buffer buffer;
  return out == nullptr ? map_canonicalize_file_name(path)
                        : NEXT(realpath, mapped(path, buffer), out);
}
STAND_IN(long, readlink, (Text path, char* out, std::size_t size)) {
  Buffer buffer;
  path = mapped(path, buffer);
  return NEXT_OR_KERNEL(syscall(SYS_readlinkat, AT_FDCWD, path, out, size), readlink, path, out,
                        size);
}

READS(long, __readlink_chk, (Text path, char* out, std::size_t size, std::size_t room), path, out,
      size, room)
READS(long, readlinkat, (int at, Text path, char* out, std::size_t size), at, path, out, size)

READS(int, execve, (Text path, void* words, void* variables), path, words, variables)
READS(int, execv, (Text path, void* words), path, words)
READS(int, posix_spawn,
      (void* child, Text path, void* actions, void* setup, void* words, void* variables), child,
      path, actions, setup, words, variables)
SEARCHES(execvp, (Text path, void* words), path, words)
SEARCHES(execvpe, (Text path, void* words, void* variables), path, words, variables)
SEARCHES(posix_spawnp,
         (void* child, Text path, void* actions, void* setup, void* words, void* variables), child,
         path, actions, setup, words, variables)

WRITES(creat, (Text path, unsigned mode), is_in_toolkit(AT_FDCWD, path), path, mode)
WRITES(creat64, (Text path, unsigned mode), is_in_toolkit(AT_FDCWD, path), path, mode)
WRITES(mkdir, (Text path, unsigned mode), is_in_toolkit(AT_FDCWD, path), path, mode)
WRITES(mkdirat, (int at, Text path, unsigned mode), is_in_toolkit(at, path), at, path, mode)
WRITES(rmdir, (Text path), is_in_toolkit(AT_FDCWD, path), path)
WRITES(remove, (Text path), is_in_toolkit(AT_FDCWD, path), path)
WRITES(unlink, (Text path), is_in_toolkit(AT_FDCWD, path), path)
WRITES(unlinkat, (int at, Text path, int flags), is_in_toolkit(at, path), at, path, flags)
WRITES(chmod, (Text path, unsigned mode), is_in_toolkit(AT_FDCWD, path), path, mode)
WRITES(fchmodat, (int at, Text path, unsigned mode, int flags), is_in_toolkit(at, path), at, path,
       mode, flags)
WRITES(symlink, (Text from, Text path), is_in_toolkit(AT_FDCWD, path), from, path)
WRITES(symlinkat, (Text from, int at, Text path), is_in_toolkit(at, path), from, at, path)
WRITES(link, (Text from, Text path), is_in_toolkit(AT_FDCWD, path), from, path)
WRITES(linkat, (int from_at, Text from, int at, Text path, int flags), is_in_toolkit(at, path),
       from_at, from, at, path, flags)
WRITES(rename, (Text from, Text path),
       (is_in_toolkit(AT_FDCWD, from) || is_in_toolkit(AT_FDCWD, path)), from, path)
WRITES(renameat, (int from_at, Text from, int at, Text path),
       (is_in_toolkit(from_at, from) || is_in_toolkit(at, path)), from_at, from, at, path)
WRITES(renameat2, (int from_at, Text from, int at, Text path, unsigned flags),
       (is_in_toolkit(from_at, from) || is_in_toolkit(at, path)), from_at, from, at, path, flags)

[[gnu::constructor]] static void set_up() {
  const int earlier = errno;
  next_open = find_next("open");
  next_open64 = find_next("open64");
  next_access = find_next("access");
  next_readlink = find_next("readlink");
  is_set_up = true;
  errno = earlier;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
