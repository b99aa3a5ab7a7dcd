#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

TEST_CASE("a mirror serves installs, and a second run adds only what is missing") {
  Sandbox box;
  box.publish("12.4.1");
  publish_cudnn(box.mirror(), "9.1.0", {"11", "12"});
  const std::string fill = "cudaenv mirror copy 12.4 cudnn 9 --profile minimal";
  box.output(fill);
  box.server().take_requests();
  box.output(fill);
  CHECK(box.server().take_requests(".tar").empty());
  box.output("echo x >> $(find copy -name 'cuda_nvcc*.tar*'); " + fill + " --with libcublas");
  CHECK(box.server().take_requests(".tar").size() == 2);
  box.variables()["CUDAENV_MIRROR"] = "file://" + box.home().string() + "/copy";
  box.output("cudaenv mirror second 12.4 cudnn 9 --profile minimal");
  box.variables()["CUDAENV_MIRROR"] = "file://" + box.home().string() + "/second";
  CHECK(box.output("cudaenv install 12.4 cudnn 9 --profile minimal; cudaenv exec nvcc") ==
        "nvcc 12.4.1");
  CHECK(is_folder(box.cudnn("9.1.0-cuda12")));
}

TEST_CASE("a mirror of a project holds what is locked, whatever is installed") {
  const Sandbox box;
  box.install({"12.4.0"});
  box.pin(".", "12.4\nprofile minimal\n");
  box.output("cudaenv lock");
  box.publish("12.4.1");
  box.output("cudaenv mirror copy");
  CHECK(box.output("export CUDAENV_ROOT=other CUDAENV_MIRROR=file://$HOME/copy\n"
                   "cudaenv install --locked; cudaenv exec nvcc") == "nvcc 12.4.0");
}

TEST_CASE("a damaged archive never enters a mirror") {
  const Sandbox box;
  box.publish("12.4.1");
  box.output(fmt::format("echo x >> $(find '{}' -name 'cuda_nvcc*.tar*')", box.mirror().string()));
  check_ending(box, "cudaenv mirror copy 12.4", 1, {"wrong sha256"});
  CHECK(box.output("find copy -name '*cuda_nvcc*.tar*' -o -name '*.json'").empty());
  check_ending(box, "cudaenv mirror 12.4", 2, {"the folder comes first"});
  check_ending(box, "CUDAENV_SOURCE=conda cudaenv mirror copy 12.4", 1,
               {"needs micromamba", "install.sh"});
}

constexpr const char* k_start_servers = R"sh(
openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out ca.pem -days 1 -subj /CN=mirror \
  -addext subjectAltName=IP:127.0.0.1 2>/dev/null
echo 'reader:{PLAIN}s3cret' > users
cat > nginx.conf <<END
user $(id -un) $(id -gn);
daemon off; master_process off; pid nginx.pid; error_log nginx.log; events {}
http {
  access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
  uwsgi_temp_path t; scgi_temp_path t;
  server {
    listen 127.0.0.1:$WEB ssl; ssl_certificate ca.pem; ssl_certificate_key key.pem;
    root copy; auth_basic mirror; auth_basic_user_file users;
  }
}
END
printf 'Port %s\nListen 127.0.0.1\nLogLevel Connect\n' "$PROXY" > proxy.conf
trap 'kill $(jobs -p); wait' EXIT
/usr/sbin/nginx -p "$HOME" -c nginx.conf -e nginx.log >/dev/null 2>&1 &
tinyproxy -d -c proxy.conf > proxy.log 2>&1 &
for port in $WEB $PROXY; do
  timeout 30 bash -c "until : </dev/tcp/127.0.0.1/$port; do sleep 0.1; done" 2>/dev/null
done
export CUDAENV_MIRROR=https://127.0.0.1:$WEB https_proxy=http://127.0.0.1:$PROXY
)sh";

std::string free_port(const Sandbox& box) { return split(Server(box.home()).url(), ':').back(); }

TEST_CASE("nginx serves a mirror over TLS through a proxy, and credentials stay private") {
  Sandbox box;
  box.publish("12.4.7");
  box.pin(".", "12.4\nprofile minimal\n");
  box.output("cudaenv mirror copy");
  box.variables()["WEB"] = free_port(box);
  box.variables()["PROXY"] = free_port(box);
  box.output(std::string(k_start_servers) + R"sh(
    if cudaenv lock 2> untrusted.txt; then exit 1; fi
    export CURL_CA_BUNDLE=$HOME/ca.pem
    if cudaenv lock 2> unknown.txt; then exit 1; fi
    CUDAENV_MIRROR=https://reader:s3cret@127.0.0.1:$WEB cudaenv --verbose lock 2> said.txt
    echo 'machine 127.0.0.1 login reader password s3cret' > .netrc
    cudaenv --verbose install --locked 2>> said.txt)sh");
  CHECK(box.output("cudaenv exec nvcc") == "nvcc 12.4.7");
  CHECK_THAT(read(box.home() / "untrusted.txt"), has("certificate"));
  CHECK_THAT(read(box.home() / "unknown.txt"), has("401"));
  CHECK_THAT(read(box.home() / "proxy.log"), has("CONNECT 127.0.0.1:" + box.variables()["WEB"]));
  CHECK(box.attempt("grep -r s3cret said.txt cudaenv.lock .cudaenv").status == 1);
}

}  // namespace
}  // namespace cudaenv::test
