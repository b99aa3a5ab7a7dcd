#include "support/testing.hpp"

namespace cudaenv::test {

TEST_CASE("on Arm, Debian's real nvcc is linked and run through a shim") {
  const std::string unpacked = value_of(process_variables(), "CUDAENV_TEST_ARM_CUDA");
  if (unpacked.empty()) {
    skip("scripts/test-arm runs this");
    return;
  }
  Sandbox box;
  box.variables().erase("CUDAENV_PLATFORM");
  box.variables().erase("CUDAENV_MACHINE");
  box.variables()["UNPACKED"] = unpacked;
  write(box.home() / "kernel.ptx",
        ".version 7.8\n.target sm_87\n.address_size 64\n.entry kernel() { ret; }\n");
  CHECK(json_at(box.output("cudaenv machine"), "/processor") == "aarch64");
  CHECK_THAT(box.output(R"(cudaenv link "$UNPACKED"; PATH=~/.cudaenv-linux-sbsa/shims:$PATH
    nvcc --version; ptxas -arch sm_87 kernel.ptx -o kernel.cubin; cudaenv inspect kernel.cubin; cudaenv prefix)"),
             has("release 11.8") && has("sm_87") && has("/versions/cuda/11.8"));
}

}  // namespace cudaenv::test
