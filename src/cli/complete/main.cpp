#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include "cudaenv/cli/program.hpp"

int main(int argc, char** argv) {
  using namespace cudaenv::cli;
  // Otherwise each thread's heap would keep the decoders' large buffers once they are freed.
  ::mallopt(M_MMAP_THRESHOLD, 1 << 20);  // NOLINT(concurrency-mt-unsafe): there is one thread yet.
  // With one of these closed, a file being unpacked would take its number and get the messages.
  for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
    if (::fcntl(descriptor, F_GETFD) < 0) {
      ::open("/dev/null", O_RDONLY);
    }
  }
  const auto add_commands = [](CommandLine& line) {
    add_install_commands(line);
    add_switch_commands(line);
    add_check_commands(line);
    add_diagnose_commands(line);
    add_team_commands(line);
    add_shell_commands(line);
    add_self_commands(line);
  };
  return run({add_commands, true}, argc, argv);
}
