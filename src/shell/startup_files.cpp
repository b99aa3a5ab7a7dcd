#include "cudaenv/shell/startup_files.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/shell/shell_code.hpp"

namespace cudaenv {
namespace {

constexpr std::string_view k_opening = "# >>> cudaenv >>>\n";
constexpr std::string_view k_closing = "# <<< cudaenv <<<\n";

using Places = std::vector<std::size_t>;

/// The places of the first two marks from `start` on that belong together.
std::optional<std::pair<std::size_t, std::size_t>> find_marks(const Strings& lines,
                                                              std::size_t start) {
  std::optional<std::size_t> opening;
  for (std::size_t at = start; at < lines.size(); ++at) {
    opening = trim(lines[at]) == trim(k_opening) ? at : opening;
    if (opening && trim(lines[at]) == trim(k_closing)) {
      return std::pair(*opening, at);
    }
  }
  return std::nullopt;
}

/// Whether the line is `model` with some path in place of each tab.
bool is_like(const std::string& line, const std::string& model) {
  const std::string pattern = replace_all(replace_all(model, "?", "[?]"), "[ ", "[[] ");
  return matches_glob(std::string(trim(line)), std::string(trim(replace_all(pattern, "\t", "*"))));
}

/// The places of the lines that setup has written for this shell between two marks. None unless
/// they are all there.
Places own_lines(const Strings& lines, std::pair<std::size_t, std::size_t> marks,
                 const Dialect& dialect) {
  // The last is the empty one after the final line break.
  const Strings models = split(fmt::format(fmt::runtime(dialect.loading), "\t"), '\n');
  Places places;
  for (std::size_t at = marks.first + 1; at < marks.second && places.size() + 1 < models.size();
       ++at) {
    if (is_like(lines[at], models[places.size()])) {
      places.push_back(at);
    }
  }
  if (places.empty() || places.size() + 1 < models.size()) {
    return {};
  }
  if (is_like(lines[places.front() - 1],
              fmt::format(fmt::runtime(dialect.export_variable), "CUDAENV_ROOT", "\t"))) {
    places.insert(places.begin(), places.front() - 1);
  }
  return places;
}

/// sh takes no empty `then`, `do` or `{`, and would join what follows to an `&&`.
bool needs_a_command(const Strings& lines, std::size_t at) {
  const auto words_of = [](auto first, auto last) {
    Strings words;
    for (const Line& line : parse_lines(join({first, last}, "\n"))) {
      append(words, split_words(line.key + " " + line.value));
    }
    return words;
  };
  const auto place = lines.begin() + static_cast<std::ptrdiff_t>(at);
  const Strings before = words_of(lines.begin(), place);
  const Strings after = words_of(place, lines.end());
  return !before.empty() &&
         (matches_any(before.back(), {"*&&", "*||"}) ||
          (!after.empty() &&
           matches_any(before.back(), {"then", "*;then", "do", "*;do", "else", "*{", "("}) &&
           matches_any(after.front(),
                       {"fi", "fi;*", "done", "done;*", "else", "elif", "}*", ")*"})));
}

}  // namespace

bool has_code(const std::string& content, const std::string& pattern) {
  return std::ranges::any_of(parse_lines(content), [&](const Line& line) {
    return matches_glob(line.key + " " + line.value, pattern);
  });
}

std::string startup_block(Shell shell, const Path& program, const std::optional<Path>& root) {
  ShellCode code(shell);
  if (root) {
    code.change({{"CUDAENV_ROOT", native_text(*root)}});
  }
  code.append(fmt::format(fmt::runtime(dialect_of(shell).loading), quote(shell, program.string())));
  return fmt::format("{}{}{}", k_opening, code.str(), k_closing);
}

std::string with_startup_block(const std::string& content, Shell shell, const std::string& block) {
  Strings lines = split(content, '\n');
  const auto marks = find_marks(lines, 0);
  if (const Places own = marks ? own_lines(lines, *marks, dialect_of(shell)) : Places();
      !own.empty()) {
    // An editor may have changed the line ends. Only the first line, the root's, can come or go.
    Strings fresh = split(trim(block), '\n');
    fresh = {fresh.begin() + 1, fresh.end() - 1};
    const std::string indent = lines[marks->first].substr(0, lines[marks->first].find('#'));
    const std::string ending = lines[marks->first].ends_with('\r') ? "\r" : "";
    for (auto at = own.rbegin(); at != own.rend(); ++at) {
      const auto place = lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(*at));
      const std::size_t count = at + 1 == own.rend() ? fresh.size() : 1;
      const Strings taken =
          collect(std::span(fresh).last(count), [&](auto& each) { return indent + each + ending; });
      lines.insert(place, taken.begin(), taken.end());
      fresh.resize(fresh.size() - count);
    }
    return join(lines, "\n");
  }
  if (calls_init(content)) {
    return content;
  }
  if (content.empty()) {
    return block;
  }
  return content + (content.ends_with('\n') ? "\n" : "\n\n") + block;
}

std::pair<std::string, std::string> split_off_startup_blocks(const std::string& content) {
  Strings lines = split(content, '\n');
  std::string blocks;
  for (std::size_t start = 0; const auto marks = find_marks(lines, start);) {
    const auto all = all_dialects();
    const Dialect* dialect =
        find_first(all, [&](auto& each) { return !own_lines(lines, *marks, each).empty(); });
    start = dialect != nullptr ? 0 : marks->second;
    if (dialect == nullptr) {
      continue;
    }
    Places removed{marks->first};
    const Places own = own_lines(lines, *marks, *dialect);
    append(removed, own);
    removed.push_back(marks->second);
    blocks += join(collect(removed, [&](std::size_t at) { return lines[at]; }), "\n") + "\n";
    if (marks->first > 0 && trim(lines[marks->first - 1]).empty()) {
      removed.insert(removed.begin(), marks->first - 1);
    }
    for (auto at = removed.rbegin(); at != removed.rend(); ++at) {
      lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(*at));
    }
    // The user's `if` may be around the marks, or between them.
    const std::size_t inner = own.front() - (marks->first - removed.front()) - 1;
    for (const std::size_t at : distinct(Places{inner, removed.front()})) {
      if (dialect->loading.ends_with("\nfi\n") && needs_a_command(lines, at)) {
        lines.insert(lines.begin() + static_cast<std::ptrdiff_t>(at), "  :");
      }
    }
  }
  return {join(lines, "\n"), blocks};
}

bool calls_init(const std::string& content) {
  return has_code(content, "*cudaenv init *") || has_code(content, "*cudaenv[\"'] init *") ||
         has_code(content, "*cudaenv* init p*");
}

}  // namespace cudaenv
