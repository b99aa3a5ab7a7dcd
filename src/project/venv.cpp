#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/project/dependencies.hpp"
#include "cudaenv/project/readers.hpp"

namespace cudaenv {

void read_venv(const Venv& venv, Survey& survey) {
  Project& project = survey.project;
  const auto may_read = [&](const Path& path) { return venv.is_active || project.holds(path); };
  const auto name_of = [&](const Path& path) { return project.locate(path).value_or(path); };
  const Reading file{survey, project.folders().front(), ""};
  const Path& folder = venv.site_packages.back();
  if (!may_read(folder)) {
    project.note(project.display(name_of(venv.prefix)) +
                 " is a link that points outside the project; activate that environment if cudaenv "
                 "should read it");
    return;
  }
  std::vector<std::pair<PipRequirement, Evidence>> packages;
  for (const std::string& entry : list_directory(folder)) {
    if (const auto package = distribution_in(entry); package && may_bear_on_cuda(*package)) {
      packages.emplace_back(*package, Evidence{name_of(folder / entry), 0, ""});
    }
  }
  const auto others = std::ranges::stable_partition(
      packages, [](auto& each) { return each.first.name == "torch"; });
  std::reverse(packages.begin(), others.begin());
  // PyPI's wheel has no suffix in its name.
  const Path version_py = folder / "torch/version.py";
  const auto [cuda, line] = unless_failing([&] {
    return torch_build_in(
        may_read(version_py) ? read_file(version_py, k_typed_file_limit).value_or("") : "");
  });
  if (line > 0) {
    if (packages.empty() || packages.front().first.name != "torch") {
      packages.insert(packages.begin(), {PipRequirement{"torch"}, {}});
    }
    auto& [torch, place] = packages.front();
    torch.build = cuda.empty() ? "cpu" : "cu" + replace_all(cuda.str(), ".", "");
    place = {name_of(version_py), line, ""};
    if (cuda.empty()) {
      Reading{survey, file.folder, place.file}.claim(
          line, "a torch without CUDA", {.claim = Claim::nothing, .trust = Trust::installed});
    }
  }
  note_resolved(packages, Trust::installed, file);
}

}  // namespace cudaenv
