#include "real/real.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr const char* k_awkward_home = "it's a \"$HOME\" `x` \\ !1 *  [é]";

/// PowerShell takes a backslash for a slash, on any system.
std::string awkward_home(const std::string& shell) {
  return shell == "pwsh" ? replace_all(k_awkward_home, "\\", "\u2019") : k_awkward_home;
}

bool has_shell(const std::string& shell, const Sandbox& box) {
  return shell != "pwsh" || use_powershell(box);
}

/// Adds the program `snapshot NAME`, which records the environment but for the shells' own part.
void add_snapshot_program(const Sandbox& box) {
  write_program(box.bin() / "snapshot",
                R"(env | grep -vE '^(_|PWD|OLDPWD|SHLVL)=' | sort > "$HOME/$1")");
}

std::string prepend_to_path(const std::string& shell, const std::string& folder) {
  return fmt::format(fmt::runtime(shell == "tcsh"   ? "setenv PATH {}:$PATH:q"
                                  : shell == "fish" ? "set -gx PATH {} $PATH"
                                  : shell == "pwsh" ? "$env:PATH = '{}:' + $env:PATH"
                                                    : "export PATH={}:$PATH"),
                     folder);
}

std::string echo_status(const std::string& shell) {
  return shell == "bash" ? "echo $?" : shell == "pwsh" ? "echo $LASTEXITCODE" : "echo $status";
}

}  // namespace

TEST_CASE("changing folder switches before the next command runs") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh", "pwsh");
  CAPTURE(shell);
  const Sandbox box(awkward_home(shell));
  if (!has_shell(shell, box)) {
    return;
  }
  box.install({"11.8.0", "12.4.1"});
  box.pin("project", "12.4");
  const Outcome outcome =
      box.type(shell, {"printenv CUDA_HOME", "cd project && printenv CUDA_HOME",
                       "sh -c 'command -v nvcc; cd /; nvcc'", "cd .. && nvcc",
                       "pushd project > /dev/null && nvcc", "popd > /dev/null && nvcc"});
  INFO(outcome.errors);
  CHECK(lines_of(outcome.output) == Strings{box.toolkit("11.8.0"), box.toolkit("12.4.1"),
                                            box.toolkit("12.4.1") / "bin/nvcc", "nvcc 12.4.1",
                                            "nvcc 11.8.0", "nvcc 12.4.1", "nvcc 11.8.0"});
}

TEST_CASE("use applies at once and survives prompts and folders") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh", "pwsh");
  CAPTURE(shell);
  const Sandbox box(awkward_home(shell));
  if (!has_shell(shell, box)) {
    return;
  }
  box.install({"11.8.0", "12.4.1", "13.0.2"});
  box.install_cudnn("9.1.0", {"11", "12"});
  box.pin("project", "11.8");
  write_program(
      box.bin() / "show",
      R"sh(ls "$CUDA_HOME/include/cuda_runtime.h" "$(dirname "$(command -v nvcc)")/../include/cuda_runtime.h" >/dev/null
echo "$(nvcc), $(cat "${CUDNN_HOME-}/lib64/libcudnn.so" 2>/dev/null)")sh");
  const Outcome outcome = box.type(
      shell, {"cudaenv use 12.4 && show", "cd project", "show", "cudaenv -q shell cudnn 9; show",
              "cudaenv use", "cudaenv use --unset cuda; show", "cudaenv use 13; show",
              "cudaenv use 12; show"});
  INFO(outcome.errors);
  CHECK(lines_of(outcome.output) ==
        Strings{"nvcc 12.4.1, ", "nvcc 12.4.1, ", "nvcc 12.4.1, 9.1.0 for 12", "12.4", "cudnn 9",
                "nvcc 11.8.0, 9.1.0 for 11", "nvcc 13.0.2, ", "nvcc 12.4.1,"});
  CHECK(count_of(outcome.errors, "warning: not using a library") == 1);
  CHECK_THAT(outcome.errors, !has("cuda_runtime.h"));
}

