#include "cudaenv/commands/judging.hpp"
#include "cudaenv/commands/switching.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv::commands {
namespace {

struct ShellState {
  Environment environment;
  std::vector<Error> warnings{};
  Strings watched{};
  std::string prompt = "?";
};

std::vector<Error> warnings_for(const Selection& selection, const Context& context) {
  std::vector<Error> warnings = selection.ignored;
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
            Strings(selection.consulted.begin(), selection.consulted.end()),
            prompt_text(selection)};
  } catch (const Error& error) {
    ShellState state{shims_only(situation.root), {error}, {situation.root.version_file()}};
    for (const Path& file : pin_candidates(situation.directory)) {
      state.watched.insert(state.watched.end(), {file, lock_file_beside(file)});
    }
    return state;
  }
}

/// Leaving a Python venv restores the PATH from when it was entered, and with it the toolkit of
/// that time, which stands right before the shims.
bool mend_restored_path(Variables& variables, const Environment& wanted) {
  const Strings entries = split(value_of(variables, "PATH"), ':');
  const auto own = wanted.leading_entries.find("PATH");
  const Strings ours = own != wanted.leading_entries.end() ? own->second : Strings();
  Strings kept;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const std::string& entry = entries[index];
    const bool before_shims = index + 1 < entries.size() &&
                              entries[index + 1].ends_with("/shims") &&
                              matches_glob(entry, "*/versions/cuda/*/bin");
    if (!before_shims || contains(ours, entry)) {
      kept.push_back(entry);
    }
  }
  if (kept != entries) {
    // Undoing must not take the shims with it: these are the ones that `init` put there.
    const std::string path = join(kept, ":");
    variables = deactivate(std::move(variables));
    variables["PATH"] = path;
  }
  return kept != entries || (!ours.empty() && !contains(entries, ours.front()));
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
  Variables mended = variables;
  const bool apply = mend_restored_path(mended, state.environment) || update.reapply ||
                     !is_active(variables, state.environment);
  state.watched.push_back(context.root.stamp_file());
  state.watched.push_back(context.root.config_file());
  for (const Root& site : context.root.sites()) {
    state.watched.push_back(site.stamp_file());
  }
  std::erase_if(state.watched, [](const std::string& file) { return contains(file, '\n'); });
  ShellCode code(*shell);
  code.change(
      changes_between(context.variables, apply ? activate(mended, state.environment) : variables));
  code.set_list("_cudaenv_watch", state.watched);
  code.set("_cudaenv_said", digest);
  code.set("CUDAENV_PROMPT", state.prompt);
  code.append(settling_code(*shell));
  context.console.emit(code);
}

void hook(const HookOptions& options, Context& context) {
  update_shell(context.variables, {.said = options.said}, context);
}

}  // namespace cudaenv::commands
