#include "cudaenv/base/os/held_process.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "cudaenv/base/os/terminal.hpp"
#include "spawn.hpp"

namespace cudaenv {
namespace {

/// A compiler colours its messages only for a terminal.
Pipe make_pipe_like_own_errors() {
  termios modes{};
  const int reader =
      ::tcgetattr(STDERR_FILENO, &modes) == 0 ? ::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
  std::array<char, 64> name{};
  const int writer =
      reader >= 0 && ::unlockpt(reader) == 0 && ::ptsname_r(reader, name.data(), name.size()) == 0
          ? ::open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC)
          : -1;
  if (writer < 0) {
    const File unused(reader, "a terminal");
    return make_pipe();
  }
  modes.c_oflag &= ~static_cast<tcflag_t>(OPOST);
  ::tcsetattr(writer, TCSANOW, &modes);
  winsize size{};
  ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  ::ioctl(writer, TIOCSWINSZ, &size);
  return {File(reader, "a terminal"), File(writer, "a terminal")};
}

}  // namespace

Outcome run_in_place(const Command& command, Held held) {
  const auto none = [] { return Pipe{File(-1, ""), File(-1, "")}; };
  Pipe output = held == Held::both ? make_pipe() : none();
  Pipe errors = held != Held::nothing ? make_pipe_like_own_errors() : none();
  const auto if_open = [](File& file) { return file.handle() >= 0 ? &file : nullptr; };
  // While it is ignored, a child's status is thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = spawn(command, {.output = if_open(output.writer),
                                      .errors = if_open(errors.writer),
                                      .on_parents_death = SIGTERM});
  for (File* writer : {if_open(output.writer), if_open(errors.writer)}) {
    if (writer != nullptr) {
      writer->close();
    }
  }
  Outcome outcome;
  int status = 0;
  bool has_ended = false;
  // A server that the child has started, as sccache does, may keep the streams open.
  read_streams(if_open(output.reader), if_open(errors.reader), outcome, [&](bool is_idle) {
    const bool had_ended = has_ended;
    has_ended = has_ended || (is_idle && ::waitpid(child, &status, WNOHANG) == child);
    return !(had_ended && is_idle);
  });
  if (!has_ended) {
    TEMP_FAILURE_RETRY(::waitpid(child, &status, 0));
  }
  if (WIFSIGNALED(status)) {
    write_to(Stream::errors, outcome.errors);
    die_of(WTERMSIG(status));
  }
  outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return outcome;
}

}  // namespace cudaenv