TEST_CASE("A to B to off restores the environment exactly") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh", "pwsh");
  CAPTURE(shell);
  Sandbox box(awkward_home(shell));
  if (!has_shell(shell, box)) {
    return;
  }
  box.install({"11.8.0", "12.4.1"});
  box.install_cudnn("9.1.0", {"12"});
  box.output("cudaenv global --unset");
  add_snapshot_program(box);
  box.variables().insert(
      {{"CUDA_HOME", "/it's $(touch hit) \"!x\" \\"}, {"CUDA_PATH", ""}, {"CPATH", "/a b:/c'd"}});
  const Outcome outcome = box.type(
      shell, {"snapshot before", "cudaenv use 11.8", "cudaenv use 12.4 cudnn 9", "snapshot during",
              "cudaenv use --unset", "snapshot after", "cudaenv use 12.4",
              prepend_to_path(shell, "/venv"), "cudaenv use --unset", "snapshot edited"});
  INFO(outcome.errors);
  const std::string before = read(box.home() / "before");
  CHECK_THAT(read(box.home() / "during"),
             has("CUDA_HOME=" + box.toolkit("12.4.1").string()) && !has("11.8"));
  CHECK(read(box.home() / "after") == before);
  CHECK(read(box.home() / "edited") == replace_all(before, "\nPATH=", "\nPATH=/venv:"));
  CHECK_FALSE(is_present(box.home() / "hit"));
}

TEST_CASE("a PATH that a venv puts back does not bring its toolkit back") {
  const Sandbox box;
  box.install({"11.8.0", "12.4.1"});
  box.output("cudaenv global --unset");
  box.pin("a", "11.8");
  box.pin("b", "12.4");
  const Outcome outcome =
      box.type(GENERATE("bash", "zsh"),
               {"before=$PATH", "cd a", "saved=$PATH; PATH=/venv:$PATH", "cd ../b", "PATH=$saved",
                "nvcc", "cd ..", "test \"$PATH\" = \"$before\" && echo restored"});
  CHECK(lines_of(outcome.output) == Strings{"nvcc 12.4.1", "restored"});
}

TEST_CASE("nothing trips set -eu and letting go twice is harmless") {
  const std::string shell = GENERATE("bash", "zsh");
  const Sandbox box;
  box.install({"12.4.1"});
  box.output("cudaenv global --unset");
  box.pin("broken", "../x");
  write(box.home() / "script", fmt::format(R"sh(set -eu
eval "$(cudaenv init {0})"
eval "$(cudaenv init {0})"
cudaenv use --unset
cudaenv use 12.4
cudaenv use 99 || echo refused
cudaenv use --unset
cudaenv use --unset
cd broken
cd ..
echo "${{CUDA_HOME-unset}} ${{LD_LIBRARY_PATH-unset}}"
)sh",
                                           shell));
  CHECK(box.output(shell + " script") == "refused\nunset unset");
}

TEST_CASE("the cudaenv command keeps its output and exit status") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh", "pwsh");
  CAPTURE(shell);
  const Sandbox box(awkward_home(shell));
  if (!has_shell(shell, box)) {
    return;
  }
  box.install({"12.4.1", "13.0.2"});
  box.set_driver("550.54.15");
  add_snapshot_program(box);
  const Outcome outcome = box.type(
      shell, {"snapshot before", "cudaenv use 13; " + echo_status(shell), "snapshot after",
              "cudaenv exec -- sh -c 'echo \"$1\"; exit 9' sh 'a  \"b\" $c'; " + echo_status(shell),
              "cudaenv use --help | grep -c unset", "cudaenv prefix > saved"});
  INFO(outcome.errors);
  CHECK(lines_of(outcome.output) == Strings{"3", "a  \"b\" $c", "9", "1"});
  CHECK(read(box.home() / "after") == read(box.home() / "before"));
  CHECK(trim(read(box.home() / "saved")) == box.toolkit("12.4.1").string());
}

TEST_CASE("entering a project warns once and still switches") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh", "pwsh");
  CAPTURE(shell);
  const Sandbox box;
  if (!has_shell(shell, box)) {
    return;
  }
  box.install({"12.4.1", "13.0.2"});
  box.set_driver("550.54.15");
  box.pin("project", "13.0");
  make_directories(box.home() / "project/src");
  const Outcome outcome = box.type(shell, {"cd project", "true", "cd src", "nvcc"});
  CHECK(trim(outcome.output) == "nvcc 13.0.2");
  CHECK(count_of(outcome.errors, "needs driver 580") == 1);
}

TEST_CASE("a prompt notices an edited pin and a new install") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh", "pwsh");
  CAPTURE(shell);
  const Sandbox box;
  if (!has_shell(shell, box)) {
    return;
  }
  box.install({"11.8.0", "12.4.1"});
  box.publish("13.0.2");
  const Outcome outcome =
      box.type(shell, {"echo 12.4 > .cuda-version", "printenv CUDA_HOME", "echo 13 > .cuda-version",
                       "printenv CUDA_HOME || echo none", "sh -c 'cudaenv install'",
                       "printenv CUDA_HOME", "cudaenv local 11.8 && printenv CUDA_HOME"});
  INFO(outcome.errors);
  CHECK(lines_of(outcome.output) ==
        Strings{box.toolkit("12.4.1"), "none", box.toolkit("13.0.2"), box.toolkit("11.8.0")});
  CHECK(count_of(outcome.errors, "CUDA 13 is not installed") == 1);
}

