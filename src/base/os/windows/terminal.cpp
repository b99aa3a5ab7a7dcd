#include "cudaenv/base/os/terminal.hpp"

#include "win32.hpp"

namespace cudaenv {
namespace {

HANDLE handle_of(Stream stream) {
  return ::GetStdHandle(stream == Stream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

}  // namespace

void write_to(Stream stream, const std::string& text) {
  DWORD count = 0;
  // A console would take bytes in its own code page.
  if (DWORD mode = 0; ::GetConsoleMode(handle_of(stream), &mode) != 0) {
    const std::wstring wide = widened(text);
    ::WriteConsoleW(handle_of(stream), wide.data(), static_cast<DWORD>(wide.size()), &count,
                    nullptr);
  } else if (::WriteFile(handle_of(stream), text.data(), static_cast<DWORD>(text.size()), &count,
                         nullptr) == 0 &&
             stream == Stream::output) {
    if (::GetLastError() == ERROR_NO_DATA || ::GetLastError() == ERROR_BROKEN_PIPE) {
      ::ExitProcess(1);
    }
    throw system_error("write", "standard output");
  }
}

// Only a console that can be made to obey escape codes counts.
bool is_terminal(Stream stream) {
  DWORD mode = 0;
  return ::GetConsoleMode(handle_of(stream), &mode) != 0 &&
         ::SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::size_t terminal_width(Stream stream) {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  return ::GetConsoleScreenBufferInfo(handle_of(stream), &screen) != 0
             ? static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left + 1)
             : 80;
}

}  // namespace cudaenv
