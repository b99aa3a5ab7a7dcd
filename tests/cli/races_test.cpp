#include <cerrno>
#include <thread>

#include "cudaenv/install/file_list.hpp"
#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

Strings kinds_of_lock() {
  return {"", fmt::format("FAULT_NO_FLOCK={}", ENOSYS),
          fmt::format("FAULT_NO_FLOCK={0} FAULT_NO_LOCKF={0}", ENOLCK)};
}

/// Holds back nvcc's archive until a script succeeds.
Server::Meddler until(const Sandbox& box, const std::string& script) {
  return [&box, script](const std::string& path) -> std::optional<Fault> {
    for (int tries = 0; contains_text(path, "cuda_nvcc-") && tries < 400; ++tries) {
      if (box.attempt(script).status == 0) {
        break;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return std::nullopt;
  };
}

}  // namespace

TEST_CASE("eight installs make one download and say whom they wait for", "[installer]") {
  const std::string faults = GENERATE(from_range(kinds_of_lock()));
  CAPTURE(faults);
  Sandbox box;
  box.publish("12.4.1");
  box.server().meddle(until(box, "test $(cat said.* | grep -c Waiting) = 7"));
  box.output("for i in 1 2 3 4 5 6 7 8; do " + with_faults(faults) +
             "cudaenv install 12.4 2> said.$i & echo $! > pid.$i; done\n"
             "for job in $(cat pid.*); do wait $job; done");
  CHECK(box.server().take_requests("cuda_nvcc-").size() == 1);
  const std::string winner = box.output("file=$(grep -l ^Installed said.*); cat pid.${file#*.}");
  CHECK(count_of(box.output("cat said.*"), "(process " + winner + " on ") == 7);
  CHECK(check_files(box.toolkit("12.4.1"), CheckDepth::hashes).faults.empty());
  CHECK(unfinished_work(box).empty());
  CHECK(box.output("~/.cudaenv/shims/nvcc") == "nvcc 12.4.1");
}

TEST_CASE("a dead holder of a lock blocks nobody", "[installer]") {
  const std::string install =
      with_faults(GENERATE(from_range(kinds_of_lock()))) + "cudaenv install 12.4";
  Sandbox box;
  box.publish("12.4.1");
  box.server().meddle(until(box, "kill -KILL $(cat pid)"));
  CHECK(box.attempt("echo $$ > pid; exec " + install).status == 137);
  CHECK(json_at(box.output("cudaenv list --json"), "/installed") == "[]");
  box.server().meddle({});
  const Outcome next = box.attempt(install);
  CHECK(next.status == 0);
  CHECK_THAT(next.errors, !has("Waiting"));
  CHECK(unfinished_work(box).empty());
}

TEST_CASE("with no locks at all, a holder on another host is waited for until it falls silent") {
  const Sandbox box;
  box.publish("12.4.1");
  const std::string holder = ".cudaenv/work/cuda-12.4.1.lock.held/7+1+elsewhere+node2";
  write(box.home() / holder, "");
  box.output(with_faults(kinds_of_lock().back()) +
             "cudaenv install 12.4 2> said &\n"
             "until grep -q Waiting said; do kill -0 $!; sleep 0.05; done\n"
             "test ! -e .cudaenv/versions; touch -c -d yesterday " +
             holder + "; wait $!");
  CHECK(is_folder(box.toolkit("12.4.1")));
}

TEST_CASE("install and uninstall and clean and shims run together", "[installer]") {
  const Sandbox box;
  box.install({"11.8.0"});
  box.publish("12.4.1");
  box.output(R"sh(
    repeat() { for turn in $(seq "$1"); do "${@:2}" 2>> said || :; done; }
    repeat 8 cudaenv install 12.4 --profile minimal &
    repeat 6 cudaenv install 12.4 --with gdb &
    repeat 6 cudaenv install 11.8 --force &
    { until test -d .cudaenv/versions/cuda/12.4.1; do sleep 0.05; done; repeat 20 cudaenv uninstall 12.4; } &
    repeat 20 cudaenv clean > /dev/null &
    while jobs -r | grep -q .; do .cudaenv/shims/nvcc >> ran 2>&1 || :; done; wait)sh");
  CHECK(box.output("sort -u ran") == "nvcc 11.8.0");
  CHECK(box.run("grep error: said | grep -v -e 'is not installed' -e 'was removed while'", 1)
            .output.empty());
  CHECK_THAT(read(box.home() / "said"), has("Installed CUDA 12.4.1") &&
                                            has("Installed CUDA 11.8.0") &&
                                            has("Removed CUDA 12.4.1"));
  for (const std::string& name : list_directory(box.toolkit(""))) {
    CHECK(check_files(box.toolkit(name), CheckDepth::hashes).faults.empty());
  }
  CHECK(unfinished_work(box).empty());
}

TEST_CASE("a file that a job holds open on NFS blocks no later command") {
  const Sandbox box;
  box.install({"12.4.1"});
  write(box.toolkit("12.4.1") / "bin/.nfs0001", "");
  check_ending(box, with_faults("") + "cudaenv uninstall 12.4 --force", 0, {"Removed"});
  check_ending(box, with_faults("") + "cudaenv install 12.4", 0, {"is left for now", "Installed"});
  box.output("cudaenv clean");
  CHECK(unfinished_work(box).empty());
}

TEST_CASE("clean drops leftovers and spares what is in use") {
  Sandbox box;
  box.install({"11.8.0"});
  box.publish("12.4.1");
  write(box.root() / "cache/downloads/cuda-12.0.0/a.part", std::string(5000, 'x'));
  write(box.root() / "work/cuda-12.0.0.staging/0/bin/nvcc", "x");
  CHECK(json_column(box.output("cudaenv clean --dry-run --json"), "/leftovers", "size") ==
        Strings{"1", "5000"});
  box.server().meddle(until(box, "cudaenv clean > dropped 2> said"));
  box.output("cudaenv install 12.4");
  CHECK_THAT(read(box.home() / "dropped"), has("cuda-12.0.0") && !has("12.4.1"));
  CHECK_THAT(read(box.home() / "said"), has("cuda-12.4.1 is in use"));
  CHECK(box.server().take_requests("cuda_nvcc-linux-x86_64-12.4").size() == 1);
  check_ending(box, "cudaenv clean", 0, {"nothing to clean"});
}

TEST_CASE("uninstall and clean never follow a link out of the root") {
  const Sandbox box;
  box.install({"12.4.1"});
  const auto [link, status] = GENERATE(table<std::string, int>({
      {"versions/cuda/12.4.1/bin/door", 0},
      {"versions/cuda/12.0.0", 0},
      {"versions/cudnn", 1},
      {"cache/downloads", 0},
      {"cache/downloads/cuda-12.0.0", 0},
      {"work/cuda-12.0.0.staging", 0},
      {"work/cuda-12.0.0.removed", 0},
  }));
  CAPTURE(link);
  write(box.home() / "outside/9.1.0-cuda12/precious", "x");
  box.output(fmt::format("rm -rf .cudaenv/{0}; ln -s ~/outside .cudaenv/{0}", link));
  const std::string before = box.output("find outside");
  const std::string specs = link == "versions/cudnn"         ? "cudnn 9"
                            : link == "versions/cuda/12.0.0" ? "12.0"
                                                             : "12.4";
  check_ending(box, "cudaenv clean && cudaenv uninstall --force " + specs, status, {});
  CHECK(box.output("find outside") == before);
}

}  // namespace cudaenv::test
