#include "cudaenv/compat/wheels.hpp"
#include "cudaenv/project/needs.hpp"

namespace cudaenv {
namespace {

/// The build files have the first word on whether it is wanted, and others on its version.
void add_need(Needs& needs, Need need) {
  if (Need* known = find_by(needs.parts, need.name, &Need::name)) {
    known->version = known->version.empty() ? need.version : known->version;
  } else {
    needs.parts.push_back(std::move(need));
  }
}

/// A wheel that brings no CUDA loads the toolkit's libraries.
void add_loaded_libraries(const Clue& clue, const Matrix& matrix, Needs& needs) {
  Framework framework = clue.framework.value();
  framework.cuda = framework.cuda.empty() ? clue.version.first(1) : framework.cuda;
  const std::vector<Wheel> wheels = wheels_of(framework, matrix);
  const bool is_loaded =
      clue.trust == Trust::installed ||
      (!needs.has_kernels && (!clue.is_alternative || clue.trust == Trust::locked));
  if (wheels.empty() || wheels.front().brings_cuda || framework.has_extra || !is_loaded) {
    return;
  }
  Evidence evidence = clue.evidence;
  evidence.says = framework.name + ", which loads the toolkit's libraries";
  for (const char* name : {"cuda_cupti", "cuda_nvrtc", "libcublas", "libcufft", "libcurand",
                           "libcusolver", "libcusparse"}) {
    add_need(needs, {name, evidence});
  }
  if (const auto& cudnn = wheels.front().build->cudnn; cudnn && framework.name != "cupy") {
    add_need(needs, {"cudnn", evidence, cudnn->to});
  }
}

}  // namespace

void weigh_libraries(const Clues& clues, const Survey& survey, const Matrix& matrix, Needs& needs) {
  const bool has_torch = std::ranges::any_of(
      clues, [](auto& clue) { return clue.framework && clue.framework->name == "torch"; });
  Strings frameworks;
  for (const Clue& clue : clues) {
    // Beside torch, another framework finds the libraries that torch has loaded.
    if (clue.framework && !has_torch && !contains(frameworks, clue.framework->name)) {
      frameworks.push_back(clue.framework->name);
      // Its own files tell `run` what it loads.
      if (!survey.has_command || clue.trust != Trust::installed ||
          clue.framework->name != "onnxruntime" || !k_own_system.is_posix) {
        add_loaded_libraries(clue, matrix, needs);
      }
    } else if (clue.package != &toolkit_package()) {
      // An image may just happen to hold one.
      const bool is_unused = needs.has_kernels && clue.trust != Trust::declared;
      add_need(needs, {.name = clue.package->name,
                       .evidence = clue.evidence,
                       .version = clue.version,
                       .excuse = has_torch   ? "torch brings its own"
                                 : is_unused ? "no source file uses it"
                                             : "",
                       .is_named_by_an_environment = true});
    }
  }
}

}  // namespace cudaenv