TEST_CASE("an unchanged prompt starts no cudaenv and keeps the status") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh", "pwsh");
  CAPTURE(shell);
  const Sandbox box;
  if (!has_shell(shell, box)) {
    return;
  }
  box.install({"12.4.1"});
  write_program(box.bin() / "spy", "touch ~/called");
  const std::string assignment = shell == "tcsh"   ? "set _cudaenv_program = spy"
                                 : shell == "fish" ? "set _cudaenv_program spy"
                                 : shell == "pwsh" ? "$_cudaenv_program = 'spy'"
                                                   : "_cudaenv_program=spy";
  // fish's prompts are raised by hand, which sets the status, so there it shows nothing.
  const Outcome outcome =
      box.type(shell, {assignment, "sh -c 'exit 5'", shell == "fish" ? "true" : echo_status(shell),
                       "test -e called || echo quiet", "cd /", "ls ~/called"});
  CHECK(trim(outcome.output) ==
        (shell == "fish" ? "" : "5\n") + ("quiet\n" + (box.home() / "called").string()));
}

TEST_CASE("entering a folder downloads and runs nothing") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh", "pwsh");
  CAPTURE(shell);
  Sandbox box;
  if (!has_shell(shell, box)) {
    return;
  }
  box.install({"12.4.1"});
  box.publish("12.6.0");
  box.pin("wanting", "12.6");
  box.pin("evil", "$(touch ~/hit)`touch ~/hit`");
  box.server().take_requests();
  const Outcome outcome =
      box.type(shell, {"cd wanting", "cd ../evil", "true", "nvcc || echo refused"});
  CHECK(trim(outcome.output) == "refused");
  CHECK(count_of(outcome.errors,
                 "warning: cudaenv: " + (box.home() / "evil/.cuda-version:1").string()) == 1);
  CHECK(box.server().take_requests().empty());
  CHECK_FALSE(is_present(box.home() / "hit"));
}

TEST_CASE("init writes nothing once the use of the selection has been noted") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.output("cudaenv init bash");
  const std::string calls = box.output(
      fmt::format("strace -e trace=%file,flock -o trace cudaenv init {} >/dev/null; cat trace",
                  GENERATE("bash", "zsh", "fish", "tcsh", "powershell")));
  CHECK_THAT(calls, has(".cudaenv/version") && !has("O_WRONLY") && !has("O_RDWR") &&
                        !has("mkdir") && !has("flock"));
}

TEST_CASE("bash keeps the user's own cd and prompt command") {
  const Sandbox box;
  box.install({"11.8.0", "12.4.1"});
  box.pin("project", "12.4");
  CHECK(box.output(R"sh(cd() { echo mine; builtin cd "$@"; }; PROMPT_COMMAND='echo prompt $?'
eval "$(cudaenv init bash)"; eval "$(cudaenv init bash)"
cd project; nvcc; cd nowhere 2>/dev/null || eval "(exit 4) && :; $PROMPT_COMMAND")sh") ==
        "mine\nnvcc 12.4.1\nmine\nprompt 4");
}

TEST_CASE("activate scripts work without the integration") {
  const auto [shell, source] =
      GENERATE(table<std::string, std::string>({{"dash -eu", ". ./{}/activate"},
                                                {"zsh -f", ". ./{}/activate"},
                                                {"fish --no-config", "source {}/activate.fish"},
                                                {"tcsh -f", "source {}/activate.csh"},
                                                {"pwsh", ". ./{}/activate.ps1"}}));
  CAPTURE(shell);
  const Sandbox box(awkward_home(shell));
  if (!has_shell(shell, box)) {
    return;
  }
  box.install({"11.8.0", "12.4.1"});
  box.install_cudnn("9.1.0", {"12"});
  add_snapshot_program(box);
  fs::remove(box.bin() / "cudaenv");
  const auto activate = [&, &form = source](const std::string& install) {
    return replace_all(form, "{}", ".cudaenv/versions/" + install);
  };
  write(box.home() / "script.ps1",
        join({"snapshot before", activate("cuda/11.8.0"), "nvcc", activate("cuda/12.4.1"),
              activate("cudnn/9.1.0-cuda12"), "nvcc", "snapshot during", "cudaenv_deactivate",
              "cudaenv_deactivate", "snapshot after\n"},
             "\n"));
  CHECK(box.output(shell + " script.ps1 2>&1") == "nvcc 11.8.0\nnvcc 12.4.1");
  CHECK_THAT(read(box.home() / "during"),
             has("CUDNN_HOME=" + box.cudnn("9.1.0-cuda12").string()) && !has("11.8"));
  CHECK(read(box.home() / "after") == read(box.home() / "before"));
}

