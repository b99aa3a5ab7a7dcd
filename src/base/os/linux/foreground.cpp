#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <memory>

#include "spawn.hpp"

namespace cudaenv {
namespace {

/// Those that end a process, and come from outside it.
constexpr std::array k_passed_on{SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,   SIGUSR1,
                                 SIGUSR2, SIGALRM, SIGXCPU, SIGVTALRM, SIGPWR};

sigset_t signals_to_wait_for() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  for (const int each : k_passed_on) {
    sigaddset(&signals, each);
  }
  return signals;
}

/// A child that only waits to be killed. A signal does not tell whether it was sent to this process
/// alone, or to its group or all of a job's processes; whether this child has had it too does.
class SignalWitness {
 public:
  explicit SignalWitness(const sigset_t& signals) : m_process(::fork()) {
    if (m_process == 0) {
      wait_for_the_end(signals);
    }
  }
  SignalWitness(const SignalWitness&) = delete;
  SignalWitness& operator=(const SignalWitness&) = delete;
  ~SignalWitness() { end(); }

  /// Waits a moment, since Slurm signals one process after the other. It can be asked once.
  bool has_had(int number) {
    constexpr int k_steps = 50;
    siginfo_t ended{};
    for (int step = 0; m_process > 0 && step < k_steps && ended.si_pid == 0; ++step) {
      ::usleep(5000);
      ::waitid(P_PID, static_cast<id_t>(m_process), &ended, WEXITED | WNOHANG | WNOWAIT);
    }
    return end() == number;
  }

 private:
  [[noreturn]] void wait_for_the_end(const sigset_t& signals) const {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::prctl(PR_SET_DUMPABLE, 0);
    // What `pkill cudaenv` hits, it must not, since that misses the command.
    ::prctl(PR_SET_NAME, "signal-witness");
    std::memset(program_invocation_name, ' ', std::strlen(program_invocation_name));
    for (const int each : k_passed_on) {
      std::signal(each, SIG_DFL);
    }
    ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    while (::getppid() == m_parent) {
      ::pause();
    }
    ::_exit(0);
  }

  /// Returns the first signal that was fatal to it.
  int end() {
    int status = 0;
    if (const pid_t process = std::exchange(m_process, -1); process > 0) {
      ::kill(process, SIGKILL);
      ::waitpid(process, &status, 0);
    }
    return WTERMSIG(status);
  }

  pid_t m_parent = ::getpid();
  pid_t m_process;
};

void drop_pending(int number) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  const timespec now{};
  ::sigtimedwait(&only, nullptr, &now);
}

struct Ending {
  int status = 0;       ///< As `waitpid` gives it.
  int last_signal = 0;  ///< That this process has had meanwhile.

  int exit_code() const { return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status); }
};

Ending wait_for(pid_t child, const sigset_t& signals, std::optional<SignalWitness>& witness) {
  // The witness is started behind the command, and not at all for one that ends at once.
  const timespec first_moment{.tv_sec = 0, .tv_nsec = 2'000'000};
  Ending ending;
  for (bool is_first = true; ::waitpid(child, &ending.status, WNOHANG) == 0; is_first = false) {
    if (!is_first && !witness) {
      witness.emplace(signals);
    }
    siginfo_t info{};
    const int number = ::sigtimedwait(&signals, &info, witness ? nullptr : &first_moment);
    if (number <= 0 || number == SIGCHLD) {
      continue;
    }
    // In that moment only the command itself can know that it is ready for a signal.
    const bool has_reached_it = witness
                                    ? witness->has_had(number) && ::getpgid(child) == ::getpgrp()
                                    : info.si_pid == child;
    // `timeout` signals its child, and then the group.
    if (has_reached_it) {
      drop_pending(number);
    } else {
      ::kill(child, number);
    }
    witness.emplace(signals);
    ending.last_signal = number;
  }
  return ending;
}

/// With an `output`, both of the command's go there, and it has no input. The signals stay blocked.
Ending run_and_wait(const Command& command, const File* output, sigset_t& earlier) {
  const sigset_t signals = signals_to_wait_for();
  ::pthread_sigmask(SIG_BLOCK, &signals, &earlier);
  // While it is ignored, a child's status is thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  std::optional<SignalWitness> witness;
  // A signal that has come by now cannot have reached the command, so no witness may have had it.
  if (sigset_t early;
      output != nullptr && ::sigpending(&early) == 0 && ::sigisemptyset(&early) != 0) {
    witness.emplace(signals);  // `each` times its command, which a later start would disturb.
  }
  const auto nothing = output != nullptr ? std::make_unique<File>("/dev/null") : nullptr;
  const pid_t child = spawn(command, {nothing.get(), output, output, &earlier});
  return wait_for(child, signals, witness);
}

}  // namespace

void die_of(int number) {
  const rlimit no_core{};
  ::setrlimit(RLIMIT_CORE, &no_core);
  std::signal(number, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  ::pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(number);
}

int run_in_foreground(const Strings& arguments, const Variables& variables) {
  sigset_t earlier;
  const Ending ending = run_and_wait({arguments, variables}, nullptr, earlier);
  if (WIFSIGNALED(ending.status)) {
    die_of(WTERMSIG(ending.status));
  }
  return ending.exit_code();
}

int run_process_into(const Command& command, const File& output) {
  sigset_t earlier;
  const Ending ending = run_and_wait(command, &output, earlier);
  if (ending.last_signal != 0) {
    // Now that the command has had it, it is this process's turn.
    drop_pending(ending.last_signal);
    std::raise(ending.last_signal);
  }
  ::pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
  return ending.exit_code();
}

}  // namespace cudaenv
