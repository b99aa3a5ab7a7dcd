#include "cudaenv/project/project.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/typed_file.hpp"

namespace cudaenv {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view name, Names names) { return contains(names, name); }

bool is_named_as_output(std::string_view name) {
  return is_one_of(name, {"build", "_build", "dist", "node_modules", "__pycache__", "site-packages",
                          "dist-packages"}) ||
         name.starts_with("cmake-build-") || name.ends_with(".egg-info");
}

/// What gives away a build folder, a Python environment, a toolkit or one of cudaenv's installs.
bool marks_output(const FolderEntry& entry) {
  return is_one_of(entry.name, {"CMakeCache.txt", "meson-private", "CACHEDIR.TAG", "pyvenv.cfg",
                                "conda-meta", "nvvm", ".cudaenv"});
}

bool holds_settings(std::string_view name) {
  return is_one_of(name, {".github", "workflows", ".devcontainer", ".circleci", ".gitlab", ".ci",
                          ".docker", "ci", "docker", "dockerfiles", "requirements", "reqs", "env",
                          "envs", "environments", "conda", "cmake", "make", "makefiles"});
}

bool holds_a_dockerfile(const Path& folder) {
  return std::ranges::any_of(list_directory(folder), [](const std::string& name) {
    return contains_text(lowercase(name), "dockerfile");
  });
}

bool is_aside_work(std::string_view name) {
  return is_one_of(
      name, {"example",     "examples",    "demo",       "demos",      "tutorials", "doc",
             "docs",        "test",        "tests",      "benchmarks", "bench",     "contrib",
             "third_party", "third-party", "thirdparty", "3rdparty",   "external",  "extern",
             "vendor",      "submodules",  "deps",       "dev",        "notebooks", "benchmark",
             "subprojects", "bindings"});
}

bool describes_a_build(std::string_view name) {
  return name.ends_with(".cu") ||
         is_one_of(name, {"Makefile", "makefile", "GNUmakefile", "CMakeLists.txt", "meson.build",
                          "setup.py", "pyproject.toml", "requirements.txt", "environment.yml"});
}

std::string_view last_name(std::string_view folder) {
  folder.remove_suffix(1);
  return folder.substr(folder.rfind('/') + 1);
}

/// The home folder may be a repository of its owner's settings, and is no project's top.
Path top_of(const Path& directory, const Path& home) {
  for (Path folder = directory; folder != home && folder != folder.root_path();
       folder = folder.parent_path()) {
    if (is_present(folder / ".git") || is_present(folder / ".cuda-version")) {
      return folder;
    }
  }
  const bool is_for_building =
      directory.filename().string().starts_with("build") &&
      std::ranges::any_of(list_directory(directory.parent_path()), describes_a_build);
  return is_for_building ? directory.parent_path() : directory;
}

}  // namespace

Path project_top(const Situation& situation) {
  return top_of(situation.directory, real_path(value_of(situation.variables, k_home_variable)));
}

Project::Project(const Situation& situation, const Strings& built) : m_folders(1) {
  const Path& directory = situation.directory;
  if (!directory.is_absolute()) {
    throw Error(k_system, "the working folder has been deleted")
        .with_hint("change to the project's folder");
  }
  const Path home = real_path(value_of(situation.variables, k_home_variable));
  m_top = top_of(directory, home);
  m_here = directory == m_top ? "" : directory.lexically_relative(m_top).string() + "/";
  // Below these lie many projects.
  const bool may_descend = m_top != home && m_top != m_top.root_path();
  for (std::size_t index = 0; index < m_folders.size(); ++index) {
    if (m_count > k_most_project_files) {
      note(fmt::format("cudaenv looks at only the first {} files", k_most_project_files));
      break;
    }
    read_folder(index, may_descend);
  }
  Strings parts;
  for (const std::string& word : built) {
    const auto path = locate(word);
    const Folder* folder =
        path ? find_by(m_folders, (Path(*path) / "").string(), &Folder::path) : nullptr;
    if (folder != nullptr && std::ranges::any_of(folder->files, describes_a_build)) {
      add_unique(parts, folder->path);
    }
  }
  measure_distances(parts.size() == 1 && !parts.front().empty() ? parts.front() : m_here);
}

