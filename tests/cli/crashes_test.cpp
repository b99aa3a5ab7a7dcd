#include <atomic>
#include <chrono>
#include <random>
#include <thread>

#include "cudaenv/install/file_list.hpp"
#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr const char* k_every_file =
    "find . -path ./saved -prune -o ! -type d ! -path '*/work/*.lock' ! -path '*/usage/*' ! -name "
    ".stamp "
    "! -name .cudaenv-shim -printf '%p %m %l\\n' | sort\n"
    "find . -path ./saved -prune -o -type f ! -path '*/work/*.lock' ! -path '*/usage/*' ! -name "
    ".stamp "
    "! -name .cudaenv-shim -print | sort | xargs cksum";

constexpr const char* k_installed =
    "cudaenv list --json | jq -c '[.installed[] | .name, .components]'";

/// Kills one command again and again, each time from the same start.
class Crashes {
 public:
  /// After a kill, `look` has to print what it did before the command or does after it.
  Crashes(const std::string& preparation, std::string command, std::string look,
          std::string faults = "")
      : m_command(std::move(command)), m_look(std::move(look)), m_faults(std::move(faults)) {
    m_box.install({"11.8.0"});
    m_box.publish("12.4.1");
    m_box.output(preparation + "\nmkdir saved; cp -a .[a-z]* saved");
    m_states = {m_box.output(m_look)};
    const auto start = std::chrono::steady_clock::now();
    m_box.output(with_faults(m_faults + " FAULT_LOG=saved/log") + m_command);
    m_duration = std::chrono::steady_clock::now() - start;
    m_calls = lines_of(read(m_box.home() / "saved/log"));
    m_states.push_back(m_box.output(m_look));
    m_end = m_box.output(k_every_file);
  }

  void also_allow(const std::string& state) { m_states.push_back(state); }
  const Strings& calls() const { return m_calls; }

  void check_all() {
    // Threads shuffle the early calls, but not those from the first sync on, which publish.
    std::size_t kills = 0;
    bool publishing = false;
    for (std::size_t index = 0; index < m_calls.size(); ++index) {
      const std::string kind = m_calls[index].substr(0, 4);
      publishing = publishing || kind == "sync" || m_calls.size() < 60;
      const bool new_phase = index == 0 || !m_calls[index - 1].starts_with(kind);
      if (index == 0 || (publishing && (new_phase || kind == "rena"))) {
        kills += kill_at(index + 1) ? 1 : 0;
      }
    }
    CHECK(kills >= 3);
    std::mt19937_64 random(test_setting("CUDAENV_TEST_SEED", 1));
    for (std::uint64_t left = test_setting("CUDAENV_TEST_KILLS", 2); left > 0;) {
      const double moment = std::uniform_real_distribution(0.01, 1.0)(random) * m_duration.count();
      const bool hit = left % 2 == 0 ? kill_at(1 + (random() % m_calls.size()))
                                     : kill(fmt::format("timeout --signal=KILL {:.5f} ", moment));
      left -= hit ? 1 : 0;
    }
  }

 private:
  bool kill_at(std::size_t call) { return kill(fmt::format("FAULT_KILL_AT={} ", call)); }

  /// Returns whether the kill came in time.
  bool kill(const std::string& killer) {
    INFO(killer << m_command);
    m_box.output("rm -rf .[a-z]* cudaenv.lock; cp -a saved/.[a-z]* .");
    if (m_box.attempt(with_faults(m_faults) + killer + m_command).status == 0) {
      return false;
    }
    const std::string state = m_box.output(m_look);
    INFO(state);
    CHECK(contains(m_states, state));
    for (const std::string& name : list_directory(m_box.toolkit(""))) {
      CHECK(check_files(m_box.toolkit(name), CheckDepth::hashes).faults.empty());
    }
    CHECK(m_box.output("cd /; CUDAENV_VERSION=11.8 ~/.cudaenv/shims/nvcc") == "nvcc 11.8.0");
    if (m_box.output(k_every_file) != m_end || !unfinished_work(m_box).empty()) {
      const Outcome next = m_box.run(m_command);
      INFO(next.errors);
      CHECK(next.status == 0);
      CHECK_THAT(next.errors, !has("Waiting"));
      CHECK(m_box.output(k_every_file) == m_end);
      CHECK(unfinished_work(m_box).empty());
    }
    return true;
  }

  Sandbox m_box;
  std::string m_command;
  std::string m_look;
  std::string m_faults;
  Strings m_states;
  Strings m_calls;
  std::string m_end;
  std::chrono::duration<double> m_duration{};
};

constexpr const char* k_install = "cudaenv install 12.4 --profile minimal";

}  // namespace

TEST_CASE("a killed install loses nothing", "[installer]") {
  Crashes crashes("", k_install, k_installed);
  const Strings& calls = crashes.calls();
  const auto published = std::ranges::find_if(
      calls, [](const std::string& call) { return matches_glob(call, "rename */cuda/12.4.1"); });
  REQUIRE(published != calls.end());
  // Nothing is written between the sync and the rename.
  const auto synced = std::find(calls.begin(), published, "sync all");
  CHECK(synced != published);
  CHECK(std::find(synced, published, "write ") == published);
  crashes.check_all();
}

TEST_CASE("a killed addition of components loses nothing") {
  Crashes(k_install, "cudaenv install 12.4 --with cublas,gdb", k_installed).check_all();
}

