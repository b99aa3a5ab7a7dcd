#include "cudaenv/manage/switch/hook.hpp"

#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/select/pin_files.hpp"
#include "cudaenv/select/python_path.hpp"
#include "cudaenv/shell/shell_code.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_path_before_venv = "_OLD_VIRTUAL_PATH";

struct ShellState {
  Environment environment;
  std::vector<Error> warnings{};
  Strings watched{};
  std::string prompt = "?";
  std::optional<Selection> to_judge{};
};

ShellState state_for(const Situation& situation) {
  try {
    const Selection selection = select(situation);
    note_use(selection, situation, true);
    ShellState state{environment_with_wheels(selection, situation), selection.ignored,
                     selection.consulted, prompt_text(selection)};
    append(state.warnings, state.environment.warnings);
    if (state.environment.leading_entries.contains("LD_LIBRARY_PATH")) {
      append(state.watched, files_behind_wheels(situation));
    }
    for (const Choice* choice : selection.choices()) {
      if (choice->problem) {
        state.warnings.push_back(*choice->problem);
      }
    }
    if (selection.toolkit.install || !selection.libraries.empty()) {
      state.to_judge = selection;
    }
    return state;
  } catch (const Error& error) {
    ShellState state{shims_only(situation.root), {error}, {situation.root.version_file()}};
    for (const std::string& file : pin_candidates(situation)) {
      state.watched.insert(state.watched.end(), {file, lock_file_beside(file)});
    }
    return state;
  }
}

void add_verdict(std::vector<Error>& warnings, const Selection& selection, const World& world) {
  // The limits of one's global toolkit would otherwise greet every new terminal.
  const Verdict threshold =
      selection.toolkit.scope == Scope::user ? Verdict::incompatible : Verdict::limited;
  const auto judge = [&] { return judge_selection(selection, quick_judge(world), world); };
  for (const Finding& finding :
       unless_failing(judge, [&](const Error& error) { warnings.push_back(error); })) {
    if (finding.verdict >= threshold) {
      warnings.push_back(as_error(finding));
    }
  }
}

/// Returns what the shell is to remember having been told: one digest of all the warnings or, after
/// a switch, whose verdict knows more of the machine than a prompt's, one of each.
std::string warn_once(ShellState state, const ShellUpdate& update, const World& world) {
  if (update.verdict) {
    append(state.warnings, collect(*update.verdict, as_error));
  } else if (state.to_judge) {
    add_verdict(state.warnings, *state.to_judge, world);
  }
  const Strings texts =
      collect(state.warnings, [](const Error& each) -> std::string { return each.what(); });
  const Strings digests = collect(texts, fingerprint);
  const std::string whole = fingerprint(join(texts, ""));
  const auto was_said = [&](const std::string& digest) {
    return contains_text(*update.said, digest);
  };
  if (update.said && !was_said(whole) && !std::ranges::all_of(digests, was_said)) {
    world.warn_of(collect(state.warnings, [](const Error& each) { return each.in("cudaenv"); }));
  }
  return update.verdict ? whole + join(digests, "") : whole;
}

/// `entries` less the toolkits of earlier activations, each of which stands right before the shims.
Strings without_stale_toolkits(const Strings& entries, const Strings& current) {
  Strings kept;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const std::string& entry = entries[index];
    const std::string next = index + 1 < entries.size() ? entries[index + 1] : "";
    if (Path(next).filename() != "shims" || !matches_glob(Path(entry), "*/versions/cuda/*/bin") ||
        contains(current, entry)) {
      kept.push_back(entry);
    } else if (!kept.empty() && kept.back() == next) {
      kept.pop_back();
    }
  }
  return kept;
}

/// Other tools put back a PATH that they saved, and with it the toolkit of that time.
bool repair_restored_path(Variables& variables, const Environment& wanted) {
  const Strings entries = list_in(variables, "PATH");
  const Strings added = added_to_path(variables);
  const auto is_missing = [&](const std::string& entry) { return !contains(entries, entry); };
  const bool was_replaced = std::ranges::any_of(added, is_missing);
  const Strings kept = without_stale_toolkits(entries, added);
  if (was_replaced) {
    // Undoing must not take the shims with it: these are the ones that `init` put there.
    variables = deactivate(std::move(variables));
  }
  if (was_replaced || kept != entries) {
    variables["PATH"] = as_list(kept);
    return true;
  }
  const auto own = wanted.leading_entries.find("PATH");
  return own != wanted.leading_entries.end() && is_missing(own->second.front());
}

void write_switch(ShellCode& code, const Variables& from, const Variables& to) {
  const VariableChanges changes = changes_between(from, to);
  for (const std::string& name : activated_names(to)) {
    if (!from.contains(name)) {
      code.keep_unexported(name);
    }
  }
  code.change(changes);
  for (const std::string& name : activated_names(from)) {
    if (!to.contains(name)) {
      code.restore_unexported(name);
    }
  }
  // A venv's `deactivate` puts this back, and in a script no prompt follows to mend it.
  if (const std::string saved = value_of(from, k_path_before_venv);
      !saved.empty() && added_to_path(from) != added_to_path(to)) {
    code.set(k_path_before_venv, switched_path(saved, from, to));
  }
}

}  // namespace

std::string update_shell(const Variables& variables, const ShellUpdate& update,
                         const World& world) {
  if (!world.shell) {
    return {};
  }
  ShellState state = state_for({world.root, variables, world.directory});
  // Left alone when nothing is new, so that what the user has put first on PATH since stays first.
  Variables mended = variables;
  const bool apply = repair_restored_path(mended, state.environment) || update.reapply ||
                     !is_active(variables, state.environment);
  state.watched.push_back(world.root.stamp_file());
  state.watched.push_back(world.root.config_file());
  for (const Root& site : world.root.sites()) {
    state.watched.push_back(site.stamp_file());
  }
  std::erase_if(state.watched, [](const std::string& file) { return contains(file, '\n'); });
  ShellCode code(*world.shell);
  write_switch(code, world.variables, apply ? activate(mended, state.environment) : variables);
  code.set_list("_cudaenv_watch", state.watched);
  code.set("_cudaenv_said", warn_once(state, update, world));
  code.set("CUDAENV_PROMPT", state.prompt);
  code.append(dialect_of(*world.shell).settling);
  return code.str();
}

}  // namespace cudaenv
