// A shim that has kept its target must do what one with no cache does.

#include "support/runfiles.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// `call` prints all that the shim's program gets. `fresh` does so with no cache, and `warm` leaves
/// one that the next call uses.
constexpr const char* k_shim_calls = R"sh(
  root=~/.cudaenv cuda=~/.cudaenv/versions/cuda bin=~/../bin
  call() { $root/shims/nvcc x 2>&1 || echo "status $?"; }
  fresh() { rm -rf $root/cache/shims; call; }
  kept() { stat -c '%n %i %y' $root/cache/shims/*; }
  warm() {
    call >/dev/null; call >/dev/null
    local before; before=$(kept); call; [ "$(kept)" = "$before" ]
  }
  gcc_named() { printf '#!/bin/sh\n' | tee $bin/g++-$1 >$bin/gcc-$1; chmod +x $bin/g*-$1; }
  limit_gcc() {
    mkdir -p $cuda/12.4.0/include/crt
    printf '\n#if __GNUC__ > %s\n#error -- unsupported GNU\n' $1 >$cuda/12.4.0/include/crt/host_config.h
  }
  cd project/a/b
)sh";

/// A project on CUDA 12.4.0 and cuDNN. `theirs` is a toolkit that is not cudaenv's.
void prepare_shim_calls(const Sandbox& box) {
  box.install({"12.4.0", "12.9.1"});
  box.install_cudnn("9.1.0", {"12"});
  box.pin("project", "12.4\ncudnn 9\n");
  make_directories(box.home() / "project/a/b");
  write(box.home() / "files.tar", pack(flat_toolkit("11.8.89"), "gnutar", "none"));
  box.output("mkdir theirs; tar -C theirs -xf files.tar");
  for (const Path& toolkit :
       {box.toolkit("12.4.0"), box.toolkit("12.9.1"), box.home() / "theirs"}) {
    write_program(toolkit / "bin/nvcc", R"(echo "$0 $*"; env -u _)");
  }
}

struct ShimChange {
  const char* what;
  const char* setup;
  const char* change;
};

constexpr std::array<ShimChange, 26> k_shim_changes{{
    {"a pin, with its size and time kept", "cp -p ../../.cuda-version ~/old",
     "printf '12.9\\ncudnn 9\\n' 1<>../../.cuda-version; touch -r ~/old ../../.cuda-version"},
    {"a nearer pin", "", "echo 12.9 >../.cuda-version"},
    {"an empty pin in place of none", "", ": >.cuda-version"},
    {"a pin that has become a pipe", "", "rm ../../.cuda-version; mkfifo ../../.cuda-version"},
    {"the global choice", "rm ../../.cuda-version", "echo 12.9 >$root/version"},
    {"another folder", "mkdir ~/other; echo 12.9 >~/other/.cuda-version", "cd ~/other"},
    {"a pin above a linked folder",
     "mkdir -p ~/disk ~/linked; ln -s ~/disk ~/linked/p; cd ~/linked/p",
     "echo 12.9 >~/linked/.cuda-version"},
    {"a newer install", "", "cp -a $cuda/12.4.0 $cuda/12.4.1"},
    {"a removed install", "", "mv $cuda/12.4.0 ~/gone"},
    {"which install is automatic", "cp -a $cuda/12.4.0 $cuda/12.4.1",
     "printf 'schema 1\\nautomatic 9\\n' >$cuda/12.4.1/.cudaenv/arrival"},
    {"a removed lock", "cudaenv -q lock; cp -a $cuda/12.4.0 $cuda/12.4.1", "rm ../../cudaenv.lock"},
    {"a program's mode", "", "chmod -x $cuda/12.4.0/bin/nvcc"},
    {"a library's programs", "", "mkdir $root/versions/cudnn/9.1.0-cuda12/bin"},
    {"the toolkit's limit for gcc", "gcc_named 5; limit_gcc 99", "limit_gcc 5"},
    {"a better gcc", "gcc_named 5; limit_gcc 6", "gcc_named 6"},
    {"what g++ leads to",
     "gcc_named 5; gcc_named 98; limit_gcc 6; ln -s g++-5 $bin/g++; ln -s gcc-5 $bin/gcc",
     "ln -sf g++-98 $bin/g++"},
    {"a setting", "gcc_named 5", "echo host-compiler g++-5 >$root/config"},
    {"a site root's installs", "mkdir -p ~/site/versions/cuda; export CUDAENV_SITE_ROOTS=~/site",
     "cp -a $cuda/12.4.0 ~/site/versions/cuda/12.4.1"},
    {"a linked toolkit's version", "cudaenv -q link ~/theirs; echo 11.8 >../../.cuda-version",
     "echo '#define CUDA_VERSION 12000' >~/theirs/include/cuda.h"},
    {"the system's toolkit", "echo system >../../.cuda-version; PATH=~/mine:~/theirs/bin:$PATH",
     "cp -a ~/theirs/bin ~/mine"},
    {"the root's other name", "ln -s $root ~/named; export CUDAENV_ROOT=~/named", "rm ~/named"},
    {"an activation", "", "eval \"$(cudaenv env 12.9)\""},
    {"a value that an activation has set", "eval \"$(cudaenv env)\"", "CUDNN_HOME=/mine"},
    {"an empty list in place of none", "", "export CPATH="},
    {"no PATH", "", "export -n PATH"},
    {"a variable that the shim passes on", "", "export ANYTHING=1"},
}};

TEST_CASE("a shim notices every change at its next call") {
  const ShimChange& row = GENERATE(from_range(k_shim_changes));
  INFO(row.what);
  const Sandbox box;
  prepare_shim_calls(box);
  box.output(fmt::format("{}{}\nwarm >~/before\n{}\ncall >~/after; fresh >~/expected", k_shim_calls,
                         row.setup, row.change));
  CHECK(read(box.home() / "after") == read(box.home() / "expected"));
  CHECK(read(box.home() / "after") != read(box.home() / "before"));
}

TEST_CASE("a shim with a cache asks the system all that one without asks", "[native]") {
  const ShimChange& row = GENERATE(from_range(k_shim_changes));
  INFO(row.what);
  const Sandbox box;
  prepare_shim_calls(box);
  box.output(std::string(k_shim_calls) + row.setup + R"sh(
    asked() {
      strace -o ~/trace -e trace=%file,uname $root/shims/nvcc x >/dev/null
      sed -nE '1d; /^execve/q; s/^(\w+)\([^"]*"([^"]*)".*/\1 \2/p' ~/trace | grep -vE '/cache|/proc/self/ns' | sort -u
    }
    call >/dev/null; rm -rf $root/cache/shims
    asked | grep -v '/.cudaenv/versions$' >~/expected; cp ~/trace ~/first
    asked | grep -v '/.cudaenv/versions$' >~/after)sh");
  CHECK_THAT(read(box.home() / "first"), has("O_CREAT"));
  CHECK_THAT(read(box.home() / "trace"), !has("O_CREAT"));
  CHECK_THAT(read(box.home() / "after"), has(".cuda-version"));
  CHECK(read(box.home() / "after") == read(box.home() / "expected"));
}

