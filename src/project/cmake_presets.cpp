#include "cudaenv/project/build_folder.hpp"
#include "cudaenv/project/document.hpp"

namespace cudaenv {
namespace {

/// A preset's own value, or else that of the first preset that it inherits from.
std::string field_of_preset(const std::vector<Node>& presets, const std::string& name,
                            const char* field) {
  Strings names{name};
  for (std::size_t next = 0; next < std::min(names.size(), k_deepest_nesting); ++next) {
    const Node* preset =
        find_first(presets, [&](const Node& each) { return each["name"].text == names[next]; });
    if (preset != nullptr && !(*preset)[field].text.empty()) {
      return (*preset)[field].text;
    }
    if (preset != nullptr) {
      (*preset)["inherits"].visit([&](const Node& parent) { names.push_back(parent.text); });
    }
  }
  return {};
}

}  // namespace

Path folder_of_preset(const std::string& name, bool is_for_building, const Path& source,
                      const Situation& situation) {
  std::vector<Node> configuring;
  std::vector<Node> building;
  Survey survey{Project(situation)};
  for (const char* file : {"CMakeUserPresets.json", "CMakePresets.json"}) {
    unless_failing([&] {
      if (const auto path = survey.project.locate(source / file);
          path && is_file(source / file) && survey.project.holds(source / file)) {
        const Node top = parse_json(
            {survey, survey.project.folders().front(), *path, survey.project.text_of(*path)});
        append(configuring, top["configurePresets"].children);
        append(building, top["buildPresets"].children);
      }
    });
  }
  const std::string built =
      is_for_building ? field_of_preset(building, name, "configurePreset") : "";
  const std::string& configured = built.empty() ? name : built;
  std::string folder = field_of_preset(configuring, configured, "binaryDir");
  folder = replace_all(folder, "${sourceDir}", source.string());
  folder = replace_all(folder, "${sourceParentDir}", source.parent_path().string());
  return source / replace_all(folder, "${presetName}", configured);
}

}  // namespace cudaenv
