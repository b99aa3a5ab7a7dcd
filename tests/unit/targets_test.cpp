#include "cudaenv/front/targets.hpp"

#include "cudaenv/compat/matrix.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// The call's words afterwards, with `50>89` for machine code and `50>ptx` for PTX.
std::string retargeted(const std::string& call, const std::string& gpus, const std::string& cuda,
                       bool has_jit) {
  const Matrix& matrix = built_in_matrix();
  const TargetFacts facts{
      Version(cuda), matrix.targets_of(Version(cuda)), matrix.default_target_of(Version(cuda)),
      collect(split_words(gpus), [](auto& each) { return CodeTarget::parse(each).value(); }),
      has_jit};
  Arguments arguments(split_words(call), true, {});
  const bool has_changed = retarget(arguments, facts).has_changed();
  Variables variables;
  const Strings words = arguments.render(variables, {});
  if (!has_changed) {
    return words == split_words(call) ? "same" : "changed unawares";
  }
  return join(collect(words,
                      [](const std::string& word) {
                        const std::size_t ptx = word.find(",code=compute_");
                        return replace_all(
                                   replace_all(word.substr(0, ptx), "-gencode=arch=compute_", ""),
                                   ",code=sm_", ">") +
                               (ptx == word.npos ? "" : ">ptx");
                      }),
              " ");
}

TEST_CASE("every spelling of a dropped target gives way to the GPU's, from the oldest source") {
  const std::string spelling = GENERATE(
      "-arch=sm_35", "-arch sm_35", "--gpu-architecture=sm_35", "--gpu-architecture sm_20",
      "-arch=sm_21", "-arch=compute_35", "-arch=compute_30 -code=sm_30,sm_35",
      "-arch compute_35 --gpu-code [sm_35,compute_35]", "-gencode arch=compute_35,code=sm_35",
      "-gencode=arch=compute_35,code=\"sm_35,compute_35\"",
      "--generate-code=arch=compute_35,code=[compute_35,sm_35]",
      "--generate-code code=sm_13,arch=compute_13", "-arch=sm_90 -arch=sm_35",
      "-arch=compute_35 --generate-code=arch=compute_89,code=[compute_89,sm_89]");
  CHECK(retargeted(spelling + " a.cu", "89", "12.9", true) == "a.cu 50>ptx 50>89");
}

TEST_CASE("a call is retargeted only where it would fail, or would not run") {
  const auto [why, call, gpus, cuda, has_jit, expected] =
      GENERATE(table<std::string, std::string, std::string, std::string, bool, std::string>({
          {"its own target", "-arch=sm_89 a.cu", "89", "12.9", false, "same"},
          {"machine code of the same major", "-arch=sm_80 a.cu", "89", "12.9", false, "same"},
          {"PTX that the driver compiles", "-arch=sm_70 a.cu", "89", "12.9", true, "same"},
          {"PTX that it cannot", "-arch=sm_70 a.cu", "89", "12.9", false,
           "a.cu 70>70 70>ptx 70>89"},
          {"no PTX", "-gencode arch=compute_70,code=sm_70 a.cu", "89", "12.9", true,
           "a.cu 70>70 70>89"},
          {"the default", "a.cu", "89", "12.9", false, "a.cu 52>52 52>ptx 52>89"},
          {"no device code", "-c a.cpp", "89", "12.9", false, "same"},
          {"no input", "--version", "89", "12.9", false, "same"},
          {"a newer GPU's", "-gencode arch=compute_90,code=sm_90 a.cu", "89", "12.9", true,
           "a.cu 90>90 89>89"},
          {"one that the toolkit predates", "-arch=sm_120 a.cu", "89", "12.4", true,
           "a.cu 89>ptx 89>89"},
          {"a failed look at the GPU", "-arch=sm_ a.cu", "89", "12.9", true, "a.cu 89>ptx 89>89"},
          {"only a part is dropped", "-gencode arch=compute_35,code=sm_35 -arch=sm_80 a.cu", "89",
           "12.9", true, "a.cu 80>80 80>ptx"},
          {"the newest source that fits",
           "-gencode arch=compute_30,code=sm_30 -gencode arch=compute_52,code=sm_52 -gencode "
           "arch=compute_70,code=sm_70 a.cu",
           "89", "12.9", true, "a.cu 52>52 70>70 70>89"},
          {"the GPU's own stays",
           "-gencode arch=compute_35,code=sm_35 -gencode arch=compute_89,code=sm_89 a.cu", "89",
           "12.9", true, "a.cu 89>89"},
          {"a number in a path", "-cubin -arch=sm_70 a.cu -o x70/a2070", "89", "12.9", true,
           "-cubin a.cu -o x70/a2070 70>89"},
          {"two GPUs", "-arch=sm_35 a.cu", "61 120", "12.9", true, "a.cu 50>ptx 50>61 50>120"},
          {"no GPU", "-arch=sm_35 a.cu", "", "12.9", false, "a.cu 50>ptx 50>50"},
          {"no GPU, and nothing dropped", "-arch=sm_70 a.cu", "", "12.9", false, "same"},
          {"a GPU that the toolkit predates", "-gencode arch=compute_70,code=sm_70 a.cu", "120",
           "12.4", true, "a.cu 70>70 70>ptx"},
          {"a GPU that it has dropped", "-arch=sm_80 a.cu", "61", "13.0", true, "same"},
          {"13 begins later", "-arch=sm_61 a.cu", "89", "13.0", true, "a.cu 75>ptx 75>89"},
          {"a device link", "-dlink -arch=sm_35 a.o", "89", "12.9", true,
           "-dlink a.o 50>ptx 50>89"},
          {"it keeps no PTX", "-dlink a.o", "89", "12.9", true, "-dlink a.o 52>52 52>ptx 52>89"},
          {"native, unseen", "-arch=native a.cu", "89", "12.9", true, "a.cu 89>ptx 89>89"},
          {"all", "-arch=all-major a.cu", "89", "12.9", false, "same"},
          {"a suffix", "-arch=sm_90a a.cu", "90", "12.9", false, "same"},
          {"PTX alone", "-ptx -arch=sm_30 a.cu", "89", "12.9", true, "-ptx a.cu -arch=compute_50"},
          {"PTX that fits", "-ptx -arch=compute_50 -code=sm_50 a.cu", "89", "12.9", false, "same"},
          {"one cubin", "-cubin a.cu", "89", "12.9", true, "-cubin a.cu 52>89"},
          {"a cubin of a set", "-cubin -arch=sm_70 a.cu -o a_70.cubin", "89", "12.9", true, "same"},
          {"-dlto takes no -gencode", "-dlto -dc -arch=sm_35 a.cu", "89", "12.9", true,
           "-dlto -dc a.cu -arch=sm_89"},
          {"another option's value", "-Xcompiler -arch=sm_35 -arch=sm_89 a.cu", "89", "12.9", true,
           "same"},
      }));
  INFO(why);
  CHECK(retargeted(call, gpus, cuda, has_jit) == expected);
}

}  // namespace
}  // namespace cudaenv::test
