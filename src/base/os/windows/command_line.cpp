#include "command_line.hpp"

#include <cstdlib>

#include "win32.hpp"

namespace cudaenv {
namespace {

/// Backslashes count only before a quotation mark.
std::string in_quotes(const std::string& argument, const char* quote) {
  std::string word = "\"";
  std::size_t backslashes = 0;
  for (const char each : argument) {
    word += each == '"' ? std::string(backslashes, '\\') + quote : std::string(1, each);
    backslashes = each == '\\' ? backslashes + 1 : 0;
  }
  return word + std::string(backslashes, '\\') + '"';
}

std::string for_a_program(const std::string& argument) {
  const bool is_plain = !argument.empty() && argument.find_first_of(" \t\n\"") == argument.npos;
  return is_plain ? argument : in_quotes(argument, "\\\"");
}

std::string for_a_batch_file(const std::string& argument) {
  if (argument.find_first_of("\r\n") != argument.npos) {
    throw Error(k_unsupported, "a batch file cannot be given {}, which contains a line break",
                excerpt(argument));
  }
  const bool is_plain =
      !argument.empty() && argument.find_first_of(" \t\"&|<>()^%!,;=") == argument.npos;
  // Quotes do not stop %NAME%. An empty piece of a variable after each % does.
  return is_plain ? argument : replace_all(in_quotes(argument, "\"\""), "%", "%%cd:~,%");
}

/// This process's own command line, after the program.
std::wstring_view own_arguments() {
  const std::wstring_view line = ::GetCommandLineW();
  std::size_t end = 0;
  for (bool is_quoted = false; end < line.size() && (is_quoted || line[end] > L' '); ++end) {
    is_quoted = is_quoted != (line[end] == L'"');
  }
  return line.substr(end);
}

}  // namespace

std::wstring command_line_for(const Strings& arguments) {
  const std::string program = '"' + native_text(arguments.front()) + '"';
  const Strings rest(arguments.begin() + 1, arguments.end());
  const auto with_rest = [&](auto quote) {
    return program + (rest.empty() ? "" : " " + join(collect(rest, quote), " "));
  };
  if (contains(Strings{".bat", ".cmd"}, lowercase(Path(arguments.front()).extension().string()))) {
    const std::wstring system =
        text_from([](wchar_t* text, DWORD size) { return ::GetSystemDirectoryW(text, size); });
    return L'"' + system + LR"(\cmd.exe" /e:on /v:off /d /s /c ")" +
           widened(with_rest(for_a_batch_file)) + L'"';
  }
  // Some programs split the text by rules of their own, so a shim passes it on untouched.
  const Strings own(__argv + 1, __argv + __argc);
  return rest == own ? widened(program).append(own_arguments()) : widened(with_rest(for_a_program));
}

}  // namespace cudaenv
