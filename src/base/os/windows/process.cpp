#include "cudaenv/base/os/process.hpp"

#include <cstdlib>

#include "command_line.hpp"
#include "cudaenv/base/interrupt.hpp"
#include "win32.hpp"

namespace cudaenv {
namespace {

/// Input, output and errors.
using Streams = std::array<HANDLE, 3>;

std::wstring environment_block(const Variables& variables) {
  std::wstring block;
  for (const auto& [name, value] : variables) {
    block += widened(name + "=" + value) + L'\0';
  }
  return block + L'\0';
}

/// A running child, killed if this process ends or leaves the scope before it.
class Child {
 public:
  Child(const Strings& arguments, const Variables& variables, const Streams& streams)
      : m_job(::CreateJobObjectW(nullptr, nullptr)) {
    // Its own children stay, such as a compiler's server.
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    ::SetInformationJobObject(m_job.get(), JobObjectExtendedLimitInformation, &limits,
                              sizeof limits);
    for (HANDLE stream : streams) {
      ::SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    STARTUPINFOW start{};
    start.cb = sizeof start;
    start.dwFlags = STARTF_USESTDHANDLES;
    std::tie(start.hStdInput, start.hStdOutput, start.hStdError) = std::tuple_cat(streams);
    std::wstring line = command_line_for(arguments);
    std::wstring block = environment_block(variables);
    PROCESS_INFORMATION child{};
    if (::CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                         CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT, block.data(), nullptr,
                         &start, &child) == 0) {
      const std::error_code cause = last_error();
      throw system_error("run", arguments.front(), cause)
          .as(cause == std::errc::no_such_file_or_directory ? k_no_program : k_system);
    }
    m_process.reset(child.hProcess);
    ::AssignProcessToJobObject(m_job.get(), child.hProcess);
    ::ResumeThread(Owned(child.hThread).get());
  }

  /// Nothing while it is still running.
  std::optional<int> wait(DWORD milliseconds) const {
    DWORD status = 0;
    return ::WaitForSingleObject(m_process.get(), milliseconds) == WAIT_OBJECT_0 &&
                   ::GetExitCodeProcess(m_process.get(), &status) != 0
               ? std::optional(static_cast<int>(status))
               : std::nullopt;
  }

 private:
  Owned m_job;
  Owned m_process;
};

/// Unlike a pipe it never fills up, so nobody has to read while the child runs.
Owned nameless_file() {
  std::array<wchar_t, MAX_PATH> name{};
  Owned file;
  if (::GetTempFileNameW(fs::temp_directory_path().c_str(), L"cuv", 0, name.data()) != 0) {
    file = open_path(narrowed(name.data()), GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING,
                     FILE_FLAG_DELETE_ON_CLOSE);
  }
  return file ? std::move(file) : throw system_error("create", "a temporary file");
}

std::string content_of(Owned file) {
  ::SetFilePointer(file.get(), 0, nullptr, FILE_BEGIN);
  return replace_all(File(file.release(), "a temporary file").read_up_to(SIZE_MAX), "\r\n", "\n");
}

Owned no_input() { return open_path("NUL", GENERIC_READ, OPEN_EXISTING, 0); }

// The console tells the child too. When it closes, returning would end this process first.
BOOL WINAPI leave_to_the_child(DWORD event) {
  ::Sleep(event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT ? 0 : INFINITE);
  return TRUE;
}

std::atomic<void (*)(int)> interrupt_note{nullptr};

BOOL WINAPI note_first_interrupt(DWORD event) {
  const auto note = interrupt_note.exchange(nullptr);
  if (note != nullptr) {
    note(static_cast<int>(event));
  }
  return note != nullptr ? TRUE : FALSE;
}

}  // namespace

Outcome run_process(const Command& command) {
  Owned output = nameless_file();
  Owned errors = nameless_file();
  Outcome outcome;
  {
    const Child child(command.arguments, command.variables,
                      {no_input().get(), output.get(), errors.get()});
    const auto start = std::chrono::steady_clock::now();
    std::optional<int> status;
    while (!outcome.timed_out && !(status = child.wait(200))) {
      if (command.while_running) {
        command.while_running();
      }
      throw_if_interrupted();
      outcome.timed_out =
          command.time_limit && std::chrono::steady_clock::now() - start > *command.time_limit;
    }
    outcome.status = status.value_or(1);
  }
  outcome.output = content_of(std::move(output));
  outcome.errors = content_of(std::move(errors));
  return outcome;
}

int run_process_into(const Command& command, const File& output) {
  return Child(command.arguments, command.variables,
               {no_input().get(), output.handle(), output.handle()})
      .wait(INFINITE)
      .value();
}

int run_in_foreground(const Strings& arguments, const Variables& variables) {
  ::SetConsoleCtrlHandler(leave_to_the_child, TRUE);
  return Child(arguments, variables,
               {::GetStdHandle(STD_INPUT_HANDLE), ::GetStdHandle(STD_OUTPUT_HANDLE),
                ::GetStdHandle(STD_ERROR_HANDLE)})
      .wait(INFINITE)
      .value();
}

// Windows cannot put one program in another's place.
void replace_process(const Command& command) {
  std::_Exit(run_in_foreground(command.arguments, command.variables));
}

void catch_interrupts(void (*note)(int)) {
  interrupt_note = note;
  ::SetConsoleCtrlHandler(note_first_interrupt, TRUE);
}

}  // namespace cudaenv
