#include "real/real.hpp"
#include "support/loading.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

TEST_CASE("a program that was built elsewhere gets the real NVRTC, and no compiler", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  write(box.home() / "version.c",
        "#include <nvrtc.h>\n#include <stdio.h>\n"
        "int main(void) { int a, b; nvrtcProgram p; nvrtcVersion(&a, &b);\n"
        "  nvrtcCreateProgram(&p, \"__global__ void k() {}\", \"k.cu\", 0, 0, 0);\n"
        "  printf(\"%d.%d %d\", a, b, nvrtcCompileProgram(p, 0, 0)); }\n");
  box.output(R"sh(export CUDAENV_ROOT=~/maker; cudaenv install 12.4 --profile minimal --with nvrtc
    gcc version.c -I"$(cudaenv prefix)/include" -L"$(cudaenv prefix)/lib64" -lnvrtc -o version
    rm -r maker version.c)sh");
  // This driver compiles no later PTX.
  box.set_driver("550.54.15");
  CHECK(box.output("cudaenv run ./version") == "12.4 0");
  CHECK(list_directory(box.toolkit("12.4-conda") / "bin").empty());
  CHECK_THAT(
      box.output(
          "cudaenv run --cuda 12.4 nvcc --version; cudaenv exec --cuda 12.4 cudaenv doctor || :"),
      has("release 12.4") && !has("installed without"));
}

TEST_CASE("the real pip and uv build with the venv's torch, ninja and setuptools", "[real]") {
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  box.set_machine(R"("driver": "580", "gpus": [{"name": "V100"}])");
  write(box.home() / "ext/setup.py", R"(import os, subprocess, setuptools
import torch
subprocess.run(["ninja", "--version"], check=True)
subprocess.run([os.environ["CUDA_HOME"] + "/bin/nvcc", "--version"], check=True)
setuptools.setup(name="ext", version="1", install_requires=["packaging"])
)");
  box.output(
      R"sh(micromamba create -qy -p ~/tools -c conda-forge --override-channels python=3.12 pip uv setuptools wheel packaging
    mkdir index path; for each in /usr/bin/*; do ln -s "$each" path; done; rm -f path/ninja path/python*
    ln -s ~/tools/bin/uv path; cd tools/lib/python3.12/site-packages
    for name in setuptools wheel packaging; do
      version=$(~/tools/bin/python -c "import $name; print($name.__version__)")
      record=$name-$version.dist-info; mkdir -p ~/made/$record; cp -r $name ~/made
      printf 'Metadata-Version: 2.1\nName: %s\nVersion: %s\n' $name $version > ~/made/$record/METADATA
      printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' > ~/made/$record/WHEEL
      cp $name-*-info/entry_points.txt ~/made/$record || :; touch ~/made/$record/RECORD
      [ $name != setuptools ] || cp -r _distutils_hack distutils-precedence.pth ~/made
      (cd ~/made; ~/tools/bin/python -m zipfile -c ~/index/$name-$version-py3-none-any.whl *); rm -r ~/made
    done)sh");
  box.variables()["PATH"] =
      fmt::format("{}:{}", box.bin().string(), (box.home() / "path").string());
  const std::string fresh =
      R"sh(rm -rf .venv ext/build; tools/bin/python -m venv .venv; . .venv/bin/activate
    site=.venv/lib/python3.12/site-packages; mkdir $site/torch; echo "cuda = '12.4'" > $site/torch/version.py
    export PIP_NO_INDEX=1 UV_OFFLINE=1; )sh";
  CHECK_THAT(box.output(fresh + "{ pip install -f index ./ext 2>&1 || :; } | cudaenv explain"),
             has("`cudaenv run -- pip install PACKAGE`"));
  for (const char* installer : {"pip", "uv pip"}) {
    INFO(installer);
    CHECK_THAT(box.output(fmt::format("{}cudaenv run {} install -q -f index ./ext; ls $site", fresh,
                                      installer)),
               has("ext-1.dist-info") && has("packaging") && !has("setuptools"));
  }
  CHECK_THAT(box.output("cudaenv list --bare"), has("ninja"));
  CHECK_THAT(box.attempt(fresh + "rm -r $site/torch; cudaenv run uv pip install -v torch").errors,
             has("UV_TORCH_BACKEND=cu126") && has("/whl/cu126"));
}

}  // namespace
}  // namespace cudaenv::test
