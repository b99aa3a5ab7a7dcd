// Use cases, called with no command line and no console.

#include "cudaenv/manage/install/install.hpp"
#include "cudaenv/manage/install/uninstall.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/manage/share/lock.hpp"
#include "cudaenv/manage/switch/use.hpp"
#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

class Listener final : public Reporter {
 public:
  void detail(const std::string& /*message*/) override {}
  void note(const std::string& message) override { notes.push_back(message); }
  void warn(const Error& /*warning*/) override {}
  void progress(const std::string& /*item*/, std::uint64_t /*done*/,
                std::optional<std::uint64_t> /*total*/) override {}
  void finished(const std::string& /*item*/) override {}

  Strings notes;
};

World world_of(Sandbox& box, Listener& listener) {
  return {{Root(box.root()), box.variables(), box.home()},
          listener,
          {build_directory() / "bin/cudaenv"}};
}

}  // namespace

TEST_CASE("a use case tells its reporter and returns its result") {
  Sandbox box;
  box.publish("12.4.1");
  Listener listener;
  const auto done = install_order({parse_specs({"12.4"})}, world_of(box, listener));
  REQUIRE(done.size() == 1);
  CHECK(done.front().install.prefix == box.toolkit("12.4.1"));
  CHECK_THAT(join(listener.notes, "\n"), has("Installed CUDA 12.4.1"));
}

TEST_CASE("a failure has the code of its cause") {
  Sandbox box;
  box.install({"12.4.1"});
  box.publish("12.6.0");
  Listener listener;
  const auto code_of = [&](const std::function<void(const World&)>& use_case) -> std::string {
    try {
      use_case(world_of(box, listener));
    } catch (const Error& error) {
      return fmt::format("{} {}", error.code().name, error.exit_code());
    }
    return "none";
  };
  const auto installing = [&](const char* specs) {
    return code_of([&](const World& world) { install_order({parse_specs({specs})}, world); });
  };
  const auto using_it = [&](const char* specs) {
    return code_of([&](const World& world) { switch_shell({{specs}}, world); });
  };
  const auto locking = [&] {
    return code_of([](const World& world) { lock_project({}, "", false, world); });
  };

  CHECK(installing("twelve") == "usage 2");
  CHECK(installing("12.5") == "not-offered 1");
  CHECK(using_it("12.6") == "not-installed 1");
  CHECK(using_it("12.4") == "no-integration 1");
  CHECK(code_of([](const World& world) {
          remove_installs(parse_specs({"12.4"}), false, false, world);
        }) == "refused 1");
  for (const auto& [fault, code] : {std::pair(Fault{.status = 401}, "unreachable 1"),
                                    {{.status = 403}, "forbidden 1"},
                                    {{.status = 404}, "not-found 1"},
                                    {{.body = "other"}, "wrong-hash 1"}}) {
    box.server().meddle(on("cuda_nvcc-", fault));
    CHECK(installing("12.6") == code);
  }
  box.set_driver("470");
  CHECK(using_it("12.4") == "incompatible 3");
  box.set_machine("?");
  CHECK(using_it("12.4") == "bad-machine-file 1");
  box.pin(".", "twelve");
  CHECK(locking() == "bad-pin 1");
  box.pin(".", "12.4");
  write(box.home() / "cudaenv.lock", "schema 1\nnonsense");
  CHECK(locking() == "bad-lock 1");
  write(box.home() / "cudaenv.lock", "schema 3");
  CHECK(locking() == "unknown-schema 1");
}

TEST_CASE("a subject is made from what is selected or from what is only named") {
  Sandbox box;
  box.install({"12.4.1"});
  box.install_cudnn("9.1.0", {"12"});
  box.output("cudaenv global cudnn 9");
  Listener listener;
  const World world = world_of(box, listener);
  const Subject selected = subject_selected(select(world), quick_judge(world), world);
  CHECK(selected.cuda == Version("12.4.1"));
  CHECK(selected.cudnn == Version("9.1.0"));
  CHECK(selected.cudnn_is_at_hand);
  const Subject named = subject_named(parse_specs({"11 cudnn 8"}), quick_judge(world), world);
  CHECK(named.cuda == Version("11.8"));
  CHECK(named.cudnn == Version("8"));
  CHECK_FALSE(named.cudnn_is_at_hand);
}

}  // namespace cudaenv::test
