// The ways by which an install from conda-forge does without the index, and without micromamba.

#include "real/real.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {

TEST_CASE("packages that cudaenv streams give the tree that micromamba's give", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  const std::string install = fmt::format(
      R"sh(rm -rf .cudaenv; cudaenv -v install {} 2> log; cd .cudaenv/versions
      find . -name .cudaenv -prune -o ! -type d -printf '%p %y %l\n' | sort
      find . -name .cudaenv -prune -o -type f -perm -100 -print | sort
      find . -name .cudaenv -prune -o -type f -print0 | sort -z | xargs -0 cksum)sh",
      GENERATE("12.4 --profile minimal", "gcc 12", "cudnn 7.6 --cuda 10.2"));
  const std::string unpacked = box.output(install);
  const std::string streamed = box.output("unset CONDA_PKGS_DIRS; " + install);
  CHECK_THAT(read(box.home() / "log"), !has("--download-only"));
  CHECK(!streamed.empty());
  CHECK((streamed == unpacked));
}

TEST_CASE("a first install reads no index, and a lock or a reinstall does", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  const auto solves = [&](const std::string& command) {
    return contains_text(box.run("cudaenv -v " + command).errors, "--dry-run cuda-version");
  };
  box.pin(".", "12.4\nprofile minimal\n");
  CHECK(solves("lock"));
  fs::remove(box.home() / "cudaenv.lock");
  CHECK_FALSE(solves("run -- nvcc --version"));
  CHECK(solves("install --force --dry-run"));
}

TEST_CASE("where the server lacks the builds that cudaenv knows, its index decides", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  // A server on which one package is another build.
  box.output(R"sh(cudaenv mirror ../mirror 12.4 --profile minimal; cd ../mirror/conda-forge/linux-64
    file=$(echo cuda-nvcc-impl-*); other=${file%_*}_99.conda; mv "$file" "$other"
    jq --arg file "$file" --arg other "$other" '."packages.conda" |= (.[$other] = (.[$file]
      | .build |= sub("_[0-9]+$"; "_99") | .fn = $other) | del(.[$file]))' repodata.json > new; mv new repodata.json)sh");
  write(box.home() / ".condarc", "channel_alias: " + box.server().url());
  const Outcome outcome = box.run(
      "unset CUDAENV_MIRROR CONDA_PKGS_DIRS CONDARC; rm -rf .cudaenv; "
      "cudaenv run --cuda 12.4 -- nvcc --version");
  CHECK_THAT(outcome.errors, has("asks its index"));
  CHECK_THAT(outcome.output, has("release 12.4"));
  CHECK_THAT(read(box.toolkit("12.4-conda") / ".cudaenv/receipt.json"), has("_99"));
}

TEST_CASE("a proxy in conda's settings is not bypassed", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  box.output("cudaenv mirror ../mirror 12.4 --profile minimal");
  write(box.home() / ".condarc",
        fmt::format("channel_alias: {}\nproxy_servers: {{http: 'http://127.0.0.1:1'}}\n"
                    "remote_max_retries: 0\n",
                    box.server().url()));
  box.server().take_requests();
  box.run(
      "unset CUDAENV_MIRROR CONDA_PKGS_DIRS CONDARC no_proxy NO_PROXY; rm -rf .cudaenv; "
      "cudaenv install 12.4 --profile minimal",
      1);
  CHECK(box.server().take_requests().empty());
}

}  // namespace cudaenv::test
