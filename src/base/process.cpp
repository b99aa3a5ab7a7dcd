#include "cudaenv/base/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/interrupt.hpp"

namespace cudaenv {
namespace {

/// Strings in the null-terminated form that exec takes.
class CStrings {
 public:
  explicit CStrings(Strings strings) : m_strings(std::move(strings)) {
    for (std::string& string : m_strings) {
      m_pointers.push_back(string.data());
    }
    m_pointers.push_back(nullptr);
  }

  char* const* get() const { return m_pointers.data(); }

 private:
  Strings m_strings;
  std::vector<char*> m_pointers;
};

CStrings assignments(const Variables& variables) {
  Strings entries;
  for (const auto& [name, value] : variables) {
    entries.emplace_back(name).append("=").append(value);
  }
  return CStrings(std::move(entries));
}

struct Pipe {
  File reader;
  File writer;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw errno_error("create", "a pipe");
  }
  return {File(ends[0], "a pipe"), File(ends[1], "a pipe")};
}

/// A running child, killed if the scope is left before it has ended.
class Child {
 public:
  Child(const Command& command, const File& output, const File& errors) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
    const int failure =
        posix_spawn(&m_pid, command.arguments.front().c_str(), &actions, nullptr,
                    CStrings(command.arguments).get(), assignments(command.variables).get());
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
      errno = failure;
      throw errno_error("run", command.arguments.front());
    }
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // Not waited for: a process stuck in a driver call does not die, even of SIGKILL.
  ~Child() {
    if (m_pid > 0) {
      ::kill(m_pid, SIGKILL);
    }
  }

  int wait() {
    int status = 0;
    while (::waitpid(m_pid, &status, 0) < 0 && errno == EINTR) {
    }
    m_pid = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

 private:
  pid_t m_pid = 0;
};

void collect(pollfd& watch, File& pipe, std::string& text) {
  if (watch.revents == 0) {
    return;
  }
  std::array<char, 16384> block{};
  const std::size_t count = pipe.read(block);
  text.append(block.data(), count);
  if (count == 0) {
    watch.fd = -1;
  }
}

Strings path_entries(const Variables& variables) {
  return split(variables.contains("PATH") ? variables.at("PATH") : "/usr/bin:/bin", ':');
}

}  // namespace

Outcome run_process(const Command& command) {
  Pipe output = make_pipe();
  Pipe errors = make_pipe();
  Child child(command, output.writer, errors.writer);
  output.writer.close();
  errors.writer.close();
  const auto start = std::chrono::steady_clock::now();
  std::array<pollfd, 2> watches{
      {{output.reader.descriptor(), POLLIN, 0}, {errors.reader.descriptor(), POLLIN, 0}}};
  Outcome outcome;
  while (watches[0].fd >= 0 || watches[1].fd >= 0) {
    if (::poll(watches.data(), watches.size(), 200) > 0) {
      collect(watches[0], output.reader, outcome.output);
      collect(watches[1], errors.reader, outcome.errors);
    } else if (command.while_running) {
      command.while_running();
    }
    throw_if_interrupted();
    if (command.time_limit && std::chrono::steady_clock::now() - start > *command.time_limit) {
      outcome.timed_out = true;
      outcome.status = 128 + SIGKILL;
      return outcome;
    }
  }
  outcome.status = child.wait();
  return outcome;
}

int run_process_into(const Command& command, const File& output) {
  return Child(command, output, output).wait();
}

void replace_process(const Strings& arguments, const Variables& variables) {
  const CStrings argv(arguments);
  const CStrings envp = assignments(variables);
  ::execve(arguments.front().c_str(), argv.get(), envp.get());
  if (errno == ENOEXEC) {
    // A script with no #! line, which a shell would run too.
    Strings script{"/bin/sh"};
    script.insert(script.end(), arguments.begin(), arguments.end());
    ::execve(script.front().c_str(), CStrings(script).get(), envp.get());
  }
  const Failure failure = errno == ENOENT ? Failure::no_program : Failure::general;
  throw errno_error("run", arguments.front()).as(failure);
}

std::vector<Path> programs_on_path(const std::string& name, const Variables& variables) {
  std::vector<Path> programs;
  for (const std::string& directory : path_entries(variables)) {
    if (Path program = Path(directory.empty() ? "." : directory) / name; is_program(program)) {
      programs.push_back(std::move(program));
    }
  }
  return programs;
}

std::optional<Path> find_program(const std::string& name, const Variables& variables) {
  if (contains(name, '/')) {
    return is_file(name) ? std::optional<Path>(name) : std::nullopt;
  }
  const std::vector<Path> programs = programs_on_path(name, variables);
  return programs.empty() ? std::nullopt : std::optional(programs.front());
}

Path this_executable() { return follow_links("/proc/self/exe"); }

Path working_directory() {
  std::error_code deleted;
  return fs::current_path(deleted);
}

}  // namespace cudaenv
