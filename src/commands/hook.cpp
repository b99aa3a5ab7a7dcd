#include "cudaenv/commands/judging.hpp"
#include "cudaenv/commands/switching.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv::commands {
namespace {

struct ShellState {
  Environment environment;
  std::vector<Error> warnings{};
  Strings watched{};
};

std::vector<Error> warnings_for(const Selection& selection, const Context& context) {
  std::vector<Error> warnings;
  for (const Choice* choice : selection.choices()) {
    if (choice->problem) {
      warnings.push_back(*choice->problem);
    }
  }
  // The limits of one's global toolkit would otherwise greet every new terminal.
  const Verdict threshold =
      selection.toolkit.scope == Scope::user ? Verdict::incompatible : Verdict::limited;
  if (!selection.toolkit.install && selection.libraries.empty()) {
    return warnings;
  }
  try {
    for (const Finding& finding : Judge(context, {}, Probing::files_only).findings(selection)) {
      if (finding.verdict >= threshold) {
        warnings.push_back(as_error(finding));
      }
    }
  } catch (const Error& error) {
    warnings.push_back(error);
  }
  return warnings;
}

ShellState state_for(const Situation& situation, const Context& context) {
  try {
    const Selection selection = select(situation);
    return {environment_for(selection, situation), warnings_for(selection, context),
            Strings(selection.consulted.begin(), selection.consulted.end())};
  } catch (const Error& error) {
    ShellState state{shims_only(situation.root), {error}, {situation.root.version_file()}};
    for (const Path& file : pin_candidates(situation.directory)) {
      state.watched.push_back(file);
    }
    return state;
  }
}

std::string digest_of(const std::vector<Error>& warnings) {
  std::string text;
  for (const Error& warning : warnings) {
    text += warning.what();
  }
  return fingerprint(text);
}

}  // namespace

void update_shell(const Variables& variables, const ShellUpdate& update, const Context& context) {
  const auto shell = context.console.shell();
  if (!shell) {
    return;
  }
  ShellState state = state_for({context.root, variables, context.directory}, context);
  const std::string digest = digest_of(state.warnings);
  if (update.said.value_or(digest) != digest) {
    for (const Error& warning : state.warnings) {
      context.console.warn(warning.in("cudaenv"));
    }
  }
  // Left alone when nothing is new, so that what the user has put first on PATH since stays first.
  const bool apply = update.reapply || !is_active(variables, state.environment);
  state.watched.push_back(context.root.stamp_file());
  state.watched.push_back(context.root.config_file());
  std::erase_if(state.watched, [](const std::string& file) { return contains(file, '\n'); });
  ShellCode code(*shell);
  code.change(changes_between(context.variables,
                              apply ? activate(variables, state.environment) : variables));
  code.set_list("_cudaenv_watch", state.watched);
  code.set("_cudaenv_said", digest);
  code.append(settling_code(*shell));
  context.console.emit(code);
}

void hook(const HookOptions& options, Context& context) {
  update_shell(context.variables, {.said = options.said}, context);
}

}  // namespace cudaenv::commands