TEST_CASE("a shim notices each variable that it sets or that the manual names") {
  Sandbox box;
  prepare_shim_calls(box);
  box.variables()["DOCS"] = source_directory() / "docs";
  const Strings results = lines_of(box.output(std::string(k_shim_calls) + R"sh(
    echo 'arch 80' >>../../.cuda-version; gcc_named 5; limit_gcc 5
    warm >~/before; cp -a $root/cache/shims ~/kept
    names=$(grep -hoE '\b[A-Z]+(_[A-Z]+)+\b|\bCUDA[A-Z]+\b|\b(CC|CXX)\b' ~/before \
      "$DOCS"/reference/files.md "$DOCS"/concepts/{switching,compilers}.md | sort -u)
    for name in $(grep -v ^LD_PRELOAD <<<"$names"); do
      rm -rf $root/cache/shims; cp -a ~/kept $root/cache/shims
      (export $name=12.9; [ "$(call)" = "$(fresh)" ] && echo "same $name" || echo "stale $name")
    done)sh"));
  CHECK(contains(results, "same CUDAENV_VERSION"));
  CHECK(contains(results, "same NVCC_CCBIN"));
  CHECK_THAT(join(results, "\n"), !has("stale "));
}

TEST_CASE("a shim notices that it runs as another processor", "[native]") {
  Sandbox box;
  prepare_shim_calls(box);
  box.variables().erase("CUDAENV_PLATFORM");
  check_ending(box, std::string(k_shim_calls) + "warm; setarch linux32 $root/shims/nvcc", 1,
               {"there is no CUDA for the platform"});
}

TEST_CASE("a shim keeps nothing that took a warning or a program's answer") {
  const Sandbox box;
  prepare_shim_calls(box);
  const auto [setup, expected] = GENERATE(table<std::string, std::string>({
      {"export CUDAENV_SITE_ROOTS=/no/such/root", "warning: the site root"},
      {"limit_gcc 5; printf '#!/bin/sh\\necho 5.5.0' >~/mine; chmod +x ~/mine; export CXX=~/mine",
       "NVCC_PREPEND_FLAGS=-ccbin="},
  }));
  const std::string last = box.output(k_shim_calls + setup + "\ncall >~/1; call >~/2; call");
  CHECK_THAT(last, has(expected));
  CHECK(list_directory(box.root() / "cache/shims").empty());
}

TEST_CASE("a shim with a cache still notes the use that prune goes by") {
  const Sandbox box;
  prepare_shim_calls(box);
  const std::string change = GENERATE("touch -d '2 hours ago' $root/usage/*", "rm $root/usage/*");
  CHECK(box.output(fmt::format("{}warm >~/before; {}; call >~/after\n"
                               "find $root/usage -type f -mmin -30 | wc -l",
                               k_shim_calls, change)) == "1");
}

TEST_CASE("a container notes its own use beside the host's", "[native]") {
  const Sandbox box;
  const std::string contained = "unshare --map-root-user --pid --fork --mount-proc ";
  if (box.attempt(contained + "true").status != 0) {
    skip("there are no user namespaces");
    return;
  }
  prepare_shim_calls(box);
  const std::string count = "ls $root/usage | wc -l; ";
  const Strings counts = lines_of(box.output(k_shim_calls + ("warm >~/1; " + count) + contained +
                                             "$root/shims/nvcc >~/2; " + count));
  CHECK(std::stoi(counts.at(1)) == std::stoi(counts.at(0)) + 1);
}

TEST_CASE("a shim finds its root when a link or a script's first line names it", "[native]") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.output(R"sh(mkdir -p a/b; ln -s ~/.cudaenv/shims/nvcc a/b/nvcc
    echo "#!$HOME/.cudaenv/shims/nvcc" >a/b/script; chmod +x a/b/script)sh");
  CHECK(box.output("cd a; HOME=/nowhere b/nvcc") == "nvcc 12.4.1");
  CHECK(box.output("cd a; HOME=/nowhere b/script") == "nvcc 12.4.1 b/script");
}

