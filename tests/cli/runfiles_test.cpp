#include "support/runfiles.hpp"

#include "cudaenv/archive/runfile.hpp"
#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// Files on the mirror, and a catalog in the root that lists them.
class OwnCatalog {
 public:
  explicit OwnCatalog(const Sandbox& box) : m_box(&box) {}

  void add(const std::string& fields, const std::string& bytes, bool with_hash = true) {
    const std::string path = fmt::format("compute/file-{}", m_rows.size());
    write(m_box->mirror() / path, bytes);
    m_rows.push_back(fmt::format(
        R"({{{}, "platform": "linux-x86_64", "url": "https://developer.nvidia.com/{}", "sha256": [{}]}})",
        fields, path, with_hash ? '"' + sha256_of(bytes) + '"' : ""));
    write(
        m_box->root() / "releases.json",
        fmt::format(
            R"({{"schema": 1, "about": "", "sources": [], "manifests": {{"cuda": []}}, "builds": [], "files": [{}]}})",
            join(m_rows, ",")));
  }

  void add_toolkit(const std::string& version, const std::string& fields = "",
                   const std::string& bytes = "", bool with_hash = true) {
    add(fmt::format(R"("package": "cuda", "version": "{}"{})", version, fields),
        bytes.empty() ? toolkit_runfile(version) : bytes, with_hash);
  }

 private:
  const Sandbox* m_box;
  Strings m_rows;
};

std::string patch_runfile(const std::string& folder, const std::string& cublas) {
  return makeself({pack(
      under(folder, cublas_files(cublas)) + Entries{program("./install_patch.pl", "touch ~/ran")},
      "gnutar", "gzip")});
}

}  // namespace

TEST_CASE("every era of runfile gives the standard tree and is never run") {
  const auto [version, both] = GENERATE(table<std::string, bool>({{"6.5.14", false},
                                                                  {"9.2.148", false},
                                                                  {"10.1.243", false},
                                                                  {"10.2.89", true},
                                                                  {"11.2.2", false}}));
  CAPTURE(version);
  const Sandbox box;
  OwnCatalog(box).add_toolkit(version, "", toolkit_runfile(version, both));
  const std::string series = version.substr(0, version.rfind('.'));
  const std::string writes =
      box.output("strace -f -e trace=%file,execve -o trace cudaenv install " + series +
                 "; grep -E 'O_CREAT|mkdir|execve' trace | grep -v -e /.cudaenv -e resumed");
  // Only cudaenv's own two executables.
  CHECK(lines_of(writes).size() == 2);
  CHECK(count_of(writes, "/cudaenv\", [") == 2);
  CHECK_FALSE(is_present(box.home() / "ran"));
  const Path tree = box.toolkit(version);
  CHECK(box.output(".cudaenv/shims/nvcc") == "nvcc " + version);
  CHECK(read(tree / "targets/x86_64-linux/lib/libcublas.so") == version);
  CHECK(read(tree / "lib/libcudart.so") == "64-bit");
  CHECK(read(tree / "licenses/cuda/EULA.txt") == "terms");
  for (const char* file :
       {"include/cublas.h", "include/twin.h", "lib64/libcupti.so", "extras/CUPTI/lib64/libcupti.so",
        "samples/1_Utilities/deviceQuery/deviceQuery.cpp"}) {
    INFO(file);
    CHECK(is_file(tree / file));
  }
  CHECK(is_program(tree / "nvvm/bin/cicc"));
  CHECK(box.output("cd $(cudaenv prefix); find . -xtype l -o -iname '*install*' -o -name '*.run' "
                   "-o -name x.c "
                   "-o -name java -o -name ncu -o -name integration")
            .empty());
  CHECK_THAT(box.output("cudaenv exec -- pkg-config --libs cublas-" + series),
             has(tree) && has("-lcublas"));
}

