#include "cudaenv/install/file_list.hpp"
#include "cudaenv/select/lock_file.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// A tarball of this build, laid out as the portable one is, and `sum` to go with it.
std::string pack_this_build(Sandbox& box) {
  box.variables()["INSTALL"] = source_directory() / "scripts/install";
  box.variables()["BUILD"] = build_directory();
  box.variables()["MIRROR"] = box.mirror();
  return box.output(R"sh(
    cmake --install "$BUILD" --prefix tree --strip > /dev/null
    tar -c tree | gzip -1 > cudaenv.tar.gz; rm -r tree
    sha256sum cudaenv.tar.gz > SHA256SUMS
    mkdir -p "$MIRROR"; cp cudaenv.tar.gz SHA256SUMS "$MIRROR"; cut -c1-64 SHA256SUMS)sh");
}

/// A made-up release in the mirror, every file of which prints `version`.
void publish_release(Sandbox& box, const std::string& version) {
  box.variables()["INSTALL"] = source_directory() / "scripts/install";
  Entries files;
  for (const char* name :
       {"bin/cudaenv", "libexec/cudaenv/a", "share/cudaenv/toolchain/a", "share/doc/cudaenv/a"}) {
    files.push_back(program(name, "echo " + version));
  }
  write(box.mirror() / "cudaenv.tar.gz", pack(under("top", files), "gnutar", "gzip"));
  box.output("cd ../mirror; sha256sum cudaenv.tar.gz > SHA256SUMS");
}

}  // namespace

TEST_CASE("the installer takes a file or an address, and an upgrade keeps all working") {
  Sandbox box;
  const std::string sum = pack_this_build(box);
  box.publish("12.4.1");
  check_ending(box, "dash \"$INSTALL\" cudaenv.tar.gz " + std::string(64, '0'), 1, {sum});
  CHECK(list_directory(box.home() / ".local").empty());
  box.output(
      "dash \"$INSTALL\" cudaenv.tar.gz " + sum +
      "\n.local/bin/cudaenv install 12.4; touch .local/libexec/cudaenv/stale .local/bin/mine\n"
      "echo old > .cudaenv/shims/.cudaenv-shim\n"
      "dash \"$INSTALL\" $CUDAENV_MIRROR/cudaenv.tar.gz $CUDAENV_MIRROR/SHA256SUMS");
  CHECK(box.output(".cudaenv/shims/nvcc") == "nvcc 12.4.1");
  CHECK(list_directory(box.home() / ".local") == Strings{"bin", "libexec", "share"});
  CHECK(list_directory(box.home() / ".local/bin") == Strings{"cudaenv", "mine"});
  CHECK_FALSE(is_present(box.home() / ".local/libexec/cudaenv/stale"));
  CHECK_THAT(box.output("man --warnings -M .local/share/man cudaenv 2>&1"),
             has("COMMANDS: SWITCH") && has("CUDAENV_MIRROR") && !has("warning:"));

  box.output(
      ".local/bin/cudaenv setup bash; mv .local 'new place'; 'new place/bin/cudaenv' setup bash");
  CHECK(box.output(". .bashrc; cudaenv use 12.4; cudaenv list --bare; nvcc") ==
        "12.4.1\nnvcc 12.4.1");
}

TEST_CASE("the installer keeps a root that is in share/cudaenv") {
  Sandbox box;
  box.variables()["CUDAENV_ROOT"] = box.home() / ".local/share/cudaenv";
  box.install({"12.4.1"});
  for (const std::string version : {"1", "2"}) {
    publish_release(box, version);
    box.output("dash \"$INSTALL\" ../mirror/cudaenv.tar.gz");
    CHECK(box.output("$CUDAENV_ROOT/toolchain/a; cudaenv exec nvcc") == version + "\nnvcc 12.4.1");
  }
}

TEST_CASE("the installer that fails halfway leaves the earlier release whole") {
  const std::string blocked = GENERATE("share/doc", "share/cudaenv/toolchain");
  Sandbox box;
  const std::string install = "dash \"$INSTALL\" ../mirror/cudaenv.tar.gz";
  publish_release(box, "1");
  box.output(fmt::format("{0}; rm -r .local/{1}; touch .local/{1}; cp -a .local before", install,
                         blocked));
  publish_release(box, "2");
  check_ending(box, install, 1, {"cannot replace"});
  CHECK(box.attempt("diff -r before .local").output.empty());
}

