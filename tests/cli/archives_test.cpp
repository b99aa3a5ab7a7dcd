#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr const char* k_top = "cuda_nvcc-linux-x86_64-12.4.1-archive";

void check_refused(const Sandbox& box, const std::string& file, const std::string& reason) {
  check_ending(box, with_memory_cap() + "cudaenv install --from " + file, 1, {reason, "hint:"});
  CHECK_FALSE(is_present(box.root() / "versions"));
  CHECK(unfinished_work(box).empty());
}

}  // namespace

TEST_CASE("no member is written outside the install", "[installer]") {
  const Sandbox box;
  const std::string outside = box.home() / "outside";
  make_directories(outside);
  const std::vector<Components> attacks{
      {{"cuda_nvcc", {{"../../../../../../outside/x", "x"}}}},
      {{"cuda_nvcc", {link("door", outside), {"door/x", "x"}}}},
      {{"cuda_nvcc", {link("door", "../../.."), {"door/x", "x"}}}},
      {{"cuda_nvcc", {link("door", outside), link("door/link", "x")}}},
      {{"cuda_nvcc", {{"bin/x", "../../../../../machine.json", Entry::Kind::hard_link}}}},
      {{"cuda_cccl", {link("door", "bin")}}, {"cuda_nvcc", {{"door/x", "x"}}}},
      {{"cuda_cccl", {link("door", outside)}}, {"cuda_nvcc", {{"door/x", "x"}}}},
      {{"cuda_nvcc", {link("door", outside)}}, {"cuda_cccl", {{"door/x", "x"}}}}};
  publish_with(box, attacks.at(GENERATE(range(0U, 8U))));
  check_ending(box, "cudaenv install 12.4", 1, {"do not trust this archive"});
  CHECK(list_directory(outside).empty());
  CHECK_FALSE(is_present(box.root() / "versions"));
  CHECK(unfinished_work(box).empty());
}

TEST_CASE("an absolute member or a top folder that is a link fails the install") {
  const Sandbox box;
  const std::string outside = box.home() / "outside";
  make_directories(outside);
  const Entries absolute{{outside + "/x", "x"}};
  const Entries linked = Entries{link(k_top, outside)} + under(k_top, {{"bin/nvcc", "x"}});
  write(box.home() / "a.txz", pack(GENERATE(true, false) ? absolute : linked));
  check_refused(box, "a.txz", "do not trust");
  CHECK(list_directory(outside).empty());
}

TEST_CASE("no setuid bit or device or outward link is created") {
  const Sandbox box;
  publish_with(box, {{"cuda_nvcc",
                      {{"bin/root", "", Entry::Kind::setuid_program},
                       {"bin/disk", "", Entry::Kind::device},
                       link("bin/secret", "/etc/passwd")}}});
  box.output("cudaenv install 12.4");
  CHECK(is_program(box.toolkit("12.4.1") / "bin/root"));
  CHECK(box.output("find .cudaenv/versions -perm /6000 -type f -o -name disk -o -name secret")
            .empty());
}

TEST_CASE("an archive past a limit is refused under a cap on memory") {
  const Sandbox box;
  const auto [script, reason] = GENERATE(table<std::string, std::string>({
      {"truncate -s 30G big; (tar -c big || :) | head -c 9999 | xz", "the limit is 20.00 GB"},
      {"truncate -s 15G big; (tar -c big || :) | head -c 512 | xz -0\n"
       "head -c 10M /dev/zero | xz -0 > part; for i in $(seq 1000); do echo part; done | xargs cat",
       "100 times its size"},
      {"touch x; tar -c x | head -c 512 > many\n"
       "for i in $(seq 18); do cat many many > more; mv more many; done; gzip -1 < many",
       "more than 200000 entries"},
      {"touch x; tar -c x | xz --lzma2=preset=0,dict=300MiB", "of memory to decode"},
      {"touch x; tar -c x --transform \"s,x,$(printf 'a/%.0s' {1..50})x,\"", "40 folders"},
      {"touch x; tar -c x > a.deb; for i in $(seq 9); do tar -c a.deb > b; mv b a.deb; done; cat "
       "a.deb",
       "nested more than 5 deep"},
  }));
  box.output("{ " + script + "; } > archive");
  check_refused(box, "archive", reason);
}

TEST_CASE("xz is read in one block, in many and in joined streams", "[installer]") {
  const Sandbox box;
  const std::string content = noise(700'000);
  write(box.home() / k_top / "bin/large", content);
  box.install({"12.4.1"});
  const std::string packer = GENERATE("xz -T1 < a.tar", "xz -T2 --block-size=64KiB < a.tar",
                                      "head -c 9999 a.tar | xz -T2; tail -c +10000 a.tar | xz -9");
  box.output(fmt::format("tar -cf a.tar {}; {{ {}; }} > a.txz; head -c 400000 a.txz > cut.txz",
                         k_top, packer));
  check_ending(box, "cudaenv install --from cut.txz", 1, {"cut off"});
  box.output("cudaenv install 12.4.1 --force --from a.txz");
  CHECK(read(box.toolkit("12.4.1") / "bin/large") == content);
}

TEST_CASE("large files are listed with the hashes taken while they were written", "[installer]") {
  const Sandbox box;
  // The second is large enough to be written on a thread of its own.
  const std::string content = noise(GENERATE(1'200'000U, 5'000'000U));
  publish_with(box,
               {{"cuda_cccl", {{"bin/a", std::string(content.size(), 'x')}}},
                {"cuda_nvcc", {{"bin/a", content}, {"bin/b", "bin/a", Entry::Kind::hard_link}}}});
  box.output("cudaenv install 12.4");
  CHECK(count_of(read(box.toolkit("12.4.1") / ".cudaenv/files"), sha256_of(content)) == 2);
}

TEST_CASE("a large file that is cut off or finds no room installs nothing", "[installer][native]") {
  const Sandbox box;
  write(box.home() / k_top / "bin/nvcc", noise(6'000'000));
  box.output(fmt::format("tar -cf a.tar {}; head -c 5000000 a.tar > cut.tar", k_top));
  check_refused(box, "cut.tar", "cut off");
  check_ending(box, "trap '' XFSZ; ulimit -f 1000; cudaenv install --from a.tar", 1,
               {"bin/nvcc", "free some disk space"});
  CHECK_FALSE(is_present(box.root() / "versions"));
}

TEST_CASE("a manifest that is not one is named") {
  Sandbox box;
  box.publish("12.4.1");
  const auto [body, complaint] = GENERATE(table<std::string, std::string>(
      {{"<html>log in</html>", "not a JSON manifest"},
       {R"({"cuda_nvcc": {"linux-x86_64": {"relative_path": "../x"}}})", "unusable path"},
       {R"({"cuda_nvcc": {"linux-x86_64": {"relative_path": "/etc/x"}}})", "unusable path"},
       {R"({"../x": {"linux-x86_64": {"relative_path": "x"}}})", "not a component's name"},
       {R"({"cuda_nvcc": {"linux-x86_64": {"relative_path": "x"}}})", "no valid sha256"},
       {std::string(1'000'000, '['), "nested more than 32 deep"}}));
  box.server().meddle(on("redistrib_", {.body = body}));
  check_ending(box, "cudaenv install 12.4", 1, {"redistrib_12.4.1.json", complaint});
}

}  // namespace cudaenv::test
