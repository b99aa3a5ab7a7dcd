#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr std::size_t k_size = 300'000;

/// Answers the requests for nvcc's archive with each fault in turn, and then properly.
Server::Meddler in_turn(const std::vector<Fault>& faults) {
  return [faults, next = std::make_shared<std::size_t>(0)](const std::string& path) {
    const bool meant = contains_text(path, "cuda_nvcc-") && *next < faults.size();
    return meant ? std::optional(faults[(*next)++]) : std::nullopt;
  };
}

/// The range of each request for nvcc's archive, sorted.
Strings ranges_asked(Sandbox& box) {
  Strings ranges = box.server().take_requests("cuda_nvcc-");
  for (std::string& request : ranges) {
    request = trim(request.substr(request.find(".xz") + 3));
  }
  return ranges;
}

}  // namespace

TEST_CASE("a transfer survives what servers and links do to it", "[installer]") {
  const Fault cut{.cut_after = 100'000};
  const std::string rest = "bytes=100000-";
  const auto [why, faults, ranges] = GENERATE_COPY(table<std::string, std::vector<Fault>, Strings>({
      {"a break", {cut}, {"", rest}},
      {"a stall", {{.cut_after = 100'000, .stall = true}}, {"", rest}},
      {"no byte at all", {{.cut_after = 0}}, {"", ""}},
      {"busy", {{.status = 503}, {.status = 429}, {.status = 500}}, {"", "", "", ""}},
      {"a server without ranges", {cut, {.ignore_range = true}}, {"", rest}},
      {"a range refused", {cut, {.status = 416}}, {"", "", rest}},
      {"a redirect", {{.location = "?again"}}, {"", ""}},
  }));
  INFO(why);
  Sandbox box;
  publish_with(box, {{"cuda_nvcc", {{"bin/large", noise(k_size)}}}});
  box.server().meddle(in_turn(faults));
  box.output(std::string(why == "a stall" ? "CUDAENV_TIMEOUT=1 " : "") + "cudaenv install 12.4");
  CHECK(read(box.toolkit("12.4.1") / "bin/large") == noise(k_size));
  CHECK(ranges_asked(box) == ranges);
  CHECK(list_directory(box.root() / "cache/downloads").empty());
}

TEST_CASE("a stale part is given up when the server starts again", "[installer]") {
  const auto [fault, ranges] = GENERATE(table<Fault, Strings>({
      {{.ignore_range = true}, {"bytes=5-"}},
      {{.status = 416}, {"", "bytes=5-"}},
      {{}, {"", "bytes=5-"}},
  }));
  Sandbox box;
  box.publish("12.4.1");
  box.server().meddle(in_turn({{.status = 404}}));
  check_ending(box, "cudaenv install 12.4", 1, {"404"});
  box.output("echo junk > .cudaenv/cache/downloads/*/cuda_nvcc-*");
  box.server().take_requests();
  box.server().meddle(in_turn({fault}));
  CHECK(box.output("cudaenv install 12.4 && cudaenv exec nvcc") == "nvcc 12.4.1");
  CHECK(ranges_asked(box) == ranges);
}

TEST_CASE("retries back off and heed Retry-After and come to an end") {
  Sandbox box;
  box.publish("12.4.1");
  box.server().meddle(in_turn({{.status = 429, .retry_after = "2"}}));
  check_ending(box, "cudaenv install 12.4 --profile minimal", 0, {"429; trying again in 2 s"});
  box.server().take_requests();
  box.server().meddle(on("cuda_nvcc-", {.status = 502}));
  check_ending(box, "cudaenv --verbose install 12.4 --force", 1,
               {"in 0.25 s", "in 0.5 s", "in 4 s", "error: cannot fetch", "hint:"});
  CHECK(ranges_asked(box).size() == 6);
}

TEST_CASE("a server that sends far more than the manifest says is cut off", "[installer]") {
  Sandbox box;
  box.publish("12.4.1");
  box.server().meddle(on("cuda_nvcc-", {.body = std::string(8'000'000, 'x')}));
  check_ending(box, with_faults("FAULT_FULL_AFTER=6000000") + "cudaenv install 12.4", 1,
               {"wrong sha256"});
}

TEST_CASE("a redirect from https to http is refused") {
  Sandbox box;
  box.publish("12.4.1");
  // openssl's server sends each file as the whole response, and says which port it has taken.
  check_ending(box, R"sh(
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem \
      -out ca.pem -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1 2> /dev/null
    path=compute/cuda/redist; mkdir -p $path
    printf 'HTTP/1.0 302 Found\r\nLocation: %s\r\n\r\n' \
      "$CUDAENV_MIRROR/$path/redistrib_12.4.1.json" > $path/redistrib_12.4.1.json
    printf 'HTTP/1.0 302 Found\r\nLocation: %s\r\n\r\n' "$CUDAENV_MIRROR/$path/" > $path/index.html
    openssl s_server -HTTP -accept 127.0.0.1:0 -key key.pem -cert ca.pem > log 2>&1 &
    trap 'kill $!' EXIT
    until address=$(grep -o '127.0.0.1:[0-9]*' log); do sleep 0.02; done
    no_proxy=127.0.0.1 CURL_CA_BUNDLE=ca.pem CUDAENV_MIRROR=https://$address cudaenv install 12.4.1)sh",
               1, {"from https to an unencrypted address"});
  CHECK(box.server().take_requests().empty());
}

TEST_CASE("offline all that is installed still works") {
  Sandbox box;
  box.install({"12.4.1"});
  box.pin(".", "12.4\nprofile minimal\n");
  box.output("cudaenv lock; cudaenv list --remote cuda");
  box.server().meddle(on("", {.status = 403}));
  box.server().take_requests();
  CHECK(
      box.output("for command in list current check install 'ci --locked' 'local 12.4' clean; do\n"
                 "  cudaenv $command > /dev/null; done; cudaenv exec nvcc") == "nvcc 12.4.1");
  CHECK(box.server().take_requests().empty());
}

}  // namespace cudaenv::test
