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

constexpr std::size_t k_parent_field = 1;
constexpr std::size_t k_flags_field = 6;
constexpr std::size_t k_start_field = 19;

std::string field_of(const std::string& process, std::size_t field) {
  const Strings status = status_of(process);
  return status.size() > field ? status[field] : "0";
}

std::string host_name() {
  std::array<char, 65> name{};
  ::gethostname(name.data(), name.size() - 1);
  std::string host = name.data();
  std::erase_if(host, [](char letter) { return contains(std::string_view("/+ "), letter); });
  return host;
}

std::string this_boot() { return host_name() + read_or_empty("/proc/sys/kernel/random/boot_id"); }

Holder holder_of(const std::string& process) {
  return {process, field_of(process, k_start_field), Holder::this_table(), host_name()};
}

}  // namespace

std::string Holder::this_table() {
  static const std::string k_table = fingerprint(
      this_boot() + name_in("/proc/self/ns", link_target("/proc/self/ns/pid").native()));
  return k_table;
}

// A container with its own processes mounts its own /proc.
std::string Holder::this_container() {
  return this_boot() + std::to_string(identify_folder("/proc").value_or(FolderIdentity()).disk);
}

Holder Holder::this_process() {
  static const Holder k_self = holder_of(std::to_string(::getpid()));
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

Holder Holder::calling_shell() {
  constexpr std::uint64_t k_forked_without_exec = 0x40;
  std::string process = std::to_string(::getppid());
  while ((parse_number(field_of(process, k_flags_field)).value_or(0) & k_forked_without_exec) !=
         0) {
    process = field_of(process, k_parent_field);
  }
  return holder_of(process);
}

bool Holder::is_from_an_earlier_boot(std::chrono::seconds silence) const {
  const std::string uptime = read_or_empty("/proc/uptime");
  const auto seconds = parse_number(uptime.substr(0, uptime.find('.')));
  return host == this_process().host && seconds && std::cmp_greater(silence.count(), *seconds + 1);
}

std::optional<std::vector<RunningProcess>> other_processes() {
  if (status_of(Holder::this_process().process).empty()) {
    return std::nullopt;
  }
  Strings numbers =
      filtered(list_directory("/proc"), [](auto& name) { return is_digit(name.front()); });
  for (std::string own = Holder::this_process().process; std::erase(numbers, own) > 0;) {
    own = field_of(own, k_parent_field);
  }
  std::vector<RunningProcess> processes;
  for (const std::string& number : numbers) {
    const Path folder = Path("/proc") / number;
    if (const std::string maps = read_or_empty(folder / "maps"); !maps.empty()) {
      RunningProcess& process = processes.emplace_back(RunningProcess{
          holder_of(number),
          std::string(trim(read_or_empty(folder / "comm"))),
          {},
          maps + link_target(folder / "cwd").string() + "\n" + read_or_empty(folder / "cmdline")});
      for (const std::string& entry : split(read_or_empty(folder / "environ"), '\0')) {
        process.variables.emplace(entry.substr(0, entry.find('=')),
                                  entry.substr(entry.find('=') + 1));
      }
    }
  }
  return processes;
}

}  // namespace cudaenv
