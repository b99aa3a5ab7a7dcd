#include "cudaenv/model/architectures.hpp"

namespace cudaenv {
namespace {

std::string number_of(const std::string& architecture) {
  return architecture.substr(0, architecture.find_first_not_of("0123456789"));
}

std::string parse_architecture(std::string_view typed) {
  std::string plain = lowercase(typed);
  for (const char* noise : {"sm_", "sm", "compute_", "+ptx", "-real", "-virtual"}) {
    plain = replace_all(plain, noise, "");
  }
  const std::string bare =
      matches_any(plain, {"*.[0-9]", "*.[0-9][af]"}) ? replace_all(plain, ".", "") : plain;
  if (!matches_any(bare, {"[2-9][0-9]", "1[0-9][0-9]", "[2-9][0-9][af]", "1[0-9][0-9][af]"})) {
    throw Error(k_usage, "{} is not an architecture", excerpt(typed))
        .with_hint("write numbers, as in `arch 80 90`; `cudaenv arch --gpu NAME` gives a GPU's");
  }
  return bare;
}

/// flash-attn has kernels for the first of each family, and passes over any other number.
std::string first_of_family(const std::string& number) {
  return number.substr(0, number.size() - 1) + "0";
}

}  // namespace

Strings parse_architectures(std::string_view text) {
  const auto words = split_at_any(text, " \t,;[]");
  Strings architectures =
      words.empty() ? Strings{parse_architecture("")} : distinct(words, parse_architecture);
  std::ranges::sort(architectures, {}, [](const std::string& each) {
    return std::pair(parse_number(number_of(each)), each);
  });
  return architectures;
}

Variables architecture_variables(const Strings& architectures) {
  if (architectures.empty()) {
    return {};
  }
  const Strings numbers = distinct(architectures, number_of);
  // torch knows `a`, and refuses `f`.
  const auto dotted = [](const std::string& each) {
    return replace_all(each, "f", "").insert(number_of(each).size() - 1, ".");
  };
  Strings flags = collect(architectures, [](const std::string& each) {
    return fmt::format("-gencode=arch=compute_{0},code=sm_{0}", each);
  });
  flags.push_back(fmt::format("-gencode=arch=compute_{0},code=compute_{0}", numbers.back()));
  return {{"CUDAARCHS", join(architectures, ";")},
          {"TORCH_CUDA_ARCH_LIST", join(distinct(architectures, dotted), ";") + "+PTX"},
          {"FLASH_ATTN_CUDA_ARCHS", join(distinct(numbers, first_of_family), ";")},
          {"TCNN_CUDA_ARCHITECTURES", join(numbers, ";")},
          {"NVCC_GENCODE", join(flags, " ")},
          {"CUDA_COMPUTE_CAP", numbers.front()}};
}

}  // namespace cudaenv
