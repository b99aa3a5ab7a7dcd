#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

// A module that only looks for a package says nothing of whether the project uses it.
bool is_cmake(const std::string& /*folder*/, const std::string& name) {
  return name == "cmakelists.txt" || (name.ends_with(".cmake") && !name.starts_with("find"));
}

constexpr std::array k_option_readers{Reader{is_cmake, read_cmake_options}};

constexpr std::array k_build_readers{
    Reader{is_cmake, read_cmake},
    Reader{[](auto&, auto& name) {
             return name == "makefile" || name == "gnumakefile" || name.ends_with(".mk") ||
                    name == "makefile.config" || name == "makefile.common" || name == "makefile.am";
           },
           read_makefile},
    Reader{[](auto&, auto& name) { return name == "meson.build"; }, read_meson},
    Reader{[](auto&, auto& name) { return name == "setup.py"; }, read_setup_py}};

bool has_kernels(const Folder& folder) {
  return std::ranges::any_of(folder.files, [](auto& name) { return name.ends_with(".cu"); });
}

/// Whether all the project's kernels are in examples, tests or other people's code.
bool has_only_kernels_aside(const std::vector<Folder>& folders) {
  const auto is_main = [](auto& each) { return !each.is_within_aside && has_kernels(each); };
  return std::ranges::none_of(folders, is_main) && std::ranges::any_of(folders, has_kernels);
}

bool has_own_build(const Folder& folder) {
  return std::ranges::any_of(folder.files, [](const std::string& name) {
    return name == "Makefile" || name == "makefile" || name == "setup.py" ||
           name == "CMakeLists.txt";
  });
}

/// Where make works from a Makefile that somebody has written, and that names no such folder.
void find_other_builds(Survey& survey) {
  const std::vector<Folder>& folders = survey.project.folders();
  const Folder* own = find_first(
      folders, [](auto& each) { return each.distance == 0 && contains(each.files, "Makefile"); });
  if (own == nullptr || contains(own->files, "CMakeLists.txt")) {
    return;
  }
  const std::string makefile =
      unless_failing([&] { return survey.project.text_of(own->path + "Makefile"); });
  for (const Folder& folder : folders) {
    const std::string below =
        folder.path.starts_with(own->path) ? folder.path.substr(own->path.size()) : "";
    if (survey.other_builds.contains(folders[folder.parent].path) ||
        (!below.empty() && has_own_build(folder) &&
         !contains_text(makefile, below.substr(0, below.find('/'))))) {
      survey.other_builds.insert(folder.path);
    }
  }
}

}  // namespace

void read_folder(std::span<const Reader> readers, const Folder& folder, const Condition& condition,
                 Survey& survey) {
  const std::string lower_path = lowercase(folder.path);
  for (const std::string& name : folder.files) {
    const std::string lower = lowercase(name);
    const Reader* reader =
        find_first(readers, [&](const Reader& each) { return each.reads(lower_path, lower); });
    try {
      if (reader != nullptr) {
        const std::string path = folder.path + name;
        reader->read({survey, folder, path, survey.project.text_of(path), condition});
      }
    } catch (const Error& error) {
      survey.project.pass_over(error);
    }
  }
}

std::vector<bool> survey_builds(Survey& survey) {
  const std::vector<Folder>& folders = survey.project.folders();
  if (survey.tool == "make") {
    find_other_builds(survey);
  }
  const bool takes_all = has_only_kernels_aside(folders);
  // Nothing for a folder that no build is known to enter.
  std::vector<std::optional<Condition>> conditions;
  std::vector<bool> is_main;
  for (const Folder& folder : folders) {
    if (folder.distance < k_further_down) {
      read_folder(k_option_readers, folder, {}, survey);
    }
  }
  for (const Folder& folder : folders) {
    std::optional<Condition> condition =
        conditions.empty() ? Condition() : conditions[folder.parent];
    if (const auto entered = survey.entered.find(folder.path); entered != survey.entered.end()) {
      condition = entered->second;
    } else if (folder.is_aside && !takes_all) {
      condition.reset();
    }
    if (condition && !folder.is_above) {
      read_folder(k_option_readers, folder, {}, survey);
      read_folder(k_build_readers, folder, *condition, survey);
    }
    is_main.push_back(condition && condition->truth != Truth::no);
    conditions.push_back(std::move(condition));
  }
  read_sources(is_main, survey);
  return is_main;
}

}  // namespace cudaenv
