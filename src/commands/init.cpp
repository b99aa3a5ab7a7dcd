#include "cudaenv/commands/switching.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv::commands {
namespace {

/// The shims stay on PATH whatever is selected, behind any active toolkit.
Variables with_shims(Variables variables, const Root& root) {
  variables = deactivate(std::move(variables));
  Strings path = split(variables.contains("PATH") ? variables["PATH"] : k_default_path, ':');
  std::erase(path, root.shims_for_path().string());
  path.insert(path.begin(), root.shims_for_path());
  variables["PATH"] = join(path, ":");
  return variables;
}

}  // namespace

void init(const ShellOptions& options, Context& context) {
  const Shell shell =
      parse_shell(options.shell.empty() ? value_of(context.variables, "SHELL") : options.shell);
  ShellCode code(shell);
  if (context.variables.contains("CUDAENV_ROOT")) {
    // It may be relative, or set for this one command only.
    code.change({{"CUDAENV_ROOT", context.root.path().string()}});
  }
  code.change({{"CUDAENV_SHELL", to_string(shell)}});
  code.append(integration_code(shell, context.own));
  context.console.speak_to(shell);
  context.console.emit(code);
  update_shell(with_shims(context.variables, context.root), {.reapply = true, .said = ""}, context);
}

}  // namespace cudaenv::commands
