#include "real/real.hpp"
#include "support/runfiles.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {

TEST_CASE("real nvcc files in a runfile install and compile", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  use_repacked_mirror(box, {"12.4.1"});
  copy_project(box, "p");
  box.output(fmt::format(R"sh(for archive in {}/compute/cuda/redist/*/*/*-12.4.1-archive.tar.xz; do
  name=${{archive##*/}}; folder=builds/${{name%%-*}}; target=$folder/targets/x86_64-linux
  mkdir -p $target; tar -C $folder --strip-components=1 -xf $archive
  for part in include lib; do [ ! -d $folder/$part ] || mv $folder/$part $target; done
  ln -s targets/x86_64-linux/include $folder/include; ln -s targets/x86_64-linux/lib $folder/lib64
done; tar -cf payload ./builds)sh",
                         box.mirror().string()));
  write(box.home() / "cuda.run", makeself({read(box.home() / "payload")}));
  CHECK(box.output(
            "cudaenv install --from cuda.run; cd p; ~/.cudaenv/shims/nvcc versions.cu; ./a.out") ==
        "12040 12040");
  CHECK(box.output("cudaenv prefix") == box.toolkit("12.4.1"));
}

TEST_CASE("cuDNN 7.6.5 is found by a bare -lcudnn with the 10.2 runtime", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  // That runtime has no headers for cudnn.h to include.
  write(box.home() / "v.c",
        "#include <stdio.h>\nsize_t cudnnGetVersion(void);\n"
        "int main(void) { printf(\"%zu\", cudnnGetVersion()); }\n");
  CHECK(box.output(
            "cudaenv install 10.2 cudnn 7.6; eval \"$(cudaenv init bash)\"; cudaenv use cudnn 7.6\n"
            "gcc v.c -lcudnn; ./a.out") == "7605");
}

TEST_CASE("a real conda environment is adopted and builds", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  copy_project(box, "p");
  CHECK(box.output("micromamba create -qy -r ~/mamba -p ~/env -c conda-forge --override-channels "
                   "cuda-version=12.4 cuda-nvcc-impl >&2\n"
                   "CONDA_PREFIX=~/env cudaenv link; cd p; eval \"$(cudaenv env)\"\n"
                   "cmake -S . -B build -G Ninja >&2; ninja -C build >&2; build/versions") ==
        "12040 12040");
}

TEST_CASE("a real system-wide toolkit is adopted and compiles", "[real]") {
  Sandbox box;
  Path toolkit = "/usr/local/cuda";
  if (!is_program(toolkit / "bin/nvcc")) {
    // A machine that has none gets one where cudaenv looks, installed by another root.
    if (!use_conda(box)) {
      return;
    }
    toolkit = box.system() / "usr/local/cuda-12.4";
    box.output(
        fmt::format("CUDAENV_ROOT=other cudaenv install 12.4 --profile minimal; mkdir -p {0}; mv "
                    "other/versions/cuda/*/* {0}",
                    toolkit.string()));
  }
  copy_project(box, "p");
  const std::string number = box.output(fmt::format(
      "awk '$2 == \"CUDA_VERSION\" {{ print $3 }}' {}/include/cuda.h", toolkit.string()));
  box.output("cudaenv link " + toolkit.string());
  CHECK(box.output("cd p; ~/.cudaenv/shims/nvcc versions.cu; ./a.out") == number + " " + number);
  CHECK_THAT(box.run("cd p; ~/.cudaenv/shims/nvcc --dryrun versions.cu").errors,
             has("-linked/bin/..") && !has("/usr/local/cuda"));
}

TEST_CASE("NCCL installs from conda-forge", "[real]") {
  Sandbox box;
  if (use_conda(box)) {
    const std::string plan = box.output("cudaenv install nccl 2.7 --json");
    CHECK(is_file(Path(json_at(plan, "/installs/0/prefix")) / "include/nccl.h"));
    CHECK(is_file(Path(json_at(plan, "/installs/0/prefix")) / "lib64/libnccl.so"));
  }
}

}  // namespace cudaenv::test
