#include "support/testing.hpp"

namespace cudaenv::test {

TEST_CASE("completions know commands and options and installed and available versions") {
  Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  box.install_cudnn("9.1.0", {"12"});
  box.publish("14.7.0");
  box.output("cudaenv list --remote cuda");
  box.server().take_requests();
  const auto offers = [&](const std::string& words) {
    return replace_all(box.output("cudaenv complete -- " + words), "\n", " ");
  };
  CHECK(offers("in") == "install inspect init");
  CHECK(offers("use 1") == "12.4.1 11.8.0");
  CHECK(offers("shell 12.4 cudnn ''") == "9.1.0-cuda12 none");
  CHECK(offers("exec --cuda 12") == "12.4.1");
  CHECK(offers("install 10.2") == "10.2 10.2.89");
  CHECK(offers("install 14") == "14.7 14.7.0");
  CHECK(offers("install --profile minimal --dr") == "--dry-run");
  CHECK(offers("install --with static,libcubl") == "static,libcublas");
  CHECK(offers("install --profile=m") == "--profile=minimal");
  CHECK(offers("install --profile = m") == "minimal");
  CHECK(offers("install --with cubl") == "cublas");
  CHECK(offers("exec -- nv") == "nvcc");
  CHECK(offers("env --format d") == "dotenv");
  CHECK(offers("which nv") == "nvcc");
  CHECK(offers("install --from a ''").empty());
  CHECK(box.server().take_requests().empty());
}

TEST_CASE("Tab completes a version in each real shell") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  const std::string loader = GENERATE("init", "completions");
  const auto [shell, loading] = GENERATE(table<std::string, std::string>({
      {"bash --norc", "eval \"$(cudaenv @ bash)\""},
      {"zsh -f", "autoload compinit; compinit -u; eval \"$(cudaenv @ zsh)\""},
      {"fish --no-config", "cudaenv @ fish | source"},
  }));
  write(box.home() / "loading", replace_all(loading, "@", loader) + "; touch ready\n");
  CHECK(box.output("export TERM=xterm\n"
                   "await() { for try in $(seq 600); do test -e $1 && return; sleep 0.05; done; }\n"
                   "{ cat loading; await ready; printf 'cudaenv local 11\\t; touch done\\n'\n"
                   "  await done; echo exit; } | script -qec '" +
                   shell + "' /dev/null > screen; cat .cuda-version") == "11.8.0");
}

TEST_CASE("a slip gets a did-you-mean") {
  const Sandbox box;
  box.install({"12.4.1"});
  const auto [words, status, meant] = GENERATE(table<std::string, int, std::string>({
      {"isntall 12.4", 2, "install"},
      {"help instal", 2, "install"},
      {"remove 12.4", 2, "uninstall"},
      {"12.4", 2, "use 12.4"},
      {"install 12.4 --dryrun", 2, "--dry-run"},
      {"install cudn 9", 2, "cudnn"},
      {"install 12.4 --with cublass", 1, "cublas"},
      {"install 12.4 --profile minimla", 2, "minimal"},
      {"install 12.5", 1, "12.4"},
      {"local 124", 1, "12.4"},
      {"uninstall 12.4.2", 1, "12.4.1"},
  }));
  check_ending(box, "cudaenv " + words, status, {"did you mean `" + meant + "`?"});
}

TEST_CASE("pyenv's habits work") {
  const Sandbox box;
  box.install({"12.4.1"});
  CHECK_THAT(box.output("cudaenv install --list"), has("12.4.1") && has("10.2.89"));
  CHECK(box.output("cudaenv local 12.4; cudaenv local") == "12.4");
  CHECK(box.output("eval \"$(cudaenv init - bash)\"; cudaenv shell 12; cudaenv shell") == "12");
  box.publish("12.4.2");
  CHECK(box.output("cudaenv install -s 12.4; cudaenv versions --bare") == "12.4.1");
}

TEST_CASE("every command has an example, and help keeps to a narrow terminal") {
  const Sandbox box;
  const Strings commands = lines_of(box.output("cudaenv complete -- ''"));
  REQUIRE(commands.size() > 30);
  for (const std::string& command : commands) {
    const std::string help = box.output("cudaenv " + command + " --help");
    const std::string usage = help.substr(help.find("Usage:"));
    // An alias shows the command that it stands for.
    CHECK_THAT(help.substr(std::min(help.find("Example:\n"), help.size())),
               has("cudaenv " + split_words(usage).at(2)));
  }
  const std::string help = box.output(
      "script -qec 'stty cols 44; cudaenv --help; cudaenv install --help' /dev/null | tr -d '\\r'");
  CHECK_THAT(help, has("\nInstall:\n") && has("\nSwitch:\n") && has("--dry-run"));
  for (const std::string& line : lines_of(help.substr(0, help.rfind("Example:")))) {
    CAPTURE(line);
    CHECK(line.size() <= 44);
  }
}

TEST_CASE("colour and verbosity do as they are told") {
  const Sandbox box;
  box.publish("12.4.1");
  const std::string failure = "TERM=xterm script -qc 'cudaenv local 9' /dev/null";
  CHECK_THAT(box.run(failure).output, has("\033[1;31merror"));
  CHECK_THAT(box.run("NO_COLOR=1 " + failure).output, has("error") && !has("\033"));
  CHECK(box.output("cudaenv install 12.4 --quiet 2>&1").empty());
  CHECK_THAT(box.output("cudaenv install 12.4 --force --verbose 2>&1"), has("debug: GET"));
}

TEST_CASE("a closed pipe brings no complaint and ends no install") {
  const Sandbox box;
  box.publish("12.4.1");
  const std::string closed = "mkfifo pipe; exec 3<> pipe 4> pipe 3<&-; rm pipe\n";
  CHECK(box.attempt(closed + "cudaenv install 12.4 2>&4").status == 0);
  CHECK(box.output("cudaenv exec nvcc") == "nvcc 12.4.1");
  const Outcome listing = box.attempt(closed + "trap '' PIPE; cudaenv list >&4");
  CHECK(listing.status == 141);
  CHECK(listing.errors.empty());
  CHECK(box.output("cudaenv install 12.4 --force >&- 2>&-; cudaenv exec nvcc") == "nvcc 12.4.1");
}

TEST_CASE("a prompt can show the version") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh");
  const Sandbox box;
  box.install({"12.4.1"});
  box.pin("wanting", "11.8");
  const std::string show = "echo \"[$CUDAENV_PROMPT]\"";
  CHECK(lines_of(box.type(shell, {show, "cd wanting", show, "cudaenv use system", show}).output) ==
        Strings{"[12.4.1]", "[11.8?]", "[]"});
  CHECK(box.output("cudaenv current --short") == "12.4.1");
}

}  // namespace cudaenv::test
