#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr const char* k_site = ".venv/lib/python3.11/site-packages";

Entries toolkit_wheels() {
  return under("nvidia/cu13", {program("bin/nvcc", "echo nvcc, V13.0.88"),
                               {"include/cuda.h", "#define CUDA_VERSION 13000\n"},
                               {"include/cuda_runtime.h", ""},
                               {"lib/libcudart.so.13", "runtime"}});
}

TEST_CASE("link adopts a venv's wheels, writes nothing there, and says when it has gone") {
  const Sandbox box;
  const Entries libraries{{"nvidia/cudnn/lib/libcudnn.so.9", "cudnn"},
                          {"nvidia/cudnn/include/cudnn.h", ""},
                          {"nvidia_cudnn_cu13-9.13.0.50.dist-info/RECORD", ""},
                          {"nvidia/nccl/lib/libnccl.so.2", ""},
                          {"nvidia/nccl/include/nccl_device/impl/a.h", ""},
                          {"nvidia_nccl_cu13-2.27.7.dist-info/RECORD", ""}};
  write(box.home() / "venv.tar",
        pack(under(k_site, toolkit_wheels() + libraries), "gnutar", "none"));
  const std::string before = box.output("tar -xf venv.tar; find .venv | sort");
  CHECK(lines_of(box.output("cudaenv link .venv; cudaenv list --bare")) ==
        Strings{"13.0-linked", "cudnn 9.13.0-cuda13-linked", "nccl 2.27.7-cuda13-linked"});
  CHECK(box.output("find .venv | sort") == before);
  CHECK(box.output("cudaenv local 13 cudnn 9 nccl 2; cudaenv exec sh -c 'cat "
                   "$CUDA_HOME/lib64/libcudart.so $CUDNN_HOME/lib/libcudnn.so "
                   "$NCCL_HOME/include/nccl_device/impl/a.h'") == "runtimecudnn");
  CHECK(box.output("find .cudaenv/versions -type f -name 'lib*.so*'").empty());
  check_ending(box, "rm -r .venv; cudaenv exec true", 1, {"cuDNN 9.13.0-cuda13-linked", "gone"});
  CHECK(count_of(box.output("cudaenv list"), "the linked original is gone") == 3);
}

TEST_CASE("a linked install whose original has been upgraded is not selected under its old name") {
  const Sandbox box;
  const Entries cudnn{{"nvidia/cudnn/lib/libcudnn.so.9", ""},
                      {"nvidia_cudnn_cu13-9.1.0.70.dist-info/RECORD", ""}};
  const bool has_header = GENERATE(true, false);
  const Entries header =
      has_header ? under("nvidia/cudnn", {cudnn_files("9.1.0", "13").at(1)}) : Entries();
  write(box.home() / "venv.tar",
        pack(under(k_site, toolkit_wheels() + cudnn + header), "gnutar", "none"));
  box.output("tar -xf venv.tar; cudaenv link .venv; cudaenv exec --cudnn 9.1 true");
  const std::string in_site = fmt::format("cd {}; ", k_site);
  box.output(in_site + (has_header ? "sed -i '/MINOR/s/1/10/' nvidia/cudnn/include/cudnn_version.h"
                                   : "mv nvidia_cudnn_cu13-9.1{,0}.0.70.dist-info"));
  check_ending(box, "cudaenv exec --cudnn 9.1 true", 1, {"are now 9.10.0", "`cudaenv link`"});
  CHECK_THAT(box.output("cudaenv list"), has("the linked original is now 9.10.0"));
  publish_cudnn(box.mirror(), "9.1.0", {"13"});
  CHECK(box.output("cudaenv run --cudnn 9.1 printenv CUDNN_HOME") == box.cudnn("9.1.0-cuda13"));
  CHECK(box.output("cudaenv link .venv; cudaenv exec --cudnn 9.10 printenv CUDNN_HOME") ==
        box.cudnn("9.10.0-cuda13-linked"));
  box.output(in_site + "sed -i s/13000/13010/ nvidia/cu13/include/cuda.h");
  check_ending(box, ".cudaenv/shims/nvcc", 127, {"CUDA 13.0-linked", "are now 13.1"});
}

TEST_CASE("wheels make a toolkit") {
  const Sandbox box;
  const Entries all = toolkit_wheels();
  write(box.home() / "nvidia_cuda_nvcc-13.0.88-py3-none.whl", pack({all.front()}, "zip", "none"));
  write(box.home() / "nvidia_cuda_runtime-13.0.96-py3-none.whl",
        pack({all.begin() + 1, all.end()}, "zip", "none"));
  CHECK(box.output("cudaenv install --from *.whl; cudaenv exec sh -c 'nvcc; cat "
                   "$CUDA_HOME/lib64/libcudart.so'") == "nvcc, V13.0.88\nruntime");
}

TEST_CASE("a venv counts without being activated") {
  const Sandbox box;
  box.install({"12.4.1"});
  box.publish("11.8.0");
  box.set_driver("580");
  write(box.home() / k_site / "torch-2.4.0+cu118.dist-info/RECORD", "");
  CHECK(json_at(box.output("cudaenv recommend --json"), "/cuda") == "11.8.0");
  check_ending(box, "cudaenv local 12.4", 0, {"built for CUDA 11.8"});
  CHECK_THAT(box.run("mkdir src; cd src; cudaenv doctor", 1).output, has("built for CUDA 11.8"));
}

}  // namespace
}  // namespace cudaenv::test
