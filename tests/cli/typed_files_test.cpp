#include <unistd.h>

#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/select/pin.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {

TEST_CASE("a pin means what its author meant") {
  const std::string typed = GENERATE(
      as<std::string>(), "12.1", "12.1\r\n", "# old\r12.1\r", "\uFEFF12.1\r\n", utf16("12.1\r\n"),
      utf16("12.1", false), "\n\n# ours\n12.1  # for torch\n\n", "12.1#x", "\tcuda\t12.1\t",
      "cuda\u00A012.1\u00A0", "12.1\u200B", "\"12.1\"", "'12.1'", "\u201C12.1\u201D", "CUDA 12.1",
      "cuda=12.1", "cuda = \"12.1\"", "cuda==12.1", "cuda: 12.1", "\"cuda\": \"12.1\",", "12.1.x",
      "12.1.X", "12.1.*", "cu121", "CU121", "v12.1", "cuda-12.1", "CUDA_VERSION=12.1",
      "cudatoolkit=12.1", "12.1\ncuda 12.1", "cuda: 12.1\nProfile = 'minimal'\nlibrary_path: on");
  CAPTURE(typed);
  const Pin pin = parse_pin(decode_typed_file(typed, "pin"), "pin");
  REQUIRE(pin.requests.size() == 1);
  CHECK(pin.requests.front().spec() == "12.1");
}

TEST_CASE("nvcc's own number selects and installs the release that has that nvcc") {
  const Sandbox box;
  box.install({"12.1.0"});
  box.publish("12.1.1");
  box.pin(".", "V12.1.105\n");
  check_ending(box, ".cudaenv/shims/nvcc", 127, {"12.1.105 is not installed"});
  CHECK(box.output("cudaenv install; cudaenv lock; .cudaenv/shims/nvcc") == "nvcc 12.1.1");
  box.pin(".", "V12.1.66\n");
  CHECK(box.output(".cudaenv/shims/nvcc") == "nvcc 12.1.0");
  const Request request(toolkit_package(), "V12.1.105");
  CHECK(request.matches(InstallName::parse("12.1-conda").value()));
  CHECK(Request(toolkit_package(), "V10.2.89").version() == Version("10.2.89"));
  check_ending(box, "cudaenv exec --cuda 12.1.55 nvcc", 1, {"12.1.55 is not installed"});
  check_ending(box, "cudaenv uninstall V12.1.105", 1, {"is not installed"});
  CHECK(Request(toolkit_package(), "cu92").str() == "9.2");
  CHECK(Request(toolkit_package(), "cu12").str() == "12");
}

