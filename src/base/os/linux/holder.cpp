#include "cudaenv/base/os/holder.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "cudaenv/base/files.hpp"

namespace cudaenv {
namespace {

/// The fields of /proc/N/stat from the third, the state, on. The second may hold blanks.
Strings status_of(const std::string& process) {
  // The main thread's copy, because qemu makes up another start time in a process's own.
  const std::string line = read_or_empty(Path("/proc") / process / "task" / process / "stat");
  return split_words(std::string_view(line).substr(line.rfind(')') + 1));
}

constexpr std::size_t k_start_field = 19;

}  // namespace

Holder Holder::this_process() {
  static const Holder k_self = [] {
    std::array<char, 65> name{};
    ::gethostname(name.data(), name.size() - 1);
    std::string host = name.data();
    std::erase_if(host, [](char letter) { return contains(std::string_view("/+ "), letter); });
    const std::string process = std::to_string(::getpid());
    const Strings status = status_of(process);
    return Holder{process, status.size() > k_start_field ? status[k_start_field] : "0",
                  fingerprint(host + read_or_empty("/proc/sys/kernel/random/boot_id") +
                              follow_links("/proc/self/ns/pid").string()),
                  host};
  }();
  return k_self;
}

bool Holder::has_ended() const {
  if (!can_be_seen()) {
    return false;
  }
  if (::kill(static_cast<pid_t>(parse_number(process).value_or(0)), 0) != 0 && errno == ESRCH) {
    return true;
  }
  const Strings status = status_of(process);
  return status.size() > k_start_field && (status[0] == "Z" || status[k_start_field] != started);
}

}  // namespace cudaenv
