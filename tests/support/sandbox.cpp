#include "support/sandbox.hpp"

#include <fmt/core.h>

#include <random>

#include "cudaenv/base/error.hpp"

namespace cudaenv::test {
namespace {

std::string loading_line(const std::string& shell) {
  if (shell == "pwsh") {
    return "cudaenv init powershell | Out-String | Invoke-Expression";
  }
  if (shell == "fish") {
    return "cudaenv init fish | source";
  }
  return shell == "tcsh" ? "set prompt = ''; eval \"`cudaenv init tcsh`\""
                         : fmt::format("PS1=; eval \"$(cudaenv init {})\"", shell);
}

std::string interactive_command(const std::string& shell) {
  if (shell == "pwsh") {
    return "pwsh -NoProfile -Command -";
  }
  if (shell == "bash") {
    return "bash --norc --noediting -i";
  }
  if (shell == "zsh") {
    return "zsh -f -i +Z -o no_prompt_sp -o no_prompt_cr";
  }
  return shell == "fish" ? "fish --no-config" : "tcsh -f -i";
}

}  // namespace

Path source_directory() { return SOURCE_DIR; }

Path build_directory() { return BUILD_DIR; }

void write(const Path& file, const std::string& content) {
  make_directories(file.parent_path());
  replace_file(file, content);
}

void write_program(const Path& file, const std::string& script) {
  write(file, "#!/bin/sh\n" + script + "\n");
  fs::permissions(file, static_cast<fs::perms>(0755));
}

std::string read(const Path& file) {
  auto content = read_file(file);
  if (!content) {
    throw Error(k_internal, "there is no file {}", file.string());
  }
  return *content;
}

std::size_t count_of(const std::string& text, const std::string& part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

Strings& skip_reasons() {
  static Strings reasons;
  return reasons;
}

void skip(const std::string& reason) { add_unique(skip_reasons(), reason); }

void skip_unless_required(const std::string& reason) {
  if (!value_of(process_variables(), "CUDAENV_TEST_NO_SKIPS").empty()) {
    throw Error(k_internal, "this test may not be skipped, but {}", reason);
  }
  skip(reason);
}

Sandbox::Sandbox(const std::string& home_name)
    : m_scratch(fs::canonical(fs::temp_directory_path()) /
                fmt::format("cudaenv-test-{:x}", std::random_device()())),
      m_home(m_scratch.path() / home_name),
      m_server(mirror()),
      m_variables{{"HOME", m_home},
                  {"PATH", bin().string() + ":/usr/bin:/bin"},
                  {"LANG", "C.UTF-8"},
                  {"TERM", "dumb"},
                  {"CUDAENV_MIRROR", m_server.url()},
                  // Even a test that loses its mirror cannot reach NVIDIA.
                  {"https_proxy", "http://127.0.0.1:1"},
                  {"CUDAENV_PLATFORM", "x86_64"},
                  {"CUDAENV_SYSROOT", system()},
                  {"CUDAENV_MACHINE", m_scratch.path() / "machine.json"}} {
  make_directories(m_home);
  make_directories(bin());
  fs::create_symlink(build_directory() / "bin/cudaenv", bin() / "cudaenv");
  set_machine(R"("os": "linux")");
  // qemu finds Arm's libraries by it.
  if (const std::string prefix = value_of(process_variables(), "QEMU_LD_PREFIX"); !prefix.empty()) {
    m_variables["QEMU_LD_PREFIX"] = prefix;
  }
  if (k_sanitized) {
    // A finding must not pass for the exit status 1 that many tests expect.
    m_variables["ASAN_OPTIONS"] = "exitcode=99:verify_asan_link_order=0";
    m_variables["UBSAN_OPTIONS"] = m_variables["TSAN_OPTIONS"] = "exitcode=99:halt_on_error=1";
    // LeakSanitizer cannot work under a tracer.
    write_program(bin() / "strace",
                  "ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 exec /usr/bin/strace \"$@\"");
  }
}

Outcome Sandbox::attempt(const std::string& script) const {
  return run_process(
      {{"/bin/bash", "--norc", "-c", "cd || exit; unset OLDPWD\n" + script}, m_variables});
}

Outcome Sandbox::run(const std::string& script, int status) const {
  if (contains_text("\n" + script, "\n! ") || contains_text(script, "; ! ")) {
    throw Error(k_internal, "`set -e` ignores a command after `!`; use check_ending: {}", script);
  }
  Outcome outcome = attempt("set -e -o pipefail\n" + script);
  if (outcome.status != status) {
    throw Error(k_internal, "`{}` exited with {}:\n{}{}", script, outcome.status, outcome.output,
                outcome.errors);
  }
  return outcome;
}

std::string Sandbox::output(const std::string& script) const {
  return std::string(trim(run(script).output));
}

Outcome Sandbox::type(const std::string& shell, const Strings& lines) const {
  // fish and PowerShell show prompts only on a terminal, so there that is done by hand.
  const std::string prompt = shell == "fish"   ? "\nemit fish_prompt\n"
                             : shell == "pwsh" ? "\n$null = prompt\n"
                                               : "\n";
  const Path typed = m_scratch.path() / "typed";
  write(typed, loading_line(shell) + prompt + join(lines, prompt) + "\n");
  // In a session of its own, an interactive shell leaves the real terminal alone.
  Outcome outcome = attempt(
      fmt::format("cat '{}' | PS1= setsid -w {}", typed.string(), interactive_command(shell)));
  if (shell == "tcsh") {
    // What tcsh says of itself is on stdout.
    const std::size_t first_prompt = outcome.output.find_first_of(">#");
    outcome.output = replace_all(outcome.output.substr(first_prompt + 2), "exit\n", "");
  }
  return outcome;
}

void Sandbox::publish(const std::string& version) const {
  publish_toolkit(mirror(), version, toolkit_components(version));
}

void Sandbox::install(const Strings& versions, const std::string& profile) const {
  for (const std::string& version : versions) {
    publish(version);
    output(fmt::format("cudaenv install {} --profile {}", version, profile));
  }
}

void Sandbox::install_cudnn(const std::string& version, const Strings& cuda_majors) const {
  publish_cudnn(mirror(), version, cuda_majors);
  for (const std::string& cuda : cuda_majors) {
    output(fmt::format("cudaenv install cudnn {} --cuda {}", version, cuda));
  }
}

void Sandbox::pin(const std::string& folder, const std::string& content) const {
  write(m_home / folder / ".cuda-version", content);
}

void Sandbox::set_machine(const std::string& fields) const {
  write(m_scratch.path() / "machine.json", fmt::format(R"({{"schema": 1, {}}})", fields));
}

void Sandbox::set_driver(const std::string& version) const {
  set_machine(fmt::format(R"("driver": "{}")", version));
}

}  // namespace cudaenv::test
