#include "cudaenv/machine/job_limits.hpp"

#include "cudaenv/store/this_machine.hpp"

namespace cudaenv {
namespace {

std::optional<std::uint64_t> number_in(const Path& file, std::size_t index = 0) {
  const Strings words = split_words(read_or_empty(file));
  return index < words.size() ? parse_number(words[index]) : std::nullopt;
}

/// This process's groups and all above them, since each has limits of its own.
std::vector<Path> control_groups(const Path& system) {
  std::vector<Path> groups;
  for (const std::string& line : split(read_or_empty(system / "proc/self/cgroup"), '\n')) {
    if (const Strings fields = split(line, ':'); fields.size() >= 3) {
      Path folder = system / "sys/fs/cgroup" / fields[1];
      groups.push_back(folder);
      for (const std::string_view name : split_at_any(fields[2], "/")) {
        groups.push_back(folder = folder / name);
      }
    }
  }
  return groups;
}

}  // namespace

std::uint64_t jobs_that_fit(std::uint64_t gigabytes, const Variables& variables) {
  const Path system = system_root(variables);
  std::uint64_t cores = available_cores();
  std::uint64_t memory = UINT64_MAX;
  const Strings words = split_words(read_or_empty(system / "proc/meminfo"));
  if (const auto key = std::ranges::find(words, "MemAvailable:"); words.end() - key > 1) {
    memory = parse_number(key[1]).value_or(0) << 10U;
  }
  for (const Path& group : control_groups(system)) {
    for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      memory = std::min(memory, number_in(group / name).value_or(UINT64_MAX));
    }
    for (const auto& [quota, period] :
         {std::pair(number_in(group / "cpu.max"), number_in(group / "cpu.max", 1)),
          {number_in(group / "cpu.cfs_quota_us"), number_in(group / "cpu.cfs_period_us")}}) {
      cores = quota && period > 0 ? std::min(cores, (*quota + *period - 1) / *period) : cores;
    }
  }
  return std::max<std::uint64_t>(1, std::min(cores, memory / (gigabytes << 30U)));
}

}  // namespace cudaenv
