#include "cudaenv/project/pip_list.hpp"
#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_most_includes = 64;
// For all lists together, since each may include the same files.
constexpr std::size_t k_most_include_lines = 50'000;
constexpr std::uintmax_t k_most_read_again = std::uintmax_t{16} << 20U;

/// An address may hold a password or a token, even where it lacks a scheme.
std::string quoted_unless_address(std::string_view name) {
  const bool is_address = name.find_first_of(":@?") != name.npos || contains_text(name, "/t/");
  return is_address ? "an address" : excerpt(name);
}

/// Counts a file that has been included before.
bool may_include_again(const Path& file, Includes& includes) {
  if (includes.files.insert(file).second) {
    return true;
  }
  std::error_code failure;
  const std::uintmax_t size = fs::file_size(file, failure);
  if (failure || size > k_most_read_again - includes.bytes_read_again) {
    return false;
  }
  includes.bytes_read_again += size;
  return true;
}

/// What follows one of the options, with or without `=` or a blank.
std::optional<std::string_view> value_after(std::string_view text,
                                            std::initializer_list<std::string_view> options) {
  for (const std::string_view option : options) {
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

bool PipList::is_known(const Reading& file, const std::string& text) const {
  const auto lines = m_known.find(file.path);
  return lines != m_known.end() && lines->second.contains(text);
}

bool PipList::remember(const Reading& file, const std::string& text) {
  if (m_known_count >= k_most_versions) {
    file.survey.note_too_many_versions();
    return false;
  }
  ++m_known_count;
  m_known[file.path].insert(text);
  return true;
}

void PipList::add(const Reading& file, const Statement& statement) {
  const auto& [line, text] = statement;
  if (is_known(file, text)) {
    return;
  }
  if (const auto name = value_after(text, {"--requirement", "--constraint", "-r", "-c"})) {
    if (++file.survey.includes.lines > k_most_include_lines) {
      static const std::string k_note =
          fmt::format("only the first {} lines with -r or -c are followed", k_most_include_lines);
      file.survey.project.note(k_note);
      return;
    }
    m_known[file.path].insert(text);
    include(file, line, *name);
  } else if (text.starts_with('-')) {
    add_index(file, line, text);
  } else if (auto requirement = requirement_here(text);
             requirement && may_bear_on_cuda(*requirement) && remember(file, text)) {
    m_entries.push_back(
        {{file.survey, file.folder, file.path},
         line,
         std::move(*requirement),
         leaves_a_choice(std::string_view(text).substr(std::min(text.find(';'), text.size())))});
  }
}

void PipList::add_index(const Reading& file, std::size_t line, std::string_view option) {
  const auto main = value_after(option, {"--index-url", "-i"});
  const auto extra = value_after(option, {"--extra-index-url", "--find-links", "-f"});
  const std::string build = build_of_index(main.value_or(extra.value_or("")));
  if (build.empty()) {
    return;
  }
  ++m_index_count;
  m_has_its_own_index = m_has_its_own_index || main || !build.starts_with("cu");
  // No line looks like this, so a repeat is still counted.
  const std::string kind = (main ? "# main " : "# extra ") + build;
  if (is_plausible_cuda(tagged_cuda(build)) && !is_known(file, kind) && remember(file, kind)) {
    m_indexes.push_back({{file.survey, file.folder, file.path}, line, build, !main});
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
    project.note(fmt::format("{}: {} is not a file in this project, so cudaenv does not read it",
                             place, quoted_unless_address(name)));
    return;
  }
  const Path real = real_path(project.top() / *path);
  if (m_included.size() > k_most_includes) {
    project.note(
        fmt::format("{}: cudaenv reads no more than {} included files", place, k_most_includes));
    return;
  }
  if (!m_included.insert(real).second) {
    return;
  }
  if (!may_include_again(real, file.survey.includes)) {
    project.note(
        fmt::format("{}: cudaenv reads no more than {} MiB of files that are included twice", place,
                    k_most_read_again >> 20U));
  } else {
    const std::string text = unless_failing([&] { return project.text_of(*path); },
                                            [&](const Error& error) { project.pass_over(error); });
    const Reading included{file.survey, file.folder, *path};
    for_each_statement(text, [&](const Statement& statement) { add(included, statement); });
  }
}

void PipList::finish() const {
  const Entry* torch =
      find_first(m_entries, [](auto& each) { return each.requirement.name == "torch"; });
  const bool is_pinned = torch != nullptr && !torch->requirement.version.empty();
  const bool is_spelt_out = torch != nullptr && !torch->requirement.build.empty();
  for (const auto& [file, line, build, is_extra] : m_indexes) {
    // Of the same version the extra index's build wins, but it loses to a newer one.
    const bool decides = !is_extra || is_pinned;
    if (!is_spelt_out) {
      note_index(file, line, build,
                 {.trust = decides ? Trust::declared : Trust::hint,
                  .is_alternative = m_index_count > 1 || is_one_variant(file.path),
                  .sway = is_extra ? Clue::Sway::if_there_is_one : Clue::Sway::decides});
    }
  }
  for (auto [file, line, requirement, is_conditional] : m_entries) {
    // The version then tells nothing of the build.
    if (requirement.name == "torch" && requirement.build.empty() && m_has_its_own_index) {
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
  for_each_statement(file.text, [&](const Statement& statement) {
    if (is_condas || statement.text.starts_with("cudatoolkit")) {
      note_conda_spec(file, statement.line, statement.text, {});
    } else {
      list.add(file, statement);
    }
  });
  list.finish();
}

}  // namespace cudaenv
