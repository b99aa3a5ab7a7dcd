// The guides whose examples need a real nvcc or a real library. Their projects are in guides/.

#include "real/real.hpp"
#include "support/examples.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// Builds the program with installs that are then removed, as if on another machine.
void build_classifier_elsewhere(const Sandbox& box) {
  box.output(R"sh(export CUDAENV_ROOT=~/maker; mkdir classifier
    cudaenv install 12.4 cudnn 8.9 --profile minimal
    cudaenv exec --cudnn 8.9 -- gcc classify.c -o classifier/classify -lcudnn -lcudart
    rm -r maker)sh");
}

/// Only the files from which cudaenv reads torch's version. The guide's build is not repeated here.
void activate_stand_in_torch(Sandbox& box) {
  const Path prefix = box.home() / "torchenv";
  const Path packages = prefix / "lib/python3.11/site-packages";
  write(packages / "torch/version.py", "\n\n\n\n\ncuda: Optional[str] = '12.6'\n");
  write(packages / "torch-2.5.1.dist-info/METADATA", "Name: torch\nVersion: 2.5.1\n");
  box.variables()["CONDA_PREFIX"] = prefix;
}

TEST_CASE("the guides' transcripts are real", "[real]") {
  const std::string guide = GENERATE(from_range(guides_for_real_toolkits()));
  Sandbox box;
  if (!use_conda(box)) {
    return;
  }
  box.set_machine(R"("driver": "580.65.06", "gpus": ["RTX 4090"])");
  fs::copy(source_directory() / "tests/real/guides", box.home(), fs::copy_options::recursive);
  if (guide == "missing-library.md") {
    build_classifier_elsewhere(box);
  } else if (guide == "torch-extension.md") {
    activate_stand_in_torch(box);
  }
  check_examples(box, source_directory() / "docs/guides" / guide);
}

}  // namespace
}  // namespace cudaenv::test