TEST_CASE("use without the integration says how to get it") {
  const Sandbox box;
  box.install({"12.4.1"});
  check_ending(box, "cudaenv use 12.4", 1,
               {"shell integration is not loaded", "cudaenv setup", "cudaenv env 12.4"});
}

TEST_CASE("setup picks the file that the shell will read") {
  const auto [shell, existing, changed] = GENERATE(table<std::string, Strings, Strings>({
      {"bash", {}, {".bashrc", ".profile"}},
      {"bash", {".bash_profile"}, {".bash_profile", ".bashrc"}},
      {"bash", {".bash_profile", ".bashrc"}, {".bash_profile", ".bashrc"}},
      {"zsh", {}, {".zshrc"}},
      {"fish", {}, {".config/fish/config.fish"}},
      {"tcsh", {".cshrc"}, {".cshrc"}},
  }));
  CAPTURE(shell, existing);
  Sandbox box(k_awkward_home);
  box.variables()["SHELL"] = "/bin/" + shell;
  box.variables()["CUDAENV_ROOT"] = box.home() / "elsewhere";
  box.install({"12.4.1"});
  for (const std::string& name : existing) {
    write(box.home() / name, "# mine");
  }
  CHECK_THAT(box.run("cudaenv setup").errors,
             has("Added to ~/" + changed.front()) && has("init " + shell));
  const std::string first = read(box.home() / changed.front());
  CHECK(first.starts_with(existing.empty() ? "# >>> cudaenv" : "# mine\n"));
  CHECK_THAT(box.run("cudaenv setup").errors, has("already loads"));
  CHECK(read(box.home() / changed.front()) == first);
  CHECK(lines_of(box.output("grep -rIl '>>> cudaenv' . | cut -c3- | sort")) == changed);
  box.variables().erase("CUDAENV_ROOT");
  for (const std::string& start : shell == "bash" ? Strings{"bash", "bash -l"} : Strings{shell}) {
    CHECK_THAT(box.output(fmt::format("echo nvcc | setsid -w {} -i", start)), has("nvcc 12.4.1"));
  }
}

TEST_CASE("setup keeps a linked start-up file and respects what is there") {
  const Sandbox box;
  box.output(
      "mkdir dotfiles; echo '# mine' > dotfiles/rc; chmod 600 dotfiles/rc; ln -s dotfiles/rc "
      ".bashrc\n"
      "echo '. ~/.bashrc' > .bash_profile; cudaenv setup bash");
  CHECK(box.output("readlink .bashrc; stat -c %a dotfiles/rc; cat .bash_profile") ==
        "dotfiles/rc\n600\n. ~/.bashrc");
  CHECK_THAT(read(box.home() / "dotfiles/rc"), has("init bash"));
  write(box.home() / ".zshrc", "eval \"$(cudaenv init zsh)\"\n");
  CHECK_THAT(box.run("cudaenv setup zsh").errors, has("already loads"));
}

TEST_CASE("a switch's warning is not repeated until something else is selected") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh", "pwsh");
  CAPTURE(shell);
  const Sandbox box;
  if (!has_shell(shell, box)) {
    return;
  }
  box.install({"12.9.1", "13.0.2"});
  box.set_driver("550.54.15");
  box.pin("project", "13.0");
  make_directories(box.home() / "other");
  const Outcome outcome = box.type(
      shell, {"cudaenv use 12.9", "cd other", "cd ../project", "cudaenv use --unset", "true"});
  CHECK(count_of(outcome.errors, "minor-version compatibility") == 1);
  CHECK(count_of(outcome.errors, "needs driver 580") == 1);
}

TEST_CASE("after a switch a prompt gives the warnings that are new and no others") {
  const std::string command = GENERATE("use", "local");
  const Sandbox box;
  box.install({"12.9.1"});
  box.set_driver("550.54.15");
  box.pin("one", "12.9");
  box.pin("two", "12.9");
  write(box.home() / "old.json", R"({"schema": 1, "driver": "470.57"})");
  const auto errors_after = [&](const std::string& change) {
    return box
        .type("bash",
              {"cd one", "cudaenv " + command + " 12.9", "echo switched >&2", change, "true"})
        .errors;
  };
  const std::string moved = errors_after("cd ../two");
  CHECK_THAT(moved.substr(moved.rfind("switched")), !has("warning"));
  CHECK_THAT(errors_after("export CUDAENV_MACHINE=~/old.json; cd ../two"),
             has("the driver is 470.57"));
}

}  // namespace cudaenv::test