TEST_CASE("a shim's cache that is damaged, or from another build of it, is written again") {
  const Sandbox box;
  prepare_shim_calls(box);
  const std::string damage =
      GENERATE(": >$file", "truncate -s -1 $file", "truncate -s 200 $file",
               "sed -i s/12.4.0/12.9.1/g $file", "touch $root/shims/.cudaenv-shim");
  INFO(damage);
  box.output(
      fmt::format("{}warm >~/before; file=$(echo $root/cache/shims/*); {}\n"
                  "kept >~/damaged; call >~/after; kept >~/mended",
                  k_shim_calls, damage));
  CHECK(read(box.home() / "after") == read(box.home() / "before"));
  CHECK(read(box.home() / "mended") != read(box.home() / "damaged"));
}

TEST_CASE("a shim works where it cannot keep a cache, and calls at the same time agree") {
  const Sandbox box;
  prepare_shim_calls(box);
  const std::string hindrance =
      GENERATE("rm -r $root/cache; touch $root/cache",
               "file=$(echo $root/cache/shims/*); rm $file; mkdir -p $file/in", "true");
  CHECK(box.output(fmt::format(R"sh({}warm >~/before; {}
    for turn in $(seq 20); do
      for version in 12.4.0 12.9.1; do
        CUDAENV_VERSION=$version call | grep -c "^$cuda/$version/bin/nvcc x" &
      done
    done | grep -cx 1)sh",
                               k_shim_calls, hindrance)) == "40");
}

TEST_CASE("a shim's cache is private, holds no password, and has a limit") {
  Sandbox box;
  prepare_shim_calls(box);
  box.variables()["CUDAENV_MIRROR"] = "http://me:hunter2@127.0.0.1:1";
  box.variables()["TOKEN"] = "hunter2";
  write(box.root() / "config", "mirror http://me:hunter2@127.0.0.1:1\n");
  box.output(std::string(k_shim_calls) + "warm");
  CHECK(box.output("stat -c %a .cudaenv/cache/shims") == "700");
  CHECK_THAT(box.output("cat .cudaenv/cache/shims/*"), has("schema 1") && !has("hunter2"));
  box.output(std::string(k_shim_calls) + "for n in $(seq 300); do mkdir $n; (cd $n; call); done");
  CHECK(list_directory(box.root() / "cache/shims").size() <= 256);
}

TEST_CASE("a shim keeps no private folder in a root that others can read") {
  const Sandbox box;
  prepare_shim_calls(box);
  box.output("mv .cudaenv site; chmod a+rx .. . site");
  if (!others_can_read(box.home() / "site")) {
    skip("other users cannot reach the temporary folder");
    return;
  }
  const std::string calls = std::string(k_shim_calls) + "root=~/site; call; call; call";
  CHECK_THAT(box.output(calls), has("site/versions/cuda/12.4.0/bin/nvcc x"));
  CHECK_FALSE(is_present(box.home() / "site/cache/shims"));
  box.output("chmod go-rx site");
  box.output(calls);
  CHECK(list_directory(box.home() / "site/cache/shims").size() == 1);
}

TEST_CASE("a shim neither reads nor writes another user's cache") {
  const Sandbox box;
  if (box.attempt("touch given; chown 64001 given").status != 0) {
    skip("only root can give files away");
    return;
  }
  prepare_shim_calls(box);
  const std::string calls = k_shim_calls;
  CHECK(box.output(calls + "warm >~/before; chown 64001 $root/cache/shims/*; call >~/after\n"
                           "find $root/cache/shims -uid 64001")
            .empty());
  box.output(calls + "chown 64001 $root/versions; fresh; call");
  CHECK_FALSE(is_present(box.root() / "cache/shims"));
}

}  // namespace
}  // namespace cudaenv::test