TEST_CASE("a killed reinstall loses nothing") {
  Crashes(std::string(k_install) + " --with gdb", "cudaenv install 12.4 --force", k_installed)
      .check_all();
}

TEST_CASE("a killed reinstall loses nothing where two folders cannot be exchanged") {
  Crashes crashes(std::string(k_install) + " --with gdb", "cudaenv install 12.4 --force",
                  "cudaenv list --json | jq -c '[.installed[].name]'", "FAULT_NO_EXCHANGE=1");
  crashes.also_allow(R"(["11.8.0"])");
  crashes.check_all();
}

TEST_CASE("a killed uninstall loses nothing") {
  Crashes(std::string(k_install) + " --with gdb; cudaenv global 12.4",
          "cudaenv uninstall 12.4 --force", k_installed)
      .check_all();
}

TEST_CASE("uninstall removes the lock that a killed edit of the global choice has left") {
  const Sandbox box;
  box.install({"11.8.0", "12.4.1"});
  box.output("mkdir .cudaenv/version.held; touch -d '2 hours ago' .cudaenv/version.held/gone");
  box.output("cudaenv uninstall 12.4");
  CHECK_FALSE(is_present(box.root() / "version.held"));
}

TEST_CASE("a killed local or lock or setup loses nothing") {
  const auto [command, look] = GENERATE(table<std::string, std::string>(
      {{"cudaenv local 11.8", "cat .cuda-version"},
       {"cudaenv lock", "cat cudaenv.lock || :"},
       {"cudaenv setup bash", "cat .bashrc; stat -c %F .bashrc; stat -Lc %a .bashrc"}}));
  Crashes(
      "printf '# mine\\n12.4\\n' > .cuda-version\n"
      "mkdir .dot; echo 'alias l=ls' > .dot/rc; chmod 600 .dot/rc; ln -s .dot/rc .bashrc",
      command, look)
      .check_all();
}

TEST_CASE("a first toolkit becomes the global one even if its install is killed at the end") {
  const Sandbox box;
  box.publish("12.4.1");
  const std::string command = with_faults("FAULT_LOG=log FAULT_KILL_AT=$at") + k_install;
  const Outcome killed =
      box.attempt("set -e; at=0; " + command +
                  "; at=$(grep -n 'cuda/12.4.1$' log | tail -1 | cut -d: -f1); at=$((at + 1))\n"
                  "rm -r .cudaenv; " +
                  command);
  REQUIRE(killed.status == 137);
  REQUIRE(is_folder(box.toolkit("12.4.1")));
  REQUIRE_FALSE(is_present(box.root() / "version"));
  CHECK(box.output(std::string(k_install) + "; .cudaenv/shims/nvcc") == "nvcc 12.4.1");
}

TEST_CASE("setup keeps a start-up file's other names") {
  const Sandbox box;
  box.output("echo 'alias l=ls' > rc; chmod 640 rc; ln rc .bashrc; cudaenv setup bash");
  CHECK(box.output("stat -c '%h %a' .bashrc; head -1 rc") == "2 640\nalias l=ls");
  CHECK_THAT(read(box.home() / "rc"), has("init bash"));
}

TEST_CASE("Ctrl-C ends a stalled download and the next install goes on from there", "[installer]") {
  Sandbox box;
  publish_with(box, {{"cuda_nvcc", {{"bin/large", noise(300'000)}}}});
  box.server().meddle(on("cuda_nvcc-", {.cut_after = 100'000, .stall = true}, 1));
  // With this patience only the signal can end the first install within the test's time.
  check_ending(box,
               "CUDAENV_TIMEOUT=3600 cudaenv install 12.4 &\n"
               "until find .cudaenv/cache -size 100000c | grep -q .; do sleep 0.02; done\n"
               "kill -INT $!; wait $!",
               130, {"interrupted"});
  CHECK(unfinished_work(box).empty());
  box.server().take_requests();
  CHECK(box.output("cudaenv install 12.4 && cudaenv exec nvcc") == "nvcc 12.4.1");
  CHECK_THAT(join(box.server().take_requests("cuda_nvcc-"), ""), has(" bytes=100000-"));
}

TEST_CASE("a disk that fills midway loses nothing", "[installer]") {
  const Sandbox box;
  publish_with(box, {{"libcublas", {{"lib/large", noise(300'000)}}}});
  box.output(std::string(k_install) + "; echo 12 > .cuda-version; echo '# mine' > .bashrc");
  const std::string look = "cat .cuda-version .bashrc; ls -A; " + std::string(k_installed);
  const std::string before = box.output(look);
  const auto [command, room] = GENERATE(table<std::string, int>({
      {"install 12.4 --with cublas", 1000},
      {"install 12.4 --with cublas", 450'000},
      {"install 12.4 --with cublas --force", 550'000},
      {"local 12.4", 0},
      {"lock", 10},
      {"setup bash", 10},
  }));
  check_ending(box, with_faults(fmt::format("FAULT_FULL_AFTER={}", room)) + "cudaenv " + command, 1,
               {"No space left", "free some disk space"});
  CHECK(box.output(look) == before);
  CHECK(unfinished_work(box).empty());
  CHECK(check_files(box.toolkit("12.4.1"), CheckDepth::hashes).faults.empty());
  CHECK(box.attempt("cudaenv " + command).status == 0);
}

}  // namespace cudaenv::test
