// Input that is too large, and text that must stay text.

#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

TEST_CASE("no hook reads the whole of a huge pin") {
  const std::string shell = GENERATE("bash", "zsh", "fish", "tcsh");
  CAPTURE(shell);
  const Sandbox box;
  box.install({"12.4.1"});
  box.output("mkdir p; truncate -s 200M p/.cuda-version");
  write_program(box.bin() / "peak", "awk '/VmHWM/ { print $2 }' /proc/$PPID/status");
  const Outcome outcome = box.type(shell, {"cd p", "peak", "cd .."});
  CHECK_THAT(outcome.errors, has(".cuda-version") && has("larger than"));
  CHECK(parse_number(trim(outcome.output)).value() < 100'000);
}

TEST_CASE("a lock with too many names is refused") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.pin(".", "12.4\n");
  box.output("cudaenv lock");
  box.output(std::string(GENERATE("echo with $(seq -f n%g 130000)", "seq -f 'component n%g' 50000",
                                  "seq -f 'install p%g cuda 12.4.1 nvidia' 25000")) +
             " >> cudaenv.lock");
  check_ending(box, ".cudaenv/shims/nvcc", 1, {"cudaenv.lock:", "more than"});
}

TEST_CASE("a manifest that is too large or too busy is refused") {
  const auto [count, fault] = GENERATE(std::pair(5'000'000, "more than 250000 values"),
                                       std::pair(6'000'000, "larger than 16 MiB"));
  const Sandbox box;
  box.output(
      fmt::format("mkdir -p '{0}'; printf '{{\"a\":[%s[]]}}' $(printf %{1}s | sed 's/ /[],/g') > "
                  "'{0}/redistrib_12.4.1.json'",
                  (box.mirror() / "compute/cuda/redist").string(), count));
  check_ending(box, with_memory_cap() + "cudaenv install 12.4.1", 1,
               {"redistrib_12.4.1.json", fault});
}

TEST_CASE("a folder's or a GPU's name cannot start a line or move the cursor") {
  Sandbox box;
  box.install({"12.4.1"});
  const std::string folder = "p\n::error::x\033[2J";
  box.variables()["FOLDER"] = folder;
  box.set_machine(
      R"("driver": "535", "gpus": [{"name": "G\n::error::x\u001b[2J", "capability": "3.5"}])");
  std::string all;
  for (const char* pin : {"12.4", "12.6", "no such"}) {
    for (const char* command :
         {"current", "list", "doctor", "check", "machine", "recommend", "driver", "arch",
          "-v install", "-v lock", "local 12.4", "link .", "install --from \"$PWD\"", "verify",
          "uninstall 12.6", "exec nvcc"}) {
      box.pin(folder, pin);
      const Outcome outcome =
          box.attempt(fmt::format("cd \"$FOLDER\"; ~/.cudaenv/shims/nvcc; cudaenv {}", command));
      const std::string text = outcome.output + outcome.errors;
      all += text;
      CHECK(contains(std::array{0, 1, 3}, outcome.status));
      INFO(command << " with " << pin << "\n" << text);
      CHECK_FALSE(contains(text, '\033'));
      CHECK(std::ranges::none_of(split(text, '\n'),
                                 [](auto& line) { return trim(line).starts_with("::"); }));
    }
  }
  CHECK_THAT(all, has(printable(folder) + "/.cuda-version") && has(printable("G\n::error::x")));
}

TEST_CASE("dotenv quotes an apostrophe as all of its readers do, or refuses") {
  const Sandbox box("it's here");
  box.install({"12.4.1"});
  CHECK_THAT(box.output("cudaenv env --format dotenv"),
             has(fmt::format("CUDA_HOME=\"{}\"\n", box.toolkit("12.4.1").string())));
  const Sandbox awkward("it's $5");
  awkward.install({"12.4.1"});
  check_ending(awkward, "cudaenv env --format dotenv", 1, {"apostrophe", "--format json"});
}

}  // namespace
}  // namespace cudaenv::test
