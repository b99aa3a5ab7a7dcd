#include "cudaenv/project/pip_list.hpp"
#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_most_includes = 64;

/// What follows one of the options, with or without `=` or a blank.
std::optional<std::string_view> value_after(std::string_view text, const Strings& options) {
  for (const std::string& option : options) {
    if (consume(text, option)) {
      const auto words = split_at_any(text, " \t=\"'");
      return words.empty() ? "" : words.front();
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_one_variant(const std::string& path) {
  const std::string lower = lowercase(path);
  return matches_any(lower, {"*cu[0-9]*", "*cuda[0-9]*", "*cuda[-_][0-9]*", "*torch[0-9]*"}) ||
         std::ranges::any_of(split_at_any(lower, "/-_."),
                             [](auto word) { return word == "old" || word == "legacy"; });
}

void PipList::add(const Reading& file, const Statement& statement) {
  const auto& [line, text] = statement;
  const Reading place{file.survey, file.folder, file.path};
  if (const auto name = value_after(text, {"--requirement", "--constraint", "-r", "-c"})) {
    include(file, line, *name);
  } else if (text.starts_with('-')) {
    const auto main = value_after(text, {"--index-url", "-i"});
    const auto extra = value_after(text, {"--extra-index-url", "--find-links", "-f"});
    if (const std::string build = build_of_index(main.value_or(extra.value_or("")));
        !build.empty()) {
      m_indexes.push_back({place, line, build, !main});
    }
  } else if (auto requirement = requirement_here(text)) {
    m_entries.push_back(
        {place, line, std::move(*requirement),
         leaves_a_choice(std::string_view(text).substr(std::min(text.find(';'), text.size())))});
  }
}

void PipList::include(const Reading& file, std::size_t line, std::string_view name) {
  Project& project = file.survey.project;
  const auto path =
      path_from(file.path.substr(0, file.path.rfind('/') + 1),
                replace_all(name.substr(name.starts_with("file:") ? 5 : 0), "\\", "/"));
  const std::string place = fmt::format("{}:{}", project.display(file.path), line);
  m_included.insert(real_path(project.top() / file.path));
  if (!path || !project.holds(project.top() / *path) || !is_file(project.top() / *path)) {
    project.note(
        fmt::format("{}: {} is no file of this project's, and is not read", place, excerpt(name)));
  } else if (m_included.size() > k_most_includes) {
    project.note(fmt::format("{}: no more than {} files are included", place, k_most_includes));
  } else if (m_included.insert(real_path(project.top() / *path)).second) {
    const std::string text = unless_failing([&] { return project.text_of(*path); },
                                            [&](const Error& error) { project.pass_over(error); });
    for (const Statement& statement : statements_in(text)) {
      add({file.survey, file.folder, *path}, statement);
    }
  }
}

void PipList::finish() const {
  const Entry* torch =
      find_first(m_entries, [](auto& each) { return each.requirement.name == "torch"; });
  const bool is_pinned = torch != nullptr && !torch->requirement.version.empty();
  const bool is_spelt_out = torch != nullptr && !torch->requirement.build.empty();
  bool has_its_own_index = false;
  for (const auto& [file, line, build, is_extra] : m_indexes) {
    // Of the same version the extra index's build wins, but it loses to a newer one.
    const bool decides = !is_extra || is_pinned;
    has_its_own_index = has_its_own_index || !is_extra || !build.starts_with("cu");
    if (const Version cuda = tagged_cuda(build); is_plausible_cuda(cuda) && !is_spelt_out) {
      file.claim(line, "an index of " + build + " wheels",
                 {.version = cuda,
                  .trust = decides ? Trust::declared : Trust::hint,
                  .is_alternative = m_indexes.size() > 1 || is_one_variant(file.path),
                  .sway = is_extra ? Clue::Sway::if_there_is_one : Clue::Sway::decides});
    }
  }
  for (auto [file, line, requirement, is_conditional] : m_entries) {
    // The version then tells nothing of the build.
    if (requirement.name == "torch" && requirement.build.empty() && has_its_own_index) {
      requirement = {"torch"};
    }
    note_requirement(file, line, requirement,
                     {.is_alternative = is_conditional || is_one_variant(file.path)});
  }
}

void read_requirements(const Reading& file) {
  if (contains_text(file.text, "@EXPLICIT")) {
    read_conda_lock(file);
    return;
  }
  PipList list;
  // `conda list --export` writes such files too.
  const bool is_condas = contains_text(file.text, "conda create --name");
  for (const Statement& statement : statements_in(file.text)) {
    if (is_condas || statement.text.starts_with("cudatoolkit")) {
      note_conda_spec(file, statement.line, statement.text, {});
    } else {
      list.add(file, statement);
    }
  }
  list.finish();
}

}  // namespace cudaenv