TEST_CASE("profiles apply to runfiles and more can be added later") {
  const std::string version = GENERATE("8.0.61", "10.2.89", "11.2.2");
  CAPTURE(version);
  Sandbox box;
  OwnCatalog(box).add_toolkit(version);
  const Path tree = box.toolkit(version);
  box.output("cudaenv install --profile minimal --without static " + version);
  CHECK(is_file(tree / "lib64/libcudart_static.a"));
  CHECK_FALSE(is_present(tree / "lib64/libcublas.so"));
  CHECK_FALSE(is_present(tree / "samples"));
  box.output("cudaenv install --with cublas " + version);
  CHECK(is_file(tree / "lib64/libcublas.so"));
  CHECK_FALSE(is_present(tree / "lib64/libcublas_static.a"));
  box.output("cudaenv install --profile full --with static " + version);
  CHECK(is_file(tree / "lib64/libcublas_static.a"));
  CHECK(is_file(tree / (version == "8.0.61" ? "jre/bin/java" : "bin/ncu")));
  box.server().take_requests();
  box.output("cudaenv install --profile default " + version);
  CHECK(box.server().take_requests().empty());
}

TEST_CASE("patches are applied in order and only when asked for") {
  const Sandbox box;
  OwnCatalog catalog(box);
  catalog.add_toolkit("9.0.176");
  catalog.add_toolkit("9.0.176", R"(, "patch": 1)", patch_runfile("./payload", "9.0.282"));
  catalog.add_toolkit("9.0.176", R"(, "patch": 2)",
                      patch_runfile("./payload/cuda-linux64-mixed-rel-nightly", "9.0.480"));
  const Path cublas = box.toolkit("9.0.176") / "lib64/libcublas.so";
  CHECK_THAT(box.run("cudaenv install 9.0").errors, has("kB to download"));
  CHECK(read(cublas) == "9.0.176");
  SECTION("from the catalog") { box.output("cudaenv install 9.0 --with patches"); }
  SECTION("from files, in the wrong order") {
    box.output(
        fmt::format("cd {}/compute; cudaenv install --from file-2; cudaenv install --from file-1",
                    box.mirror().string()));
  }
  CHECK(read(cublas) == "9.0.480");
  box.output("cudaenv install 9.0 --profile full");
  CHECK(read(cublas) == "9.0.480");
  CHECK_FALSE(is_present(box.home() / "ran"));
}

TEST_CASE("a kill amid a patch leaves all of the old files or all of the new") {
  const Sandbox box;
  OwnCatalog catalog(box);
  catalog.add_toolkit("9.0.176");
  const Entries both{{"include/cublas.h", "new"}, {"lib64/libcublas_device.a", "new"}};
  catalog.add_toolkit("9.0.176", R"(, "patch": 1)",
                      makeself({pack(under("./payload", cublas_files("9.0.282") + both))}));
  const std::string patch = "cudaenv install 9.0 --with patches";
  const std::string look =
      "cd .cudaenv/versions/cuda/9.0.176; find -L include/ lib64/ -type f | sort | xargs cksum";
  box.output("cudaenv install 9.0; cp -a .cudaenv saved");
  Strings states{box.output(look)};
  box.output(with_faults("FAULT_LOG=log") + patch);
  states.push_back(box.output(look));
  REQUIRE(states.front() != states.back());
  const Strings calls = lines_of(read(box.home() / "log"));
  REQUIRE(contains(calls, true, [](auto& each) { return each.starts_with("rename"); }));
  for (std::size_t call = 1; call <= calls.size(); ++call) {
    if (calls[call - 1].starts_with("rename")) {
      box.run("rm -r .cudaenv; cp -a saved .cudaenv; " +
                  with_faults(fmt::format("FAULT_KILL_AT={}", call)) + patch,
              137);
      CAPTURE(calls[call - 1]);
      CHECK(contains(states, box.output(look)));
    }
  }
}

TEST_CASE("a cuDNN for an earlier series of the major is installed and selected, with a warning") {
  const Sandbox box;
  OwnCatalog catalog(box);
  catalog.add_toolkit("11.2.2");
  catalog.add(R"("package": "cudnn", "version": "8.0.5", "cuda": "11.1")",
              pack(under("cuda", cudnn_files("8.0.5", "11.1"))));
  check_ending(box, "cudaenv install 11.2 cudnn 8.0", 0, {"warning", "not for CUDA 11.2"});
  CHECK(box.output("cudaenv local 11.2 cudnn 8.0; cudaenv exec printenv CUDNN_HOME") ==
        box.cudnn("8.0.5-cuda11.1"));
}

