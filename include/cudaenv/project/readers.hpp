#pragma once

#include "cudaenv/project/document.hpp"

namespace cudaenv {

/// One kind of project file. A reader throws an Error where it cannot make sense of one.
struct Reader {
  /// Both are in lower case.
  bool (*reads)(const std::string& folder, const std::string& name);
  void (*read)(const Reading&);
};

/// Has each reader read its files in the folder. A failure becomes a note.
void read_folder(std::span<const Reader> readers, const Folder& folder, const Condition& condition,
                 Survey& survey);

/// Reads the build files and the sources, and returns which folders are the project's main work.
std::vector<bool> survey_builds(Survey& survey);

// What builds.
void read_cmake_options(const Reading& file);
void read_cmake(const Reading& file);
void read_makefile(const Reading& file);
void read_meson(const Reading& file);
void read_setup_py(const Reading& file);
/// The sources of the folders that `is_main` marks, and the others that those include.
void read_sources(const std::vector<bool>& is_main, Survey& survey);

/// Looks through build files and scripts until one names /usr/local/cuda.
void find_standard_path(const Strings& command, Survey& survey);

// What states versions.
void read_cargo_lock(const Reading& file);
void read_venv(const Venv& venv, Survey& survey);
void read_requirements(const Reading& file);
void read_pyproject(const Reading& file);
void read_uv_toml(const Reading& file);
void read_python_lock(const Reading& file);
void read_environment_yml(const Reading& file);
void read_pixi_toml(const Reading& file);
/// Those of pixi.toml, or those below `tool.pixi`.
void read_pixi_tables(const Node& top, const Reading& file);
void read_conda_lock(const Reading& file);
void read_dockerfile(const Reading& file);
void read_compose(const Reading& file);
void read_devcontainer(const Reading& file);
void read_workflow(const Reading& file);

}  // namespace cudaenv