TEST_CASE("a wrong pin gets a short message with its line and never another toolkit") {
  const Sandbox box;
  box.install({"12.4.1"});
  const auto [typed, complaint] = GENERATE(table<std::string, std::string>({
      {"12.4\n11.8\n", ":2: CUDA is given twice"},
      {"12.4\ncudn 9\n", "did you mean `cudnn`?"},
      {"12.4\ncundn=9\n", "did you mean `cudnn`?"},
      {"12.4\nprofil minimal\n", "did you mean `profile`?"},
      {"lastest\n", "did you mean `latest`?"},
      {"\n/usr/local/cuda-12.4\n", ":2: "},
      {"12,4\n", ":1: "},
      {">=12.1\n", ":1: "},
      {"\"\"\n", ":1: "},
      {"cuda:\n", ":1: cuda needs a version"},
      {"# x\n<<<<<<< HEAD\n12.4\n=======\n11.8\n>>>>>>> old\n",
       ":2: this file has an unresolved merge conflict"},
      {utf16("12.4").substr(2), ":1: this file is binary, or is UTF-16"},
      {std::string(3'000'000, 'x'), ":1: the file is larger than"},
      {"\033[31m" + std::string(60'000, 'x'), ":1: "},
  }));
  box.pin(".", typed);
  const Outcome outcome = box.attempt(".cudaenv/shims/nvcc");
  CHECK(outcome.status == 1);
  CHECK(outcome.output.empty());
  CHECK_THAT(outcome.errors,
             has("/.cuda-version:") && has(complaint) && has("hint:") && !has("\033"));
  CHECK(outcome.errors.size() < 400);
}

TEST_CASE("a pin that is no file is not passed over") {
  const Sandbox box;
  box.install({"12.4.1"});
  const std::string maker = GENERATE("ln -s gone", "ln -s /dev/zero", "mkfifo", "mkdir");
  check_ending(box, maker + " .cuda-version; .cudaenv/shims/nvcc", 1, {".cuda-version is "});
}

TEST_CASE("a prompt notices an edited UTF-16 pin and names a fault once") {
  const std::string shell = GENERATE("bash", "zsh", "fish");
  CAPTURE(shell);
  const Sandbox box;
  box.install({"12.4.1", "11.8.0", "12.6.0"});
  box.pin("project", utf16("11.8\r\n"));
  write(box.home() / "next", utf16("12.6\r\n"));
  write(box.home() / "junk", noise(2'000'000));
  const Outcome outcome = box.type(shell, {"cd project", "nvcc", "cp ../next .cuda-version", "nvcc",
                                           "cp ../junk .cuda-version", "true", "true"});
  CHECK(lines_of(outcome.output) == Strings{"nvcc 11.8.0", "nvcc 12.6.0"});
  CHECK(count_of(outcome.errors, "warning") == 1);
}

TEST_CASE("another user's pin in a world-writable folder is ignored with a word") {
  const Sandbox box;
  if (box.attempt("touch given; chown 64001 given").status != 0) {
    skip("only root can give a file to another user");
    return;
  }
  box.install({"12.4.1", "11.8.0"});
  box.pin("shared", "11.8");
  box.output("mkdir shared/mine; chown 64001 shared/.cuda-version");
  CHECK(box.output("cd shared/mine; ~/.cudaenv/shims/nvcc") == "nvcc 11.8.0");
  box.output("chmod 1777 shared");
  for (const std::string nvcc : {"~/.cudaenv/shims/nvcc", "cudaenv exec nvcc"}) {
    const Outcome outcome = box.run("cd shared/mine; " + nvcc);
    CHECK(trim(outcome.output) == "nvcc 12.4.1");
    CHECK_THAT(outcome.errors, has("shared/.cuda-version is ignored"));
  }
  CHECK(count_of(box.type("bash", {"cd shared", "cd mine", "true"}).errors, "is ignored") == 1);
}

TEST_CASE("the search for a pin ends wherever it starts") {
  const Sandbox box;
  box.install({"12.4.1", "11.8.0"});
  box.pin("project", "11.8");
  const std::string nvcc = " ~/.cudaenv/shims/nvcc";
  CHECK(box.output("cd project; PWD=." + nvcc) == "nvcc 11.8.0");
  CHECK(box.output("mkdir gone; cd gone; rmdir ../gone;" + nvcc) == "nvcc 12.4.1");
  // Without its capabilities root is bound by modes like anyone else.
  const std::string unprivileged = ::geteuid() == 0 ? " setpriv --bounding-set=-all" : "";
  CHECK(box.output("mkdir -p project/shut/in; cd project/shut/in; chmod 0 ..\n"
                   "trap 'chmod 700 ~/project/shut' EXIT;" +
                   unprivileged + nvcc) == "nvcc 11.8.0");
}

TEST_CASE("config and machine files and locks get the same care") {
  Sandbox box;
  box.install({"12.4.1"});
  box.pin(".", "12.4\n");
  box.variables().erase("CUDAENV_MACHINE");
  write(
      box.home() / "My Node.json",
      utf16("// gpu partition\r\n{\"Schema\": 1,\r\n\t\"DRIVER\": \"470\", \"note\": \"x\"}\r\n"));
  const std::string config =
      GENERATE(as<std::string>(), "\uFEFFMachine:\u00A0\"~/My Node.json\" # x\r\n",
               utf16("machine='~/My Node.json'\r\nhost_compiler = off\r\n"));
  write(box.root() / "config", config);
  CHECK(box.attempt("cudaenv check 12.4").status == 3);
  box.output("cudaenv lock");
  write(box.home() / "cudaenv.lock",
        utf16(replace_all(read(box.home() / "cudaenv.lock"), "\n", "\r\n")));
  CHECK(box.attempt("cudaenv install --locked").status == 0);
}

TEST_CASE("a faulty config or machine file or lock is named with its line") {
  Sandbox box;
  box.install({"12.4.1"});
  box.pin(".", "12.4\n");
  box.variables()["CUDAENV_MACHINE"] = box.home() / "node.json";
  write(box.home() / "node.json", "{\"schema\": 1}");
  const std::string conflict = "\n<<<<<<< HEAD\nx\n=======\ny\n>>>>>>> theirs\n";
  const auto [file, content,
              complaint] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {".cudaenv/config", "source conda" + conflict, "merge conflict"},
      {".cudaenv/config", "\nmiror file:///x", "did you mean `mirror`?"},
      {"node.json", "{" + conflict, "merge conflict"},
      {"node.json", "{\"schema\": 1,\n\"drivers\": \"470\"}", "did you mean `driver`?"},
      {"node.json", "{\"schema\": 1,\n\"driver\": \"new\"}", "not a version"},
      {"node.json", "{\"schema\": 1,\n\"os\": \"beos\"}", "not linux"},
      {"node.json", "{\"os\": \"linux\",\n\"schema\": 2}", "upgrade cudaenv"},
      {"node.json", "{\"schema\": 1,\n\"other_gccs\": [\"new\"]}", "not a version"},
      {"node.json", "{\"schema\": 1, \"gcc\": \"9\",\n\"driver\": \"12.4\"}", "a version of CUDA"},
      {"cudaenv.lock", "schema 1" + conflict, "lock --update"},
  }));
  write(box.home() / file, content);
  check_ending(box, "cudaenv install", 1, {file + ":2: ", complaint});
}

TEST_CASE("a machine file may use nvidia-smi's names and keys of its own") {
  const Sandbox box;
  const std::string fields =
      GENERATE(R"("driver_version": "470", "cpus": 64)", R"("gpu_name": "K80")",
               R"("gpus": [{"compute_cap": "3.7"}], "libc": "musl")");
  box.set_machine(fields);
  CHECK(box.attempt("cudaenv check 12.4").status == 3);
}

TEST_CASE("a faulty config does not pass for having no site root") {
  const Sandbox box;
  write(box.root() / "config", "site-rots /opt/cudaenv\n");
  check_ending(box, "cudaenv exec true", 1, {"config:1", "did you mean `site-roots`?"});
}

TEST_CASE("a quotation mark in a machine file's comment does not lift the limit on nesting") {
  const Sandbox box;
  write(box.home() / "node.json", "// the one with the 24\" screen\n{\"schema\": 1, \"note\": " +
                                      std::string(30'000, '[') + std::string(30'000, ']') + "}");
  check_ending(box, "cudaenv check 12.4 --machine node.json", 1, {"nested more than 32 deep"});
}

}  // namespace cudaenv::test