TEST_CASE("a lock that has lost a patch is refused") {
  const Sandbox box;
  OwnCatalog catalog(box);
  catalog.add_toolkit("9.0.176");
  catalog.add_toolkit("9.0.176", R"(, "patch": 1)", patch_runfile("./payload", "9.0.282"));
  box.pin(".", "9.0\nwith patches\n");
  check_ending(box, "cudaenv lock; sed -i '$d' cudaenv.lock; cudaenv install --locked", 1,
               {"cudaenv.lock:5", "`archive patch-1`"});
}

TEST_CASE("a patch with no known hash needs force and an unknown tree is refused") {
  const Sandbox box;
  OwnCatalog catalog(box);
  catalog.add_toolkit("10.2.89");
  catalog.add_toolkit("10.2.89", R"(, "patch": 1)",
                      patch_runfile("./builds/libcublas", "10.2.3.254"), false);
  check_ending(box, "cudaenv install 10.2 --with patches", 1,
               {"no hash is known for file-1", "--force"});
  box.output("cudaenv install 10.2 --with patches --force");
  CHECK(is_file(box.toolkit("10.2.89") / "lib64/libcublas.so.10.2.3.254"));
  catalog.add_toolkit("10.2.89", R"(, "patch": 2)",
                      makeself({pack({{"./stuff/libcublas.so.10", ""}})}));
  check_ending(box, "cudaenv install 10.2 --with patches --force", 1,
               {"file-2", "not one that cudaenv recognises"});
  check_ending(
      box, fmt::format("cudaenv install --force --from {}/compute/file-2", box.mirror().string()),
      1, {"contains no CUDA toolkit"});
}

TEST_CASE("the built-in catalog names NVIDIA's real files without asking any server") {
  Sandbox box;
  const std::string toolkit =
      box.output("CUDAENV_MIRROR= CUDAENV_SOURCE=nvidia cudaenv install 10.2 --dry-run");
  CHECK_THAT(toolkit, has("https://developer.download.nvidia.com/compute/cuda/10.2/Prod/"
                          "local_installers/cuda_10.2.89_440.33.01_linux.run") &&
                          has("560d07fdcf4a46717f2242948cd4f92c5f9b6fc7eae10dd996614da913d5ca11"));
  const std::string pair = box.output("cudaenv install 9.0 cudnn 7.0 --dry-run --json");
  CHECK(json_column(pair, "/installs", "version") == Strings{"9.0.176", "7.0.5"});
  CHECK(json_at(pair, "/installs/1/cuda") == "9.0");
  CHECK(json_at(pair, "/installs/1/archives/0/url") ==
        box.server().url() + "/compute/redist/cudnn/v7.0.5/cudnn-9.0-linux-x64-v7.tgz");
  CHECK(json_at(pair, "/installs/1/archives/0/size") == "null");
  for (const auto& [specs, name] : {std::pair("6.5 cudnn v2", "2.0.0-cuda6.5"),
                                    {"11.1 cudnn 8.0", "8.0.5-cuda11.1"},
                                    {"11.0 cudnn 8.4", "8.4.1-cuda11"}}) {
    CHECK(json_at(box.output(fmt::format("cudaenv install {} --dry-run --json", specs)),
                  "/installs/1/name") == name);
  }
  check_ending(box, "cudaenv install 10.2 cudnn 7.0", 1, {"404"});
  box.server().take_requests();
  check_ending(box, "cudaenv install cudnn 7.0 --cuda 10.2", 3,
               {"built for CUDA 8.0, 9.0 and 9.1", "`cudaenv install cudnn 7.6`",
                "`cudaenv install 9.0 cudnn 7.0`"});
  CHECK(box.server().take_requests().empty());
}

