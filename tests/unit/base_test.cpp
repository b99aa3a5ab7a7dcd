#include "cudaenv/base/shallow_json.hpp"
#include "cudaenv/net/url.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {

TEST_CASE("fingerprints are FNV-1a, and so the same in every build") {
  CHECK(fingerprint("") == "cbf29ce484222325");
  CHECK(fingerprint("foobar") == "85944171f73967e8");
}

TEST_CASE("the depth of JSON is measured whatever its strings and comments hold") {
  const std::string deepest = std::string(32, '[') + "1" + std::string(32, ']');
  CHECK_NOTHROW(require_shallow_json(deepest));
  CHECK_NOTHROW(
      require_shallow_json("\"" + std::string(99, '[') + "\" // " + std::string(99, '{')));
  const std::string before = GENERATE("[", "// a 24\" screen\n[", "[/* \" */", R"({"a\"]]": )");
  CHECK_THROWS_WITH(require_shallow_json(before + deepest), has("nested more than 32 deep"));
}

TEST_CASE("an address is shown as it was written, without its credentials") {
  const auto [address, shown] = GENERATE(table<std::string, std::string>({
      {"https://me:secret@host:8/a/b", "https://host:8/a/b"},
      {"https://token@host/", "https://host/"},
      {"http://me:p%40ss@[::1]", "http://[::1]"},
      {"https://host/a@b", "https://host/a@b"},
      {"file:///home/me@work/my mirror", "file:///home/me@work/my mirror"},
      {"me:secret@host/a", "host/a"},
      {"host:8/t/secret/", "host:8/t/***/"},
      {"http://host:8/?user=a@b.c&token=secret", "http://***"},
      {"https://me:se/c@r#et@host/a", "https://host/a"},
      {"https://host/t/secret/conda", "https://host/t/***/conda"},
      {"https://host/a?token=secret&b=1", "https://host/a?***"},
  }));
  CHECK(Url(address).redacted() == shown);
  if (address.starts_with("http")) {
    CHECK(without_secrets("see \"" + address + "\" and " + address) ==
          "see \"" + shown + "\" and " + shown);
  }
}

TEST_CASE("an address has no way to become text unredacted by mistake, and keeps its query last") {
  CHECK_FALSE(std::is_convertible_v<Url, std::string>);
  CHECK_FALSE(fmt::is_formattable<Url>::value);
  CHECK(Url("https://host/a?token=1").below("/b/").below("c").unredacted() ==
        "https://host/a/b/c?token=1");
}

TEST_CASE("a link keeps the scheme of its page unless it has its own") {
  CHECK(scheme_of("/b?next=http://other", "https://host/a") == "https");
  CHECK(scheme_of("//other/b", "https://host/a") == "https");
  CHECK(scheme_of("http://other/b", "https://host/a") == "http");
}

TEST_CASE("a folder's address may hold what a server's may not") {
  CHECK(local_path(Url("file:///my mirror/#1?/a%20b")) == Path("/my mirror/#1?/a b"));
  CHECK_FALSE(local_path(Url("http://host/a")));
}

}  // namespace cudaenv::test
