#include "cudaenv/base/os/host.hpp"

#include <sched.h>
#include <sys/auxv.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "cudaenv/base/lookups.hpp"

namespace cudaenv {

std::string processor_name() {
  utsname system{};
  ::uname(&system);
  LookupLog::note(Lookup::processor, {}, system.machine);
  return system.machine;
}

unsigned available_cores() {
  cpu_set_t allowed;
  return ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
             ? static_cast<unsigned>(CPU_COUNT(&allowed))
             : std::max(std::thread::hardware_concurrency(), 1U);
}

// Read directly because a static program cannot load the name-service modules.
std::optional<Path> recorded_home() {
  for (const std::string& line : split(read_file("/etc/passwd").value_or(""), '\n')) {
    const Strings fields = split(line, ':');
    if (fields.size() > 5 && fields[2] == std::to_string(::getuid())) {
      return fields[5];
    }
  }
  return std::nullopt;
}

std::string glibc_version() {
  std::array<char, 32> text{};
  const bool is_static = ::getauxval(AT_BASE) == 0;
  return !is_static && ::confstr(_CS_GNU_LIBC_VERSION, text.data(), text.size()) > 0
             ? replace_all(text.data(), "glibc ", "")
             : "";
}

}  // namespace cudaenv