TEST_CASE("the installer shows no password or token in a message") {
  Sandbox box;
  publish_release(box, "1");
  box.variables()["HOST"] = box.server().url().substr(std::string("http://").size());
  const std::string zeros(64, '0');
  for (const std::string& words :
       Strings{"http://bob:SECRET@$HOST/none/", "http://bob:SECRET@$HOST/",
               "http://$HOST/t/SECRET/cudaenv.tar.gz", "http://$HOST/cudaenv.tar.gz?token=SECRET",
               "http://bob:SECRET@$HOST/cudaenv.tar.gz " + zeros, "ftp://bob:SECRET@$HOST/a"}) {
    CHECK_THAT(box.run("dash \"$INSTALL\" " + words + " 2>&1", 1).output,
               has("error: ") && !has("SECRET"));
  }
}

TEST_CASE("the installer and the action keep a password out of every program's arguments") {
  const std::string command =
      GENERATE("dash \"$INSTALL\" \"$INPUT_TARBALL\"", "\"${INSTALL%/*}/action\" locate");
  Sandbox box;
  publish_release(box, "1");
  box.variables()["INPUT_TARBALL"] =
      replace_all(box.server().url(), "://", "://bob:SECRET@") + "/cudaenv.tar.gz";
  // It notes its own arguments and the installer's.
  write_program(box.bin() / "curl",
                R"(cat /proc/$$/cmdline /proc/$PPID/cmdline | tr '\0' ' ' >> ~/seen
    PATH=${PATH#*:} exec curl "$@")");
  box.output("export RUNNER_TEMP=~/temp GITHUB_PATH=~/path; " + command);
  CHECK_THAT(read(box.home() / "seen"), has("scripts/install") && !has("SECRET"));
}

TEST_CASE("the installer picks a release's file by system and processor") {
  const auto [system, processor, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"Linux", "x86_64", "Installed linux-x86_64"},
      {"Linux", "aarch64", "Installed linux-aarch64"},
      {"MINGW64_NT-10.0-20348", "x86_64", "Installed windows-x86_64"},
      {"Linux", "riscv64", "has no cudaenv-*-linux-riscv64.tar.gz"},
  }));
  Sandbox box;
  box.variables()["INSTALL"] = source_directory() / "scripts/install";
  write_program(box.bin() / "uname",
                fmt::format("[ $1 = -s ] && echo {} || echo {}", system, processor));
  for (const std::string platform : {"linux-aarch64", "linux-x86_64", "windows-x86_64"}) {
    const Entries files = under("top", {program("bin/cudaenv", "echo " + platform),
                                        {"libexec/cudaenv/a"},
                                        {"share/cudaenv/a"},
                                        {"share/doc/cudaenv/a"}});
    const bool is_zip = platform.starts_with("windows");
    write(box.mirror() / fmt::format("cudaenv-1.0-{}.{}", platform, is_zip ? "zip" : "tar.gz"),
          is_zip ? pack(files, "zip", "none") : pack(files, "gnutar", "gzip"));
  }
  box.output("cd ../mirror; sha256sum cudaenv-* > SHA256SUMS");
  const int status = expected.starts_with("Installed") ? 0 : 1;
  CHECK_THAT(box.run("dash \"$INSTALL\" ../mirror 2>&1", status).output, has(expected));
  CHECK_THAT(box.run("dash \"$INSTALL\" $CUDAENV_MIRROR/ 2>&1", status).output, has(expected));
}

TEST_CASE("the action takes a released tarball, and then neither compiles nor caches a build") {
  Sandbox box;
  pack_this_build(box);
  box.variables()["ACTION"] = source_directory() / "scripts/action";
  const std::string locate =
      "export RUNNER_TEMP=~/temp GITHUB_PATH=~/path GITHUB_OUTPUT=~/output "
      "INPUT_TARBALL=$CUDAENV_MIRROR/cudaenv.tar.gz; \"$ACTION\" locate\n";
  check_ending(box, "export INPUT_SHA256=" + std::string(64, '0') + "; " + locate, 1,
               {"has the sha256"});
  CHECK(box.output(locate + "PATH=$(cat path):/usr/bin:/bin; INPUT_CUDA=12.4 \"$ACTION\" prepare; "
                            "command -v cudaenv") == box.home() / "temp/cudaenv-tool/bin/cudaenv");
  CHECK_THAT(read(box.home() / "output"), has("key=cudaenv-1-") && !has("key=cudaenv-tool"));
}

