#include "cudaenv/base/os/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "cudaenv/base/lookups.hpp"

namespace cudaenv {
namespace {

std::FILE* file_of(Stream stream) { return stream == Stream::output ? stdout : stderr; }

}  // namespace

void write_to(Stream stream, const std::string& text) {
  LookupLog::note_unrepeatable();
  const bool written = std::fwrite(text.data(), 1, text.size(), file_of(stream)) == text.size();
  if ((std::fflush(file_of(stream)) != 0 || !written) && stream == Stream::output) {
    if (errno == EPIPE) {
      std::signal(SIGPIPE, SIG_DFL);
      std::raise(SIGPIPE);
    }
    throw system_error("write", "standard output");
  }
}

bool is_terminal(Stream stream) { return ::isatty(::fileno(file_of(stream))) == 1; }

std::size_t terminal_width(Stream stream) {
  winsize size{};
  return ::ioctl(::fileno(file_of(stream)), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col
                                                                                       : 80;
}

}  // namespace cudaenv
