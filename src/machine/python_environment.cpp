#include "cudaenv/machine/python_environment.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/typed_file.hpp"

namespace cudaenv {

Version tagged_cuda(std::string_view tag) {
  const auto number = version_after(tag, contains_text(tag, "cuda") ? "cuda" : "cu", 1);
  return cuda_of_tag(number.value_or(Version()));
}

std::pair<Version, std::size_t> torch_build_in(std::string_view version_py) {
  for (const Line& line : parse_lines(version_py)) {
    if (line.key.starts_with("cuda")) {
      const std::string text = line.key + line.value;
      return {leading_version(text.substr(text.find_first_of("'\"") + 1)).series(), line.number};
    }
  }
  return {};
}

Version cuda_of_torch(const Python& python) {
  const Path file = python.find("torch/version.py");
  return torch_build_in(
             unless_failing([&] { return read_file(file, k_typed_file_limit); }).value_or(""))
      .first;
}

std::optional<PipRequirement> distribution_in(const std::string& entry) {
  const Strings parts = split(replace_all(entry, ".dist-info", "-"), '-');
  return entry.ends_with("-info") && parts.size() >= 3
             ? parse_requirement(parts[0] + "==" + parts[1])
             : std::nullopt;
}

std::optional<Framework> installed_framework(const std::string& name, const Situation& situation) {
  for (const Path& packages : site_packages(situation)) {
    const Strings entries = list_directory(packages);
    std::optional<Framework> found;
    for (const std::string& entry :
         filtered(entries, [&](auto& each) { return lowercase(each).starts_with(name); })) {
      const auto package = distribution_in(entry);
      const auto framework = package ? std::optional(framework_of(*package)) : std::nullopt;
      // Of jax, jaxlib and jax-cuda12-plugin, the one that names a CUDA speaks.
      if (framework && framework->name == name && (!found || found->cuda.empty())) {
        found = framework;
      }
    }
    if (found) {
      const Path version_py = packages / "torch/version.py";
      const auto text = name == "torch" ? read_file(version_py, k_typed_file_limit) : std::nullopt;
      const Version stated = torch_build_in(text.value_or("")).first;
      found->cuda = stated.empty() ? found->cuda : stated;
      found->is_for_cpu =
          found->is_for_cpu ||
          (found->cuda.empty() && (name == "jax" || (name == "torch" && is_file(version_py))));
      found->has_extra = std::ranges::any_of(
          entries, [](auto& entry) { return entry.starts_with("nvidia_cublas"); });
      found->companions =
          filtered(name == "torch" ? Strings{"torchvision", "torchaudio"} : Strings(),
                   [&](auto& each) { return contains(entries, each); });
      return found;
    }
  }
  return std::nullopt;
}

Framework framework_of(const PipRequirement& requirement) {
  Framework framework{requirement.name, requirement.version, tagged_cuda(requirement.build),
                      requirement.bounds};
  const Strings words = split(requirement.name, '-');
  if (words.size() > 1 &&
      (words[1] == "gpu" || words[1] == "cpu" || words[1].starts_with("cuda"))) {
    framework.name = words[0];
    framework.cuda = words[1].starts_with("cuda") ? tagged_cuda(words[1]) : framework.cuda;
  }
  framework.is_for_cpu = matches_any(requirement.build, {"cpu*", "rocm*", "xpu*"}) ||
                         contains(requirement.extras, "cpu") ||
                         contains(requirement.extras, "tpu") || requirement.name.ends_with("-cpu");
  for (const auto& [alias, meant] :
       {std::pair("pytorch", "torch"), {"tf", "tensorflow"}, {"jaxlib", "jax"}}) {
    framework.name = framework.name == alias ? meant : framework.name;
  }
  for (const std::string& extra : requirement.extras) {
    if (contains_text(extra, "cuda") || extra == "ctk") {
      framework.has_extra = !extra.ends_with("-local");
      framework.cuda = tagged_cuda(extra).empty() ? framework.cuda : tagged_cuda(extra);
    }
  }
  // JAX's plain [cuda] has meant 12 since it dropped 11, and until then brought no libraries.
  if (framework.name == "jax" && contains(requirement.extras, "cuda")) {
    framework.has_extra = framework.version.empty() || framework.version >= Version("0.4.26");
    framework.cuda = Version(framework.has_extra ? "12" : "11");
  }
  framework.lacks_gpu_suffix = requirement.name == "tensorflow" && framework.version.size() >= 2 &&
                               framework.version < Version("1.15");
  return framework;
}

Framework parse_framework(const std::string& text) {
  const auto requirement = parse_requirement(text);
  if (!requirement) {
    throw Error(k_usage, "--for: {} is not a requirement", excerpt(text))
        .with_hint("write it as for pip, in quotes: torch==2.4, 'torch>=2.3,<2.5', 'jax[cuda12]'");
  }
  return framework_of(*requirement);
}

}  // namespace cudaenv
