#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "cudaenv/base/os/process.hpp"

namespace cudaenv {
namespace {

sigset_t signals_to_wait_for() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int each : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM}) {
    sigaddset(&signals, each);
  }
  return signals;
}

int wait_for(pid_t child, const sigset_t& signals) {
  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info{};
    const int number = ::sigwaitinfo(&signals, &info);
    // The terminal sends Ctrl-C to the child as well, but its hang-up only to a session's leader.
    const bool has_reached_it =
        info.si_code == SI_KERNEL && (number != SIGHUP || ::getsid(0) != ::getpid());
    if (number > 0 && number != SIGCHLD && !has_reached_it) {
      ::kill(child, number);
    }
  }
  return status;
}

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

}  // namespace

int run_in_foreground(const Strings& arguments, const Variables& variables) {
  const sigset_t signals = signals_to_wait_for();
  sigset_t earlier;
  ::pthread_sigmask(SIG_BLOCK, &signals, &earlier);
  // While it is ignored, a child's status is thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = ::fork();
  if (child < 0) {
    throw system_error("run", arguments.front());
  }
  if (child == 0) {
    // SIGKILL cannot be passed on.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
    replace_process(arguments, variables);
  }
  const int status = wait_for(child, signals);
  if (WIFSIGNALED(status)) {
    die_of(WTERMSIG(status));
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace cudaenv
