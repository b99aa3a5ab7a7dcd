#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

TEST_CASE("config sets, gets and unsets, and says where each value comes from") {
  const Sandbox box;
  box.output("cudaenv config set AUTO_GCC off");
  CHECK(read(box.root() / "config") == "schema 1\nauto-gcc off\n");
  CHECK(box.output("cudaenv config get auto-gcc") == "off");
  CHECK_THAT(box.output("cudaenv config"), has("(set by ~/.cudaenv/config:2)") &&
                                               has("(set by CUDAENV_MIRROR)") && has("(default)"));
  CHECK(json_at(box.output("CUDAENV_AUTO_GCC=on cudaenv config get auto-gcc --json"), "/origin") ==
        "CUDAENV_AUTO_GCC");
  check_ending(box, "CUDAENV_SOURCE=nvidia cudaenv config set source conda", 0,
               {"CUDAENV_SOURCE", "overrides"});
  CHECK(box.output("cudaenv config unset auto-gcc; cudaenv config get auto-gcc") == "on");
}

TEST_CASE("config keeps the file's other lines, and repairs a file that stops other commands") {
  const Sandbox box;
  write(box.root() / "config",
        "# mine\r\nsource = nvidia  # at work\r\nmirorr x\r\nsite_roots: opt\r\nsource: conda\r\n");
  check_ending(box, "cudaenv current", 1, {"config:3", "`cudaenv config unset"});
  box.output("cudaenv config unset mirorr");
  check_ending(box, "cudaenv current", 1, {"`cudaenv config unset site-roots`"});
  box.output(
      "cudaenv config unset site-roots; cudaenv config set source conda,nvidia; cudaenv current");
  CHECK(read(box.root() / "config") == "# mine\r\nsource conda,nvidia  # at work\r\n");
  write(box.root() / "config", "schema 2\n");
  check_ending(box, "cudaenv config set source conda", 1, {"upgrade cudaenv"});
}

TEST_CASE("config stores no value that would be refused later") {
  const Sandbox box;
  const auto [words, complaint] = GENERATE(
      table<std::string, std::string>({{"set source pip", "no source"},
                                       {"set mirror ftp://x", "not the address"},
                                       {"set auto-gcc no", "`on` or `off`"},
                                       {"set machine absent.json", "no such machine file"},
                                       {"set host-compiler g++-99", "no compiler"},
                                       {"set site-roots '/a #b'", "cannot be stored"},
                                       {"set site-roots $'/a\\nsource conda'", "line break"},
                                       {"set mirorr x", "did you mean"},
                                       {"unset mirorr", "did you mean"},
                                       {"set source", "needs a value"},
                                       {"get", "one key"},
                                       {"source conda", "`cudaenv config set source`"}}));
  check_ending(box, "cudaenv config " + words, 2, {complaint});
  CHECK_FALSE(is_present(box.root() / "config"));
}

TEST_CASE("config makes paths absolute, and shows no password") {
  Sandbox box;
  box.variables().erase("CUDAENV_MIRROR");
  box.publish("12.4.1");
  CHECK(box.output(
            "cudaenv config set mirror ../mirror; cd /; cudaenv install 12.4; cudaenv exec nvcc") ==
        "nvcc 12.4.1");
  CHECK_THAT(box.output("exec 2>&1; cudaenv config set mirror http://me:secret@127.0.0.1:1; "
                        "cudaenv config --json"),
             has("127.0.0.1:1") && !has("secret"));
  CHECK_THAT(read(box.root() / "config"), has("me:secret@"));
}

TEST_CASE(
    "a failure under --json prints the error object, and changes neither stderr nor the exit "
    "code") {
  const Sandbox box;
  box.install({"12.4.1"});
  const auto [command, code] =
      GENERATE(table<std::string, std::string>({{"prefix 11.8", "not-installed"},
                                                {"install 12.99", "not-offered"},
                                                {"list --bogus", "usage"},
                                                {"nonsense", "usage"},
                                                {"env 11.8", "not-installed"},
                                                {"run --dry-run --cuda 12.99", "not-offered"}}));
  const std::string rest = command.starts_with("run") ? " -- true" : "";
  const Outcome plain = box.attempt("cudaenv " + command + rest);
  const Outcome json = box.attempt("cudaenv " + command + " --json" + rest);
  CAPTURE(command);
  CHECK(plain.output.empty());
  CHECK(plain.status != 0);
  CHECK(json.status == plain.status);
  CHECK(json.errors == plain.errors);
  CHECK(json_at(json.output, "/error/code") == code);
  CHECK_THAT(json.errors, has("error: " + json_at(json.output, "/error/message")) &&
                              has("hint: " + json_at(json.output, "/error/hints/0")));
}

TEST_CASE("there is no error object beside a result, or for another program's --json") {
  const Sandbox box;
  box.pin(".", "12.4");
  CHECK(box.run("cudaenv current --json | jq -s 'map(has(\"error\"))[]'", 1).output == "false\n");
  box.install({"12.4.1"});
  for (const std::string command : {"exec", "run", "run --"}) {
    CHECK(box.run("NVCC_STATUS=2 cudaenv " + command + " nvcc --json", 2).output ==
          "nvcc 12.4.1 --json\n");
    CHECK(box.run("cudaenv " + command + " no-such --json", 127).output.empty());
  }
}

}  // namespace
}  // namespace cudaenv::test