TEST_CASE("what an earlier release has stored still opens") {
  const Path fixtures = source_directory() / "tests/fixtures/releases";
  const std::string release = GENERATE_COPY(from_range(list_directory(fixtures)));
  CAPTURE(release);
  Sandbox box;
  box.variables().erase("CUDAENV_MACHINE");
  box.variables()["STORED"] = fixtures / release;
  box.output("tar -xzf \"$STORED\"; cudaenv rehash");
  CHECK(box.output("cudaenv list --bare") == "12.4.1\n11.8.0\ncudnn 9.1.0-cuda12");
  CHECK(box.output("cudaenv list --json | jq '[.installed[].size > 0] | all'") == "true");
  CHECK(box.output(".cudaenv/shims/nvcc") == "nvcc 11.8.0");
  CHECK(box.output(". .cudaenv/versions/cuda/12.4.1/activate; nvcc") == "nvcc 12.4.1");
  CHECK_THAT(box.output("cudaenv current"), has("550.54.15"));
  CHECK(box.output("cd project; cudaenv install --locked; cudaenv exec nvcc") == "nvcc 12.4.1");
  const std::string lock = read(box.home() / "project/cudaenv.lock");
  CHECK_THAT(box.output("cd project; cudaenv lock 2>&1"), has("unchanged"));
  CHECK(read(box.home() / "project/cudaenv.lock") == lock);
  CHECK(check_files(box.toolkit("12.4.1"), CheckDepth::hashes).faults.empty());
  CHECK(box.server().take_requests().empty());
}

TEST_CASE("a lock of schema 1 opens whole, with what its comments say") {
  Sandbox box;
  box.variables()["STORED"] = source_directory() / "tests/fixtures/releases/0.2.0-d954b29.tar.gz";
  box.output("tar -xzf \"$STORED\" conda-project");
  const Path file = box.home() / "conda-project/cudaenv.lock";
  const std::string rewritten = box.output(
      R"sh(sed -E 's/^schema 1/schema 2/; s/  # archives: / archives=/; s/  # (.*) \.(.*)/ subdir=\1 format=\2/' conda-project/cudaenv.lock)sh");
  CHECK_THAT(rewritten, has(" archives=16") && has(" subdir=noarch format=conda"));
  CHECK(read_lock(file).value().text() == rewritten + "\n");
  CHECK(json_column(box.output("cd conda-project; cudaenv install --locked -n --json"),
                    "/installs/0/archives", "sha256")
            .size() == 16);
  check_ending(box,
               "cd conda-project; sed -i /cuda-nvvm-tools/d cudaenv.lock; cudaenv install --locked",
               1, {"15 of its 16 archives"});
}

TEST_CASE("a project's record of schema 1 keeps its toolkit, and is written anew once") {
  Sandbox box;
  box.variables()["STORED"] = source_directory() / "tests/fixtures/releases/0.2.0-d954b29.tar.gz";
  box.output(
      R"sh(tar -xzf "$STORED"; sed -i "s|^folder .*/home/|folder $HOME/|" .cudaenv/projects/*)sh");
  const std::string projects = "cudaenv list cuda --json | jq -r '.installed[0].projects[]'";
  const Strings both{box.home() / "project", box.home() / "unpinned"};
  CHECK(lines_of(box.output(projects)) == both);
  CHECK(box.output("cudaenv global; cd unpinned; cudaenv run nvcc") == "11.8.0\nnvcc 12.4.1");
  CHECK(lines_of(box.output(projects)) == both);
  CHECK(box.output("head -qn 1 .cudaenv/projects/* | sort") == "schema 1\nschema 2");
}

TEST_CASE("the first command of an upgraded cudaenv replaces the root's shim") {
  Sandbox box;
  box.install({"12.4.1"});
  box.pin("p", "12.4\narch 80");
  write_program(box.root() / "shims/.cudaenv-shim", "echo old");
  write(box.root() / "shims/.stamp", "schema 1\nstamp 1\n");
  box.output(GENERATE("cudaenv init bash", "cudaenv current", "cudaenv list"));
  CHECK(box.output("cd p; ~/.cudaenv/shims/nvcc") == "nvcc 12.4.1");
}

TEST_CASE("a shim that cannot read a pin hands over to the shim of a cudaenv that has changed") {
  Sandbox box;
  box.install({"12.4.1"});
  box.pin("p", "schema 9\n12.4");
  check_ending(box, "cd p; ~/.cudaenv/shims/nvcc -V", 1, {"schema"});
  write_program(box.home() / "new er/cudaenv-shim", "echo \"$@\"");
  const std::string stamp = read(box.root() / "shims/.stamp");
  const auto name_original = [&](const Path& shim) {
    write(box.root() / "shims/.stamp", stamp.substr(0, stamp.find('/')) + shim.string() + "\n");
  };
  name_original(box.home() / "new er/cudaenv-shim");
  const std::string words = box.output("cd p; ~/.cudaenv/shims/nvcc -V");
  CHECK(words == fmt::format("{0} {0}/shims/nvcc -V", box.root().string()));
  CHECK(box.output((build_directory() / "libexec/cudaenv/cudaenv-shim ").string() + words) ==
        "nvcc 12.4.1 -V");
}

}  // namespace cudaenv::test
