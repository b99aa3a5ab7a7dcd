#include "cudaenv/shell/integration.hpp"

#include <embedded/complete_bash.hpp>
#include <embedded/complete_fish.hpp>
#include <embedded/complete_zsh.hpp>
#include <embedded/init_bash.hpp>
#include <embedded/init_fish.hpp>
#include <embedded/init_zsh.hpp>

#include "cudaenv/base/error.hpp"
#include "cudaenv/select/package.hpp"
#include "cudaenv/shell/shell_code.hpp"

namespace cudaenv {
namespace {

/// The variables that choose versions, and PATH, which other tools put back as it once was; as they
/// are expanded inside double quotes.
std::string selector_expansions(Shell shell) {
  Strings names{"PATH", "CUDAENV_ROOT"};
  for (const Package& package : all_packages()) {
    names.push_back(package.selector_variable());
  }
  return shell == Shell::fish ? "$" + join(names, "|$") : "${" + join(names, "-}|${") + "-}";
}

std::string_view script_for(Shell shell) {
  switch (shell) {
    case Shell::bash: return embedded::k_init_bash;
    case Shell::zsh: return embedded::k_init_zsh;
    case Shell::fish: return embedded::k_init_fish;
    default:
      throw Error("plain sh has no prompt to hook into")
          .with_hint("name bash, zsh, fish or tcsh; in sh, run `eval \"$(cudaenv env)\"`")
          .as(Failure::usage);
  }
}

}  // namespace

std::string completion_code(Shell shell) {
  switch (shell) {
    case Shell::bash: return std::string(embedded::k_complete_bash);
    case Shell::zsh: return std::string(embedded::k_complete_zsh);
    case Shell::fish: return std::string(embedded::k_complete_fish);
    default:
      throw Error("there are no completions for {}", to_string(shell))
          .with_hint("name bash, zsh or fish")
          .as(Failure::usage);
  }
}

std::string settling_code(Shell shell) {
  // tcsh expands an eval's aliases before its first statement has defined them.
  return shell == Shell::tcsh
             ? "source $_cudaenv_scripts:q/look.csh; set _cudaenv_seen = $_cudaenv_now:q;\n"
             : "_cudaenv_settle;\n";
}

std::string integration_code(Shell shell, const OwnFiles& own) {
  ShellCode code(shell);
  code.set("_cudaenv_program", own.program);
  if (shell == Shell::tcsh) {
    // tcsh has no functions, so its integration is files that aliases source.
    code.set("_cudaenv_scripts", own.scripts());
    code.append(fmt::format("source {};\n", quote(shell, (own.scripts() / "init.csh").string())));
  } else {
    code.append(replace_all(script_for(shell), "@SELECTORS@", selector_expansions(shell)));
    code.append(completion_code(shell));
  }
  return code.str();
}

}  // namespace cudaenv
