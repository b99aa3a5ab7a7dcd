#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

TEST_CASE("a secret in the mirror's address is in no output, and in no file that others can read") {
  const auto [user, path, query] =
      GENERATE(table<std::string, std::string, std::string>({{"bob:s3cret@", "", ""},
                                                             {"s3cret@", "", ""},
                                                             {"", "/t/s3cret", ""},
                                                             {"", "", "?token=s3cret"}}));
  const bool is_stored = GENERATE(true, false);
  Sandbox box;
  box.publish("12.4.1");
  publish_cudnn(box.mirror(), "9.1.0", {"12"});
  box.pin("p", "12.4\ncudnn 9\nprofile minimal\n");
  box.output("mkdir ../mirror/t; ln -s .. ../mirror/t/s3cret");
  const std::string address = replace_all(box.server().url(), "://", "://" + user) + path + query;
  box.variables()["CUDAENV_MIRROR"] = is_stored ? "" : address;
  std::string said;
  const auto run = [&](const std::string& command, int status) {
    const Outcome outcome = box.run("umask 022; cd p; cudaenv -v " + command, status);
    said += outcome.output + outcome.errors;
  };
  if (is_stored) {
    run("config set mirror '" + address + "'", 0);
  }
  for (const char* command : {"config", "config --json", "config get mirror", "list --remote cuda",
                              "update", "install -n --json", "lock", "install", "mirror ~/copy",
                              "ci --format sh", "recommend", "list --json"}) {
    run(command, 0);
  }
  said += box.attempt("cd p; cudaenv doctor --report").output;
  run("install 12.9 --json", 1);
  run("install --json --source '" + address + "'", 2);
  box.server().meddle(on("", {.status = 401}));
  run("install --force --json", 1);
  run("samples list", 1);
  CHECK_THAT(said, has("GET http://127.0.0.1") && has("401") && !has("s3cret"));
  CHECK(box.output("grep -rl s3cret . | xargs -r stat -c '%a %n' || :") ==
        (is_stored ? "600 ./.cudaenv/config" : ""));
  CHECK(box.output("find . -name '*s3cret*'").empty());
}

TEST_CASE("a token in the mirror's query goes with every request") {
  Sandbox box;
  box.publish("12.4.1");
  box.variables()["CUDAENV_MIRROR"] += "?token=s3cret";
  CHECK_THAT(box.run("cudaenv -v install 12.4 --profile minimal").errors,
             has(".json?***") && has(".tar.xz?***"));
  CHECK(box.output("cudaenv exec nvcc") == "nvcc 12.4.1");
}

TEST_CASE("a password that an earlier release has stored becomes private") {
  const Sandbox box;
  write(box.root() / "config", "schema 1\nmirror https://bob:s3cret@127.0.0.1:1\n");
  CHECK(box.output("chmod 644 .cudaenv/config; cudaenv list; stat -c %a .cudaenv/config") == "600");
}

TEST_CASE("micromamba gets a mirror's password in no argument") {
  Sandbox box;
  write(box.mirror() / "conda-forge/noarch/repodata.json", "{}");
  write_program(
      box.bin() / "micromamba",
      R"(echo "$* | $CUDAENV_CHANNEL" >> ~/calls; echo "cannot read $CUDAENV_CHANNEL/x" >&2; exit 1)");
  box.variables()["CUDAENV_MIRROR"] = replace_all(box.server().url(), "://", "://bob:s3cret@");
  CHECK_THAT(box.run("cudaenv -v install 12.4 --source conda", 1).errors,
             has("cannot read http://127") && !has("s3cret"));
  CHECK_THAT(box.output("cut -d'|' -f1 calls"), has("--channel") && !has("s3cret"));
  CHECK_THAT(box.output("cut -d'|' -f2 calls"), has("bob:s3cret@"));
}

}  // namespace
}  // namespace cudaenv::test