void Project::read_folder(std::size_t index, bool may_descend) {
  const std::string path = m_folders[index].path;
  std::vector<FolderEntry> entries = list_entries(m_top.native() + "/" + path);
  const bool has_own_sources = contains(entries, "CMakeLists.txt", &FolderEntry::name);
  if (index > 0 && !has_own_sources && std::ranges::any_of(entries, marks_output)) {
    return;
  }
  m_count += entries.size();
  for (auto& [name, type] : entries) {
    using enum FolderEntry::Type;
    if (type == file ||
        (type == link && holds(m_top / path / name) && is_file(m_top / path / name))) {
      m_folders[index].files.push_back(std::move(name));
    } else if (type == link && describes_a_build(name)) {
      note(display(path + name) + " is a link that points outside the project, and is not read");
    } else if (type == folder && may_descend) {
      const std::string below = path + name + "/";
      const bool is_skipped =
          is_named_as_output(name) || (name.starts_with('.') && !holds_settings(name) &&
                                       (index > 0 || !holds_a_dockerfile(m_top / name)));
      if (std::cmp_greater(std::ranges::count(below, '/'), k_deepest_folder)) {
        note(fmt::format("cudaenv skips folders that are more than {} levels deep",
                         k_deepest_folder));
      } else if (!is_skipped || m_here.starts_with(below)) {
        m_folders.push_back({below, index});
      }
    }
  }
}

// The user's own part of the project is the nearest folder, at or above them, that has a build.
void Project::measure_distances(const std::string& built) {
  std::string own;
  for (const Folder& folder : m_folders) {
    if (built.starts_with(folder.path) && std::ranges::any_of(folder.files, describes_a_build)) {
      own = folder.path;
    }
  }
  m_part = own.empty() ? m_top : (m_top / own).parent_path();
  for (Folder& folder : m_folders) {
    if (own.starts_with(folder.path)) {
      folder.distance =
          static_cast<std::size_t>(std::ranges::count(own.substr(folder.path.size()), '/'));
      folder.is_above = folder.path != own;
      continue;
    }
    const Folder& parent = m_folders[folder.parent];
    const std::string name = lowercase(last_name(folder.path));
    const bool is_settings = holds_settings(name) || parent.path.ends_with(".devcontainer/");
    const bool is_beside = parent.path != own && own.starts_with(parent.path);
    folder.distance = is_settings ? parent.distance : std::max(parent.distance + 1, k_further_down);
    folder.is_above = is_settings && parent.is_above;
    folder.is_aside = !is_settings && (is_beside || is_aside_work(name));
    folder.is_within_aside = folder.is_aside || parent.is_within_aside;
  }
}

bool Project::holds(const Path& file) const {
  return real_path(file).native().starts_with((m_top / "").native());
}

std::string Project::text_of(const std::string& path) const {
  std::string bytes = read_file(m_top / path, k_largest_project_file + 1).value_or("");
  if (bytes.size() > k_largest_project_file) {
    throw Error(k_bad_file, "{} is larger than {} MiB", display(path),
                k_largest_project_file >> 20U);
  }
  const std::string text = decode_text(std::move(bytes), display(path));
  if (contains_text(text, "<<<<<<< ")) {
    refuse_merge_markers(text, display(path));
  }
  return with_plain_blanks(std::string_view(text).substr(text.starts_with("\uFEFF") ? 3 : 0));
}

std::string Project::display(const std::string& path) const {
  return m_here.empty() || path.starts_with('/') ? path
                                                 : Path(path).lexically_relative(m_here).string();
}

std::optional<std::string> Project::locate(const Path& path) const {
  return path.is_absolute() ? path_from("", path.lexically_relative(m_top).native())
                            : path_from(m_here, path.native());
}

void Project::note(const std::string& message) {
  constexpr std::size_t k_most_notes = 20;
  if (m_notes.size() < k_most_notes && !contains(m_notes, message, &Finding::message)) {
    add_unique(m_notes,
               {"project-unread", Verdict::unknown, printable(without_addresses(message))});
  }
}

std::string without_addresses(std::string_view text) {
  std::string kept;
  for (auto at = text.find("://"); at != text.npos; at = text.find("://")) {
    kept.append(text.substr(0, text.rfind(' ', at) + 1)).append("an address");
    text.remove_prefix(std::min(text.find(' ', at), text.size()));
  }
  return kept.append(text);
}

std::optional<std::string> path_from(const std::string& folder, std::string_view relative) {
  constexpr std::size_t k_longest = 4096;
  if (relative.starts_with('/') || relative.size() > k_longest) {
    return std::nullopt;
  }
  const std::string path = (Path(folder) / relative).lexically_normal();
  if (path == ".." || path.starts_with("../")) {
    return std::nullopt;
  }
  return path == "." ? "" : path;
}

}  // namespace cudaenv
