#include "cudaenv/machine/python_environment.hpp"

namespace cudaenv {
namespace {

/// From a tag such as +cu121, cuda102 or cuda12x.
Version tagged_cuda(const std::string& text) {
  const auto number = version_after(text, contains_text(text, "+cu") ? "+cu" : "_cuda", 1);
  return cuda_of_tag(number.value_or(Version()));
}

/// torch/version.py has `cuda = '12.1'`, in newer releases with a type.
Version torch_cuda(const Path& packages) {
  for (const std::string& line :
       split(read_file(packages / "torch/version.py").value_or(""), '\n')) {
    if (line.starts_with("cuda")) {
      return leading_version(line.substr(line.find_first_of("'\"") + 1)).series();
    }
  }
  return {};
}

bool is_distribution_of(const std::string& distribution, const std::string& name) {
  if (name == "jax") {
    return distribution == "jaxlib";
  }
  return distribution == name || distribution == name + "_gpu" ||
         distribution.starts_with(name + "_cuda");
}

}  // namespace

std::vector<Path> site_packages(const Variables& variables) {
  const std::string venv = value_of(variables, "VIRTUAL_ENV");
  const Path prefix = venv.empty() ? value_of(variables, "CONDA_PREFIX") : venv;
  std::vector<Path> folders;
  for (const std::string& name : prefix.empty() ? Strings() : list_directory(prefix / "lib")) {
    if (name.starts_with("python") && is_real_folder(prefix / "lib" / name)) {
      folders.push_back(prefix / "lib" / name / "site-packages");
    }
  }
  return folders;
}

std::optional<Framework> installed_framework(const std::string& name, const Variables& variables) {
  for (const Path& packages : site_packages(variables)) {
    for (const std::string& entry : list_directory(packages)) {
      const Strings parts = split(lowercase(entry), '-');
      if (entry.ends_with("-info") && parts.size() >= 3 && is_distribution_of(parts[0], name)) {
        const Version stated = name == "torch" ? torch_cuda(packages) : Version();
        return Framework{name, leading_version(parts[1]),
                         stated.empty() ? tagged_cuda(entry) : stated};
      }
    }
  }
  return std::nullopt;
}

Framework parse_framework(const std::string& text) {
  const std::string lower = lowercase(trim(text));
  const std::size_t end = std::min(lower.find_first_of("=@ "), lower.size());
  std::string name = replace_all(lower.substr(0, end), "-gpu", "");
  for (const auto& [alias, meant] :
       {std::pair("pytorch", "torch"), {"tf", "tensorflow"}, {"jaxlib", "jax"}}) {
    name = name == alias ? meant : name;
  }
  const std::string rest =
      lower.substr(std::min(lower.find_first_not_of("=@ ", end), lower.size()));
  const Version version = leading_version(rest);
  if ((version.empty() && !rest.empty()) || name.find_first_of("<>~!") != std::string::npos) {
    throw Error(k_usage, "--for: {} does not name one version", excerpt(text))
        .with_hint("write it as torch==2.4, or leave the version out");
  }
  return {name, version, tagged_cuda(rest)};
}

}  // namespace cudaenv
