#include "cudaenv/base/os/holder.hpp"

#include "win32.hpp"

namespace cudaenv {
namespace {

std::string start_of(HANDLE process) {
  FILETIME start{};
  FILETIME other{};
  ::GetProcessTimes(process, &start, &other, &other, &other);
  return fmt::format("{:x}", start.dwLowDateTime);
}

}  // namespace

Holder Holder::this_process() {
  static const Holder k_self = [] {
    std::string host = narrowed(text_from(
        [](wchar_t* name, DWORD size) { return ::GetComputerNameW(name, &size) != 0 ? size : 0; }));
    std::erase_if(host, [](char letter) { return letter == '+' || letter == ' '; });
    return Holder{std::to_string(::GetCurrentProcessId()), start_of(::GetCurrentProcess()),
                  fingerprint(host), host};
  }();
  return k_self;
}

std::string Holder::this_table() { return this_process().table; }

std::string Holder::this_container() { return this_table(); }

bool Holder::has_ended() const {
  if (!can_be_seen()) {
    return false;
  }
  const auto number = static_cast<DWORD>(parse_number(process).value_or(0));
  const Owned opened(::OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | SYNCHRONIZE, FALSE, number));
  if (!opened) {
    return ::GetLastError() == ERROR_INVALID_PARAMETER;
  }
  return ::WaitForSingleObject(opened.get(), 0) == WAIT_OBJECT_0 ||
         start_of(opened.get()) != started;
}

// Windows tells no other process's variables, so there every recent use counts as a job.
Holder Holder::calling_shell() { return this_process(); }

bool Holder::is_from_an_earlier_boot(std::chrono::seconds silence) const {
  return host == this_process().host && silence > std::chrono::milliseconds(::GetTickCount64());
}

std::optional<std::vector<RunningProcess>> other_processes() { return std::nullopt; }

}  // namespace cudaenv
