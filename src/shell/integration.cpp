#include "cudaenv/shell/integration.hpp"

#include "cudaenv/model/package.hpp"
#include "cudaenv/shell/shell_code.hpp"

namespace cudaenv {
namespace {

/// The variables that choose versions, and PATH, which other tools put back as it once was.
std::string selector_expansions(const Dialect& dialect) {
  Strings names{"PATH",        "CUDAENV_ROOT", "CUDAENV_SITE_ROOTS", "CUDAENV_HOST_COMPILER",
                "CUDAHOSTCXX", "NVCC_CCBIN"};
  append(names, collect(all_packages(), &Package::selector_variable));
  const auto expand = [&](const std::string& name) {
    return fmt::format(fmt::runtime(dialect.expansion), name);
  };
  return join(collect(names, expand), " ");
}

}  // namespace

std::string completion_code(Shell shell) {
  if (dialect_of(shell).completion.empty()) {
    throw Error(k_usage, "there are no completions for {}", to_string(shell))
        .with_hint("name {}", enumerate(shells_with(&Dialect::completion), "or"));
  }
  return std::string(dialect_of(shell).completion);
}

std::string integration_code(Shell shell, const OwnFiles& own) {
  const Dialect& dialect = dialect_of(shell);
  if (dialect.integration.empty()) {
    throw Error(k_usage,
                "there is no shell integration for plain {}, because it has no prompt hook",
                dialect.name)
        .with_hint("name {}; in {}", enumerate(shells_with(&Dialect::integration), "or"),
                   shell == Shell::cmd ? "cmd, use the shims or an install's activate.cmd"
                                       : "sh, run `eval \"$(cudaenv env)\"`");
  }
  ShellCode code(shell);
  code.set("_cudaenv_program", own.program);
  std::string text = replace_all(dialect.integration, "@SELECTORS@", selector_expansions(dialect));
  text = replace_all(text, "@SCRIPTS@", dialect.quote(own.scripts().string()));
  code.append(replace_all(text, "@PROGRAM@", dialect.quote(own.program.string())));
  code.append(dialect.completion);
  return code.str();
}

}  // namespace cudaenv
