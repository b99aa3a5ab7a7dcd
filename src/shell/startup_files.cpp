#include "cudaenv/shell/startup_files.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/shell/shell_code.hpp"

namespace cudaenv {
namespace {

constexpr std::string_view k_opening = "# >>> cudaenv >>>\n";
constexpr std::string_view k_closing = "# <<< cudaenv <<<\n";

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

std::string with_startup_block(const std::string& content, const std::string& block) {
  // An editor may have changed the line ends.
  for (const std::string line_end : {"\n", "\r\n"}) {
    const std::string closing = replace_all(k_closing, "\n", line_end);
    const std::size_t end = content.find(closing);
    const std::size_t start = content.rfind(replace_all(k_opening, "\n", line_end), end);
    if (start != std::string::npos && end != std::string::npos) {
      return content.substr(0, start) + replace_all(block, "\n", line_end) +
             content.substr(end + closing.size());
    }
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
  std::string blocks;
  Strings kept;
  std::optional<std::size_t> opening;
  for (const std::string& line : split(content, '\n')) {
    opening = trim(line) == trim(k_opening) ? kept.size() : opening;
    kept.push_back(line);
    if (opening && trim(line) == trim(k_closing)) {
      for (const std::string& removed : std::span(kept).subspan(*opening)) {
        blocks += removed + "\n";
      }
      const bool follows_a_blank = *opening > 0 && trim(kept[*opening - 1]).empty();
      kept.resize(*opening - (follows_a_blank ? 1 : 0));
      opening.reset();
    }
  }
  return {join(kept, "\n"), blocks};
}

bool calls_init(const std::string& content) {
  return has_code(content, "*cudaenv init *") || has_code(content, "*cudaenv[\"'] init *") ||
         has_code(content, "*cudaenv* init p*");
}

}  // namespace cudaenv
