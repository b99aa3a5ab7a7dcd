#include "cudaenv/project/dependencies.hpp"

namespace cudaenv {
namespace {

std::string title_of(const PipRequirement& requirement) {
  const auto bound = [](const Bound& each) { return each.relation + each.version.str(); };
  const std::string extras = join(requirement.extras, ",");
  return requirement.name + (extras.empty() ? "" : "[" + extras + "]") +
         (requirement.version.empty() ? join(collect(requirement.bounds, bound), ",")
                                      : " " + requirement.version.str()) +
         (requirement.build.empty() ? "" : "+" + requirement.build);
}

/// Their versions are CUDA's own, as those of cuBLAS and the others are not.
bool is_toolkit_wheel(const std::string& name) {
  return name.starts_with("nvidia-cuda-runtime") || name == "cuda-toolkit";
}

/// From `+cu121`, or from a name such as spconv-cu118.
Version cuda_spelt_in(const PipRequirement& requirement) {
  if (is_toolkit_wheel(requirement.name)) {
    const Version& version = requirement.version;
    return (version.size() >= 2 ? version : tagged_cuda(requirement.build)).series();
  }
  const std::string tag = requirement.name.substr(requirement.name.rfind('-') + 1);
  const bool is_tagged = tag != requirement.name && !requirement.name.starts_with("nvidia-") &&
                         matches_any(tag, {"cu[0-9]*", "cuda[0-9]*"});
  return tagged_cuda(is_tagged ? tag : requirement.build);
}

/// Plain `jax` and `onnxruntime` are for the CPU.
std::optional<Framework> gpu_framework_of(const PipRequirement& requirement) {
  Framework framework = framework_of(requirement);
  const bool is_known =
      contains(Strings{"torch", "tensorflow", "vllm", "cupy"}, framework.name) ||
      requirement.name == "onnxruntime-gpu" ||
      (framework.name == "jax" && (framework.has_extra || !framework.cuda.empty()));
  return is_known && !framework.is_for_cpu ? std::optional(framework) : std::nullopt;
}

bool clause_may_hold(const std::string& clause) {
  static const std::map<std::string, std::string> k_here{
      {"sys_platform", std::string(k_own_system.sys_platform)},
      {"platform_system", lowercase(k_own_system.name)},
      {"os_name", std::string(k_own_system.os_name)},
      {"platform_machine", k_own_system.platform_machine.empty()
                               ? processor_name()
                               : std::string(k_own_system.platform_machine)}};
  const auto words = split_at_any(clause, " \t()'\"=!");
  const auto known = words.size() == 2 ? k_here.find(std::string(words[0])) : k_here.end();
  return known == k_here.end() ||
         words[1].starts_with(known->second) != contains_text(clause, "!=");
}

}  // namespace

bool is_plausible_cuda(const Version& version) {
  return version.part(0) >= 7 && version.part(0) < 20 && version.part(1) < 20;
}

std::string build_of_index(std::string_view address) {
  for (const std::string_view part : split_at_any(address, "/\"' ")) {
    if (!part.starts_with("cu") && !part.starts_with("rocm") && !part.ends_with("pu")) {
      continue;
    }
    const std::string build(part.substr(0, 40));
    if (matches_any(build, {"cu[0-9][0-9]", "cu[0-9][0-9][0-9]", "cpu", "rocm[0-9]*", "xpu"})) {
      return build.substr(0, build.find_first_of("?#:@"));
    }
  }
  return {};
}

bool may_hold_here(std::string_view marker) {
  constexpr std::size_t k_longest = 100'000;
  if (marker.size() > k_longest) {
    return true;
  }
  const Strings ways = split(replace_all(lowercase(marker), " or ", "|"), '|');
  return ways.empty() || std::ranges::any_of(ways, [](const std::string& way) {
           return std::ranges::all_of(split(replace_all(way, " and ", "&"), '&'), clause_may_hold);
         });
}

bool leaves_a_choice(std::string_view marker) {
  return contains_text(marker, "python") || contains_text(marker, "extra");
}

std::optional<PipRequirement> requirement_here(std::string_view text) {
  constexpr std::size_t k_longest = 1000;
  text = text.substr(0, std::min(text.find(" --"), k_longest));
  if (const auto marker = text.find(';');
      marker != text.npos && !may_hold_here(text.substr(marker + 1))) {
    return std::nullopt;
  }
  const std::size_t end = text.find(".whl");
  if (end == text.npos) {
    // `name @ address` has no version, but is wanted all the same.
    return parse_requirement(text.substr(0, text.find('@')));
  }
  const std::string_view file = text.substr(0, end);
  const Strings parts = split(file.substr(file.find_last_of("/ ") + 1), '-');
  return parts.size() < 3 || contains_text(parts.back(), k_other_system.conda)
             ? std::nullopt
             : parse_requirement(parts[0] + "==" + replace_all(lowercase(parts[1]), "%2b", "+"));
}

bool may_bear_on_cuda(const PipRequirement& requirement) {
  static const Strings k_frameworks{"torch", "pytorch", "tensorflow", "tf",         "vllm",
                                    "cupy",  "jax",     "jaxlib",     "onnxruntime"};
  const std::string_view name = requirement.name;
  return contains_text(requirement.build, "cu") || contains_text(name, "-cu") ||
         name == "cuda-toolkit" || contains(k_frameworks, name.substr(0, name.find('-'))) ||
         is_torch_extension(requirement.name);
}

void note_requirement(const Reading& file, std::size_t line, const PipRequirement& requirement,
                      Clue base) {
  if (!may_bear_on_cuda(requirement)) {
    return;
  }
  if (is_torch_extension(requirement.name) && base.trust != Trust::installed) {
    file.extend_torch(line, requirement.name,
                      base.is_alternative ? Condition{Truth::no, "an extra"} : Condition());
  }
  base.framework = gpu_framework_of(requirement);
  base.version = cuda_spelt_in(requirement);
  if (base.framework) {
    base.version = base.framework->cuda;
    base.is_implied = base.is_implied || base.version.empty();
  }
  base.sway = is_toolkit_wheel(requirement.name)      ? Clue::Sway::if_there_is_one
              : requirement.name.starts_with("torch") ? Clue::Sway::decides
                                                      : Clue::Sway::none;
  // One list often holds the runtimes of several majors, side by side.
  base.is_alternative = base.is_alternative || is_toolkit_wheel(requirement.name);
  if (is_plausible_cuda(base.version) || (base.framework && base.version.empty())) {
    file.claim(line, title_of(requirement), std::move(base));
  }
}

void note_index(const Reading& file, std::size_t line, const std::string& build, Clue base) {
  base.version = tagged_cuda(build);
  if (is_plausible_cuda(base.version)) {
    file.claim(line, "an index of " + build + " wheels", base);
  }
}

void note_resolved(const std::vector<std::pair<PipRequirement, Evidence>>& packages, Trust trust,
                   const Reading& file) {
  const bool torch_speaks = std::ranges::any_of(packages, [](const auto& each) {
    return each.first.name == "torch" && !tagged_cuda(each.first.build).empty();
  });
  const bool has_wheels = std::ranges::any_of(
      packages, [](const auto& each) { return each.first.name.starts_with("nvidia-cublas"); });
  for (const auto& [requirement, place] : packages) {
    const bool yields =
        torch_speaks && requirement.name != "torch" && !is_torch_extension(requirement.name);
    if (yields && !gpu_framework_of(requirement)) {
      continue;
    }
    const std::size_t first = file.survey.clues.size();
    // Which extras a lock was made for is not written beside its packages.
    note_requirement({file.survey, file.folder, place.file}, place.line, requirement,
                     {.trust = yields ? Trust::image : trust, .is_alternative = true});
    for (Clue& clue : std::span(file.survey.clues).subspan(first)) {
      if (clue.framework) {
        clue.framework->has_extra = has_wheels;
      }
    }
  }
}

}  // namespace cudaenv
