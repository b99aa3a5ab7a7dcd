#include <embedded/complete_bash.hpp>
#include <embedded/complete_fish.hpp>
#include <embedded/complete_zsh.hpp>
#include <embedded/init_bash.hpp>
#include <embedded/init_fish.hpp>
#include <embedded/init_zsh.hpp>

#include "cudaenv/shell/startup_files.hpp"

namespace cudaenv {
namespace {

std::string quote_for_sh(std::string_view text) {
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

std::string quote_for_fish(std::string_view text) {
  return "'" + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

std::string quote_for_tcsh(std::string_view text) {
  if (contains(text, '\n')) {
    throw Error(k_unsupported, "tcsh cannot be given {}, which contains a line break",
                excerpt(text))
        .with_hint("take the line break out, or use `cudaenv exec`");
  }
  // Quotes stop neither history substitution nor backslash_quote, so these three stand outside.
  std::string word = "'";
  for (const char character : text) {
    const bool special = character == '\'' || character == '\\' || character == '!';
    word += special ? std::string("'\\") + character + "'" : std::string(1, character);
  }
  return word + "'";
}

// A login shell reads only the first of three files, and .bashrc only if that one says so.
std::vector<Path> bash_files(const Path& home, const Variables& /*variables*/) {
  const Path interactive = home / ".bashrc";
  for (const char* name : {".bash_profile", ".bash_login", ".profile"}) {
    if (const auto content = read_file(home / name)) {
      return has_code(*content, "*/.bashrc*") ? std::vector{interactive}
                                              : std::vector{interactive, home / name};
    }
  }
  return {interactive, home / ".profile"};
}

Path folder_from(const Variables& variables, const char* name, const Path& fallback) {
  const std::string value = value_of(variables, name);
  return value.empty() ? fallback : Path(value);
}

std::vector<Path> zsh_files(const Path& home, const Variables& variables) {
  return {folder_from(variables, "ZDOTDIR", home) / ".zshrc"};
}

std::vector<Path> fish_files(const Path& home, const Variables& variables) {
  return {folder_from(variables, "XDG_CONFIG_HOME", home / ".config") / "fish/config.fish"};
}

// A new .tcshrc would hide an existing .cshrc.
std::vector<Path> tcsh_files(const Path& home, const Variables& /*variables*/) {
  return {home / (!is_file(home / ".tcshrc") && is_file(home / ".cshrc") ? ".cshrc" : ".tcshrc")};
}

constexpr std::array k_unix_dialects{
    Dialect{.name = "sh",
            .quote = quote_for_sh,
            .activate_name = "activate",
            .activation = R"sh(cudaenv_deactivate() {{ eval "$({0} deactivate sh)"; }}
eval "$({0} activate sh {1} || echo false)"
)sh"},
    Dialect{.name = "bash",
            .quote = quote_for_sh,
            .integration = embedded::k_init_bash,
            .completion = embedded::k_complete_bash,
            // .profile is read by other shells too.
            .loading = "if [ -n \"${{BASH_VERSION-}}\" ] && [ -x {0} ]; then\n  eval \"$({0} init "
                       "bash)\"\nfi\n",
            .startup_files = bash_files,
            .other_startup_files = ".bash_profile .bash_login .profile"},
    Dialect{.name = "zsh",
            .quote = quote_for_sh,
            .integration = embedded::k_init_zsh,
            .completion = embedded::k_complete_zsh,
            .loading = "if [ -x {0} ]; then\n  eval \"$({0} init zsh)\"\nfi\n",
            .startup_files = zsh_files,
            .other_startup_files = ".zshrc"},
    Dialect{.name = "fish",
            .quote = quote_for_fish,
            .export_variable = "set -gx {} {}",
            .unset_variable = "set -eg {}; or true",
            .set_variable = "set -g {} {}",
            .set_list = "set -g {} {}",
            .keep_unexported = "set -qg {0}; and set -g _cudaenv_kept_{0} ${0}; or true",
            .restore_unexported = "set -q _cudaenv_kept_{0}; and set -g {0} $_cudaenv_kept_{0}; "
                                  "set -e _cudaenv_kept_{0}; or true",
            .expansion = "${}",
            .integration = embedded::k_init_fish,
            .completion = embedded::k_complete_fish,
            .loading = "if test -x {0}\n    {0} init fish | source\nend\n",
            .startup_files = fish_files,
            .activate_name = "activate.fish",
            .activation = R"(function cudaenv_deactivate
    {0} deactivate fish | source
end
{0} activate fish {1} | source
test $pipestatus[1] -eq 0
)"},
    Dialect{
        .name = "tcsh",
        .quote = quote_for_tcsh,
        .export_variable = "setenv {} {}",
        .unset_variable = "unsetenv {}",
        .set_variable = "set {} = {}",
        .set_list = "set {} = ( {} )",
        // Its own variables are apart from the exported ones.
        .keep_unexported = "",
        .restore_unexported = "",
        .expansion = "{}",
        // It has no functions, so its integration is files that aliases source.
        .integration = "set _cudaenv_scripts = @SCRIPTS@ _cudaenv_selectors = ( @SELECTORS@ );\n"
                       "source @SCRIPTS@/init.csh;\n",
        // It expands an eval's aliases before its first statement has defined them.
        .settling = "source $_cudaenv_scripts:q/look.csh; set _cudaenv_seen = $_cudaenv_now:q;\n",
        .loading = R"(set _cudaenv_program = {}
alias _cudaenv_init '$_cudaenv_program:q init tcsh'
if ( $?prompt && -x $_cudaenv_program:q ) then
  eval "`_cudaenv_init`"
endif
)",
        .startup_files = tcsh_files,
        .other_startup_files = ".cshrc",
        .activate_name = "activate.csh",
        .activation = R"(set _cudaenv_shim = {0}
alias _cudaenv_call '$_cudaenv_shim:q \!*'
alias cudaenv_deactivate 'eval "`_cudaenv_call deactivate tcsh`"'
eval "`_cudaenv_call activate tcsh {1} || echo false`"
)"}};

}  // namespace

std::span<const Dialect> all_dialects() {
  static const auto k_all = std::apply(
      [](auto... each) { return std::array{each..., powershell_dialect(), cmd_dialect()}; },
      k_unix_dialects);
  return k_all;
}

}  // namespace cudaenv
