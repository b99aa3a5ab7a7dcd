#include "cudaenv/base/os/process.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/base/lookups.hpp"
#include "spawn.hpp"

namespace cudaenv {
namespace {

/// A program that takes this one's place ignores them again.
std::vector<int>& ignored_at_the_start() {
  static std::vector<int> numbers;
  return numbers;
}

/// The null-terminated form that exec takes. It points into `strings`.
std::vector<char*> c_strings(Strings&& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& each) { return each.data(); });
  return pointers;
}

Strings assignments(const Variables& variables) {
  Strings lines;
  lines.reserve(variables.size());
  for (const auto& [name, value] : variables) {
    std::string& line = lines.emplace_back();
    line.reserve(name.size() + 1 + value.size());
    line.append(name).append("=").append(value);
  }
  return lines;
}

/// `start` is like `execve`, but returns its error number, or 0.
void start_program(const Command& command, auto start) {
  const Strings& arguments = command.arguments;
  for (const int number : ignored_at_the_start()) {
    std::signal(number, SIG_IGN);
  }
  const auto failure_of = [&](Strings words, const std::string& name) {
    const std::string program = words.front();
    words.front() = name.empty() ? program : name;
    return start(program.c_str(), c_strings(std::move(words)).data(),
                 c_strings(assignments(command.variables)).data());
  };
  int cause = failure_of(arguments, command.name);
  if (cause == ENOEXEC) {
    // A script with no #! line, which the user's bash would run itself.
    Strings script{is_program("/bin/bash") ? "/bin/bash" : "/bin/sh"};
    append(script, arguments);
    cause = failure_of(script, "");
  }
  if (cause != 0) {
    throw system_error("run", arguments.front(), {cause, std::generic_category()})
        .as(cause == ENOENT ? k_no_program : k_system);
  }
}

/// A running child, killed if the scope is left before it has ended.
class Child {
 public:
  Child(const Command& command, const File& output, const File& errors) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output.handle(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors.handle(), STDERR_FILENO);
    const int failure = posix_spawn(&m_pid, command.arguments.front().c_str(), &actions, nullptr,
                                    c_strings(Strings(command.arguments)).data(),
                                    c_strings(assignments(command.variables)).data());
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
      throw system_error("run", command.arguments.front(), {failure, std::generic_category()});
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
    TEMP_FAILURE_RETRY(::waitpid(m_pid, &status, 0));
    m_pid = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

 private:
  pid_t m_pid = 0;
};

void collect(pollfd& watch, std::string& text) {
  if (watch.revents == 0) {
    return;
  }
  std::array<char, 16384> block;
  // A terminal whose other side is closed fails, where a pipe ends.
  const ssize_t count = TEMP_FAILURE_RETRY(::read(watch.fd, block.data(), block.size()));
  if (count > 0) {
    text.append(block.data(), static_cast<std::size_t>(count));
  } else {
    watch.fd = -1;
  }
}

}  // namespace

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw system_error("create", "a pipe");
  }
  return {File(ends[0], "a pipe"), File(ends[1], "a pipe")};
}

void read_streams(File* output, File* errors, Outcome& outcome,
                  const std::function<bool(bool)>& goes_on) {
  const auto watch = [](File* file) {
    return pollfd{file != nullptr ? file->handle() : -1, POLLIN, 0};
  };
  std::array watches{watch(output), watch(errors)};
  while (watches[0].fd >= 0 || watches[1].fd >= 0) {
    const bool is_idle = ::poll(watches.data(), watches.size(), 200) <= 0;
    if (!is_idle) {
      collect(watches[0], outcome.output);
      collect(watches[1], outcome.errors);
    }
    if (!goes_on(is_idle)) {
      return;
    }
  }
}

Outcome run_process(const Command& command) {
  LookupLog::note_unrepeatable();
  Pipe output = make_pipe();
  Pipe errors = make_pipe();
  Child child(command, output.writer, errors.writer);
  output.writer.close();
  errors.writer.close();
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome;
  read_streams(&output.reader, &errors.reader, outcome, [&](bool is_idle) {
    if (is_idle && command.while_running) {
      command.while_running();
    }
    throw_if_interrupted();
    outcome.timed_out =
        command.time_limit && std::chrono::steady_clock::now() - start > *command.time_limit;
    return !outcome.timed_out;
  });
  outcome.status = outcome.timed_out ? 128 + SIGKILL : child.wait();
  return outcome;
}

void replace_process(const Command& command) {
  start_program(command, [](const char* program, char** words, char** settings) {
    ::execve(program, words, settings);
    return errno;
  });
  std::abort();
}

// As posix_spawn does it, which copies no memory but has no way to ask for PR_SET_PDEATHSIG.
pid_t spawn(const Command& command, const ChildSetup& setup) {
  pid_t child = 0;
  start_program(command, [&](const char* program, char** words, char** settings) {
    int failure = 0;
    auto become = [&] {
      ::prctl(PR_SET_PDEATHSIG, setup.on_parents_death);
      int stream = STDIN_FILENO;
      for (const File* file : {setup.input, setup.output, setup.errors}) {
        if (file != nullptr) {
          ::dup2(file->handle(), stream);
        }
        ++stream;
      }
      ::pthread_sigmask(SIG_SETMASK, setup.blocked, nullptr);
      ::execve(program, words, settings);
      return failure = errno;
    };
    alignas(16) static std::array<char, 65536> stack;
    child = ::clone([](void* work) { return (*static_cast<decltype(become)*>(work))(); },
                    stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &become);
    if (child > 0 && failure != 0) {
      ::waitpid(child, nullptr, 0);
    }
    return child < 0 ? errno : failure;
  });
  return child;
}

Strings process_arguments(int count, char** words) { return {words, words + count}; }

Path this_executable() { return link_target("/proc/self/exe"); }

Path started_file() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes the address as a number.
  return reinterpret_cast<const char*>(::getauxval(AT_EXECFN));
}

Path working_directory() {
  std::error_code deleted;
  Path folder = fs::current_path(deleted);
  return deleted ? Path(k_deleted_folder) : std::move(folder);
}

Variables process_variables() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text(*entry);
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return variables;
}

void prepare_for_heavy_work() {
  // Otherwise each thread's heap would keep the decoders' large buffers once they are freed.
  ::mallopt(M_MMAP_THRESHOLD, 1 << 20);  // NOLINT(concurrency-mt-unsafe): there is one thread yet.
  // With one of these closed, a file being unpacked would take its number and get the messages.
  for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
    if (::fcntl(descriptor, F_GETFD) < 0) {
      ::open("/dev/null", O_RDONLY);
    }
  }
}

void catch_interrupts(void (*note)(int)) {
  for (const int number : {SIGINT, SIGTERM, SIGPIPE}) {
    if (struct sigaction earlier{};
        sigaction(number, nullptr, &earlier) == 0 && earlier.sa_handler == SIG_IGN) {
      ignored_at_the_start().push_back(number);
    }
  }
  struct sigaction action{};
  action.sa_handler = note;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // `| head` must not end an install. Unlike SIG_IGN, a handler is not passed on to children.
  action.sa_handler = [](int /*signal*/) {};
  action.sa_flags = SA_RESTART;
  sigaction(SIGPIPE, &action, nullptr);
}

}  // namespace cudaenv
