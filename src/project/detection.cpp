#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/model/architectures.hpp"
#include "cudaenv/project/needs.hpp"
#include "cudaenv/project/readers.hpp"
#include "cudaenv/store/python.hpp"

namespace cudaenv {
namespace {

bool is_yaml(const std::string& name) { return name.ends_with(".yml") || name.ends_with(".yaml"); }

bool is_for_another_system(const std::string& name) {
  return matches_any(name, split_words(k_other_system.files)) ||
         matches_any(name, {"*macos*", "*[-_.]mac[-_.]*", "*osx*"});
}

bool is_requirements(const std::string& folder, const std::string& name) {
  return (name.ends_with(".txt") || name.ends_with(".in") || name.ends_with(".lock")) &&
         name != "cmakelists.txt" && !is_for_another_system(name) &&
         matches_any(folder + name, {"*requirement*", "*constraint*", "*reqs[./]*", "*spec-file*",
                                     fmt::format("conda-{}-*", k_own_system.conda)});
}

bool is_workflow(const std::string& folder, const std::string& name) {
  return is_yaml(name) &&
         matches_any(folder + name, {".github/workflows/*", ".circleci/*", ".gitlab*", ".ci/*",
                                     "*azure-pipelines*", ".travis.*"});
}

bool is_environment(const std::string& folder, const std::string& name) {
  return is_yaml(name) && !is_for_another_system(name) &&
         (matches_any(name,
                      {"*environment*", "env[-_.]*", "*[-_.]env.*", "*conda*", "requirements*"}) ||
          matches_any("/" + folder, {"*/env/", "*/envs/", "*/environments/", "*/conda/"}));
}

void read_pin_file(const Reading& file) {
  if (file.text.size() > k_typed_file_limit) {
    throw Error(k_bad_file, "{} is larger than {} KiB", file.survey.project.display(file.path),
                k_typed_file_limit / 1024);
  }
  for (const Line& line : parse_settings(file.text)) {
    if (line.key == "arch") {
      for (const std::string& architecture : parse_architectures(without_quotes(line.value))) {
        file.compile_for(line.number, architecture);
      }
    } else if (is_digit(line.key.empty() ? ' ' : line.key.front()) || line.key == "cuda") {
      file.claim(line.number, "a pinned version, which overrides all other files",
                 {Claim::nothing});
    }
  }
}

constexpr std::array k_readers{
    Reader{[](auto&, auto& name) { return name == ".cuda-version"; }, read_pin_file},
    Reader{[](auto&, auto& name) { return name == "pyproject.toml"; }, read_pyproject},
    Reader{[](auto&, auto& name) { return name == "uv.toml"; }, read_uv_toml},
    Reader{[](auto&, auto& name) { return name == "pixi.toml"; }, read_pixi_toml},
    Reader{[](auto&, auto& name) {
             return name == "uv.lock" || name == "poetry.lock" || name == "pdm.lock" ||
                    matches_any(name, {"pylock.toml", "pylock.*.toml"});
           },
           read_python_lock},
    Reader{
        [](auto&, auto& name) { return name == "pixi.lock" || name.ends_with("conda-lock.yml"); },
        read_conda_lock},
    Reader{[](auto&, auto& name) { return name.ends_with("devcontainer.json"); },
           read_devcontainer},
    Reader{[](auto&, auto& name) { return name == "cargo.lock"; }, read_cargo_lock},
    Reader{is_workflow, read_workflow},
    Reader{[](auto&, auto& name) { return is_yaml(name) && contains_text(name, "compose"); },
           read_compose},
    Reader{is_environment, read_environment_yml},
    Reader{is_requirements, read_requirements},
    Reader{[](auto&, auto& name) {
             return (contains_text(name, "dockerfile") || name.starts_with("containerfile")) &&
                    !name.ends_with(".md");
           },
           read_dockerfile}};

}  // namespace

Needs detect_needs(const Situation& situation, const Matrix& matrix, const Build& build) {
  Survey survey = begin_survey(situation, build);
  survey.weighs_names = true;

  const std::vector<bool> is_main = survey_builds(survey);
  const std::vector<Folder>& folders = survey.project.folders();
  // What an example or somebody else's code was written for does not bind the project.
  for (std::size_t index = 0; index < folders.size(); ++index) {
    if (is_main[index] && !folders[index].is_within_aside) {
      read_folder(k_readers, folders[index], {}, survey);
    }
  }
  if (const auto venv = find_venv(situation)) {
    read_venv(*venv, survey);
    // With --system-site-packages, an extension is built for the torch of the base Python.
    const auto python = venv->is_active ? current_python(situation) : std::nullopt;
    if (const Path torch = python ? python->find("torch") : Path();
        !torch.empty() && !is_present(venv->site_packages.back() / "torch")) {
      Venv inherited = *venv;
      inherited.site_packages = {torch.parent_path()};
      read_venv(inherited, survey);
    }
  }
  if (!build.command.empty()) {
    find_standard_path(build.command, survey);
  }
  Needs needs{.cuda = {.has_soft_limits = build.has_front},
              .parts = weigh_uses(survey),
              .has_kernels = survey.has_kernels,
              .standard_path = survey.standard_path,
              .part = survey.project.part()};
  weigh_versions(survey, matrix, needs);
  for (const Need& need : needs.parts) {
    add_unique(needs.evidence, need.evidence);
  }
  append(needs.findings, survey.project.notes());
  return needs;
}

}  // namespace cudaenv
