#include <embedded/complete_ps1.hpp>
#include <embedded/init_ps1.hpp>

#include "cudaenv/base/os/profile.hpp"
#include "cudaenv/shell/shell.hpp"

namespace cudaenv {
namespace {

// It reads a program's output in the console's code page, and takes curly quotes for plain ones.
std::string quote_for_powershell(std::string_view text) {
  if (is_ascii(text) && printable(text) == text) {
    return "'" + replace_all(text, "'", "''") + "'";
  }
  std::string escaped;
  for (const char each : text) {
    const bool is_plain = each >= ' ' && each <= '~' && each != '%' && each != '\'';
    escaped +=
        is_plain ? std::string(1, each) : fmt::format("%{:02X}", static_cast<unsigned char>(each));
  }
  return "([uri]::UnescapeDataString('" + escaped + "'))";
}

/// For a place between quotation marks in a batch file. One in the text ends those until the next.
std::string quote_for_cmd(std::string_view text) {
  if (printable(text) != text) {
    throw Error(k_unsupported, "cmd cannot be given {}, which contains a control character",
                excerpt(text))
        .with_hint("take it out, or use `cudaenv exec`");
  }
  std::string word;
  bool is_quoted = true;
  for (const char each : text) {
    is_quoted = is_quoted != (each == '"');
    word += each == '%'                                                 ? "%"
            : !is_quoted && contains(std::string_view("&|<>()^"), each) ? "^"
                                                                        : "";
    word += each;
  }
  return word;
}

std::vector<Path> powershell_files(const Path& home, const Variables& variables) {
  const Path documents = documents_folder();
  if (documents.empty()) {
    const std::string settings = value_of(variables, "XDG_CONFIG_HOME");
    return {(settings.empty() ? home / ".config" : Path(settings)) / "powershell/profile.ps1"};
  }
  // Windows' own PowerShell refuses a profile by default, so it gets none that it can do without.
  const bool has_pwsh = find_program("pwsh", variables).has_value();
  std::vector<Path> files;
  for (const auto& [folder, is_needed] :
       {std::pair("PowerShell", has_pwsh), {"WindowsPowerShell", !has_pwsh}}) {
    if (is_needed || !list_directory(documents / folder).empty()) {
      files.push_back(documents / folder / "profile.ps1");
    }
  }
  return files;
}

}  // namespace

Dialect powershell_dialect() {
  return {
      .name = "powershell",
      .quote = quote_for_powershell,
      .is_for_windows = true,
      .list_separator = ", ",
      .export_variable = "$env:{} = {}",
      .unset_variable = "$env:{} = $null",
      .set_variable = "$global:{} = {}",
      .set_list = "$global:{} = @({})",
      .print_lines = "{1}",
      .keep_unexported = "",
      .restore_unexported = "",
      .expansion = "${{env:{}}}",
      .integration = embedded::k_init_ps1,
      .completion = embedded::k_complete_ps1,
      .loading =
          "if (Test-Path -LiteralPath {0}) {{\n  & {0} init powershell | Out-String | "
          "Invoke-Expression\n}}\n",
      .startup_files = powershell_files,
      .activate_name = "activate.ps1",
      .activation =
          R"ps(function global:cudaenv_deactivate {{ Invoke-Expression "$(& {0} deactivate powershell);" }}
Invoke-Expression "$(& {0} activate powershell {1});"
exit $LASTEXITCODE
)ps"};
}

// cmd reads files and output in the console's code page.
#define AS_UTF_8(lines)                                                                     \
  "@for /f \"tokens=2 delims=:.\" %%p in ('\"%SystemRoot%\\System32\\chcp.com\"') do @set " \
  "\"_cudaenv_page=%%p\"\r\n@\"%SystemRoot%\\System32\\chcp.com\" 65001 >nul\r\n" lines     \
  "@\"%SystemRoot%\\System32\\chcp.com\" %_cudaenv_page% >nul\r\n@set \"_cudaenv_page=\"\r\n"

Dialect cmd_dialect() {
  return {
      .name = "cmd",
      .quote = quote_for_cmd,
      .is_for_linux = false,
      .is_for_windows = true,
      .statement_end = "\r\n",
      .export_variable = "@set \"{}={}\"",
      .unset_variable = "@set \"{}=\"",
      .around_unicode = AS_UTF_8("{}"),
      .activate_name = "activate.cmd",
      .activate_header =
          "@rem Call this file to select {} in this cmd, and with \"off\" to undo that.\r\n"
          "@rem Written by cudaenv (schema 1).\r\n",
      // A path or a value that comes by way of a variable is never read as code.
      .activation =
          "@set \"_cudaenv_shim=%~dp0..\\..\\..\\shims\\.cudaenv-shim.exe\"\r\n"
          "@set \"_cudaenv_step=activate\"\r\n"
          "@if \"%~1\"==\"off\" set \"_cudaenv_step=deactivate\"\r\n" AS_UTF_8(
              "@for /f \"delims=\" %%v in ('\"\"%%_cudaenv_shim%%\" %_cudaenv_step% cmd {1}\"') do "
              "@set \"%%v\"\r\n") "@set \"_cudaenv_shim=\"\r\n"
          "@if not defined _cudaenv_step exit /b 0\r\n@set \"_cudaenv_step=\"\r\n@exit /b 1\r\n"};
}

}  // namespace cudaenv
