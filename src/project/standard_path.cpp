#include "cudaenv/model/standard_path.hpp"

#include "cudaenv/project/plain_sources.hpp"
#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_read_of_a_script = std::size_t{1} << 20U;

bool may_run_a_build(const std::string& name) {
  const std::string_view ending =
      std::string_view(name).substr(std::min(name.rfind('.'), name.size()));
  static constexpr auto k_endings = std::to_array<std::string_view>(
      {".mk",   ".mak",  ".make", ".cmake", ".ac",      ".am",     ".in",   ".m4",
       ".sh",   ".bash", ".csh",  ".inc",   ".config",  ".common", ".conf", ".def",
       ".defs", ".pro",  ".pri",  ".bzl",   ".bazelrc", ".gpu",    ".cuda"});
  // Most files are sources, and this has to be quick for them.
  if (contains(std::array<std::string_view, 6>{".h", ".cpp", ".cu", ".hpp", ".c", ".cuh"},
               ending)) {
    return false;
  }
  const std::string lower = lowercase(name);
  return contains(k_endings, ending) ||
         std::ranges::any_of(std::array{"make", "build", "configure", "setup", "compile", "install",
                                        "scons", "meson", "config.toml", "wscript"},
                             [&](const char* part) { return contains_text(lower, part); });
}

/// The number of the first line that does, outside a comment; 0 if there is none.
std::size_t line_naming_it(std::string_view text) {
  for (auto at = text.find(k_standard_path); at != text.npos;
       at = text.find(k_standard_path, at + 1)) {
    const std::string_view before = text.substr(0, at);
    if (!trim(before.substr(before.rfind('\n') + 1)).starts_with('#')) {
      return static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1;
    }
  }
  return 0;
}

}  // namespace

void find_standard_path(const Strings& command, Survey& survey) {
  const Project& project = survey.project;
  Strings paths;
  for (const std::string& word : split_words(join(command, " "))) {
    if (const auto path = project.locate(word);
        path && is_file(project.top() / *path) && project.holds(project.top() / *path)) {
      paths.push_back(*path);
    }
  }
  for (const Folder& folder : project.folders()) {
    for (const std::string& name : folder.files) {
      if (may_run_a_build(name) && !name.ends_with(".md") && !name.ends_with(".rst")) {
        paths.push_back(folder.path + name);
      }
    }
  }
  constexpr std::size_t k_worth_a_cache = 32;
  const bool has_cache = paths.size() >= k_worth_a_cache && !survey.source_cache.empty();
  PlainSources plain(has_cache ? Path(survey.source_cache.string() + "-scripts") : Path(), "");
  for (auto path = paths.begin(); path != paths.end() && !survey.standard_path; ++path) {
    const std::string file = project.top().native() + "/" + *path;
    plain.read_unless_known(file, [&] {
      const std::string text =
          unless_failing([&] { return read_file(file, k_read_of_a_script).value_or(""); });
      if (const std::size_t line = line_naming_it(text)) {
        survey.standard_path = {project.display(*path), line, std::string(k_standard_path)};
      }
      return !survey.standard_path;
    });
  }
  plain.save();
}

}  // namespace cudaenv