TEST_CASE("old cuDNNs switch at once and follow the toolkit") {
  const Sandbox box;
  OwnCatalog catalog(box);
  catalog.add_toolkit("8.0.61");
  catalog.add_toolkit("9.0.176");
  for (const auto& [version, cuda] : {std::pair("5.1.10", "8.0"),
                                      {"6.0.21", "8.0"},
                                      {"7.0.5", "8.0"},
                                      {"7.0.5", "9.0"},
                                      {"7.1.3", "8.0"}}) {
    catalog.add(fmt::format(R"("package": "cudnn", "version": "{}", "cuda": "{}")", version, cuda),
                pack(under("cuda", cudnn_files(version, cuda)), "gnutar", "gzip"));
    box.output(fmt::format("cudaenv install {} cudnn {}", cuda, version));
  }
  write_program(
      box.bin() / "loaded",
      R"sh(IFS=:; for folder in $LD_LIBRARY_PATH; do cat "$folder/libcudnn.so" 2>/dev/null; done; echo .)sh");
  CHECK(lines_of(
            box.type("bash", {"loaded", "cudaenv use cudnn 5.1; loaded",
                              "cudaenv use cudnn 6.0; loaded", "cudaenv use cudnn 7.0; loaded",
                              "cudaenv exec --cudnn 7.1 loaded; loaded", "cudaenv use 9.0; loaded"})
                .output) == Strings{".", "5.1.10 for 8.0.", "6.0.21 for 8.0.", "7.0.5 for 8.0.",
                                    "7.1.3 for 8.0.", "7.0.5 for 8.0.", "7.0.5 for 9.0."});
}

TEST_CASE("a runfile's header gives its payload") {
  const std::string file = makeself({"first", "second"}, GENERATE(false, true));
  const RunfileHeader header = parse_runfile_header(file);
  CHECK(file.substr(header.length) == "firstsecond");
  CHECK(parse_runfile_header(replace_all(file, "5 6", "5382238770")).part_sizes ==
        std::vector<std::uint64_t>{5382238770});
  CHECK_THROWS_WITH(parse_runfile_header(file.substr(0, header.length - 3)), has("cut off"));
}

TEST_CASE("a runfile of more than 4 GiB is streamed") {
  const Sandbox box;
  // The driver's runfile is a hole in a sparse file, and the toolkit comes after it.
  const std::string toolkit =
      pack(under("./builds/cuda_nvcc", flat_toolkit("12.8.1")), "gnutar", "none");
  write(box.home() / "head", replace_all(makeself({"x"}), "\"1\"",
                                         fmt::format("\"{} {}\"", 4300000768, toolkit.size())));
  write(box.home() / "tail", toolkit);
  box.output(
      "head -c -1 head > large.run; truncate -s 4299999232 driver.run\n"
      "(tar -c driver.run || :) | head -c 512 >> large.run; truncate -s +4300000256 large.run; cat "
      "tail >> large.run\n"
      "ulimit -f 20000; " +
      with_memory_cap() + "cudaenv install --from large.run");
  CHECK(box.output(".cudaenv/shims/nvcc") == "nvcc 12.8.1");
}

TEST_CASE("the catalog script validates and regenerates") {
  const Sandbox box;
  const std::string script = (source_directory() / "scripts/catalog").string();
  CHECK(box.attempt(script + " validate").status == 0);
  const std::string table = box.output(script + " table");
  CHECK_THAT(table, has("10.2.89"));
  CHECK_THAT(read(source_directory() / "docs/reference/releases.md"), has(table));
  box.publish("12.4.1");
  OwnCatalog catalog(box);
  catalog.add_toolkit("10.2.89", "", "bytes", false);
  const std::string own = "CATALOG=.cudaenv/releases.json " + script;
  box.output(own + " regenerate");
  const std::string json = read(box.root() / "releases.json");
  CHECK(json_at(json, "/files/0/sha256/0") == sha256_of("bytes"));
  CHECK(json_at(json, "/builds/0/nvcc") == "12.4.1.1");
  catalog.add_toolkit("10.2.89");
  check_ending(box, own + " validate", 1, {"listed twice"});
}

}  // namespace cudaenv::test
