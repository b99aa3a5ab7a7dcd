#include "support/runfiles.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

void unpack(const Sandbox& box, const Path& folder, const Entries& entries) {
  write(box.home() / "files.tar", pack(entries, "gnutar", "none"));
  box.output(fmt::format("mkdir -p '{0}' && tar -C '{0}' -xf files.tar", folder.string()));
}

Entries moved(Entries entries, const std::string& from, const std::string& to) {
  std::erase_if(entries, [](const Entry& entry) { return entry.kind == Entry::Kind::hard_link; });
  for (Entry& entry : entries) {
    entry.path = entry.path.starts_with(from) ? to + entry.path.substr(from.size()) : entry.path;
  }
  return entries;
}

std::string fingerprint_of(const Sandbox& box) {
  return box.output(
      fmt::format("find '{}' -printf '%p %m %s %T@ %l\\n' | sort", box.system().string()));
}

}  // namespace

TEST_CASE("link finds toolkits in every usual place and never touches them") {
  Sandbox box;
  const Path system = box.system();
  unpack(box, system / "usr/local/cuda-10.2",
         flat_toolkit("10.2.89") +
             Entries{{"version.txt", "CUDA Version 10.2.89"}, {"pkgconfig/a.pc", "cudaroot=/x"}});
  fs::create_symlink("cuda-10.2", system / "usr/local/cuda");
  unpack(
      box, system / "opt/cuda",
      flat_toolkit("12.1.105") +
          Entries{
              {"version.json",
               R"({"cuda": {"version": "12.1.20230222"}, "cuda_nvcc": {"version": "12.1.105"}})"}});
  unpack(box, system / "Developer/NVIDIA/CUDA-8.0",
         moved(flat_toolkit("8.0"), "lib64", "lib") + Entries{{"lib/libcudart.dylib", ""}});
  unpack(box, system / "usr",
         moved(moved(flat_toolkit("11.8.89"), "lib64", "lib/x86_64-linux-gnu"), "bin/nvcc",
               "lib/nvidia-cuda-toolkit/bin/nvcc") +
             Entries{program("bin/python3", ""),
                     {"include/stdio.h", ""},
                     {"lib/x86_64-linux-gnu/libc.so.6", ""},
                     program("bin/nvcc", "exit 127")});
  unpack(box, system / "env",
         moved(flat_toolkit("12.6.77"), "lib64", "targets/x86_64-linux/lib") +
             Entries{{"conda-meta/cuda-version-12.6-h7480c83_3.json", ""},
                     program("bin/python3", ""),
                     {"lib/libstdc++.so.6", ""}});
  box.variables()["CONDA_PREFIX"] = system / "env";
  const std::string before = fingerprint_of(box);
  check_ending(box, "cudaenv list", 0,
               {"Run `cudaenv link` to add it", "usr/local/cuda-10.2", "opt/cuda"});
  box.output("cudaenv link; cudaenv link");
  const std::string list = box.output("cudaenv list --json");
  CHECK(json_column(list, "/installed", "name") ==
        Strings{"12.6-linked", "12.1.1-linked", "11.8.0-linked", "10.2.89-linked", "8.0-linked"});
  CHECK(json_at(list, "/linkable") == "[]");
  CHECK(box.output("for v in 12.6 12.1 11.8 10.2 8.0; do cudaenv exec --cuda $v -- sh -c "
                   "'test -f $CUDA_HOME/include/cuda.h -a -f $CUDA_HOME/lib64/libcudart.so && "
                   "nvcc'; done") ==
        "nvcc 12.6.77\nnvcc 12.1.105\nnvcc 11.8.89\nnvcc 10.2.89\nnvcc 8.0");
  CHECK(
      box.output(
             "find .cudaenv -name python3 -o -name stdio.h -o -name 'libc.so*' -o -name 'libstdc*'")
          .empty());
  CHECK(json_at(box.output("cudaenv env 8.0 --json"), "/DYLD_LIBRARY_PATH") ==
        box.toolkit("8.0-linked") / "lib64");
  box.output("for v in 12.6 12.1 11.8 10.2 8.0; do cudaenv uninstall $v --force; done");
  CHECK(fingerprint_of(box) == before);
}

TEST_CASE("a cuDNN inside a toolkit is a version of its own and a selected one wins") {
  const Sandbox box;
  unpack(box, box.home() / "theirs",
         flat_toolkit("12.4.127") + moved(cudnn_files("8.9.7", "inside"), "lib/", "lib64/"));
  box.output("cudaenv link theirs/bin/nvcc");
  box.install_cudnn("9.1.0", {"12"});
  write(box.home() / "major.c", "#include <cudnn.h>\nCUDNN_MAJOR\n");
  write_program(box.bin() / "found",
                R"sh(gcc -E -P -I"$CUDA_HOME/include" major.c 2>/dev/null | grep -x '[0-9]'
IFS=:; for folder in $LD_LIBRARY_PATH; do cat "$folder/libcudnn.so" 2>/dev/null; done; true)sh");
  CHECK(box.output("cudaenv exec found").empty());
  CHECK(box.output("cudaenv exec --cudnn 9 found") == "9\n9.1.0 for 12");
  CHECK(box.output("cudaenv exec --cudnn 8.9.7-cuda12-linked found") == "8\n8.9.7 for inside");
}

TEST_CASE("link explains what it cannot do") {
  const Sandbox box;
  unpack(box, box.home() / "one", flat_toolkit("10.2.89"));
  unpack(box, box.home() / "two", flat_toolkit("10.2.89"));
  check_ending(box, "cudaenv link", 0, {"No toolkit was found"});
  check_ending(box, "cudaenv link .", 1, {"not a CUDA toolkit"});
  check_ending(box, "cudaenv link one; cudaenv link two", 1, {"already linked", "--force"});
  check_ending(box, "rm -r one; .cudaenv/shims/nvcc", 127, {"which is gone", "cudaenv link"});
  box.pin("", "10.2");
  CHECK(box.output("cudaenv link two; cudaenv install; .cudaenv/shims/nvcc") == "nvcc 10.2.89");
}

}  // namespace cudaenv::test
