#include "cudaenv/select/selection.hpp"
#include "cudaenv/store/project_records.hpp"
#include "cudaenv/store/usage.hpp"

namespace cudaenv {
namespace {

Specs installs_where(const Selection& selection, const std::function<bool(const Choice&)>& test) {
  return collect(
      filtered(selection.choices(), [&](auto* each) { return each->install && test(*each); }),
      [](const Choice* each) { return each->install->request(); });
}

void record_use(const Selection& selection, const Situation& situation, bool is_for_shell) {
  const Root& root = situation.root;
  const Path project = selection.project ? selection.project->file.parent_path() : Path();
  Strings own;
  for (const Choice* choice : selection.choices()) {
    if (choice->install && !choice->install->shared) {
      own.push_back(choice->install->spec());
    }
  }

  if ((!own.empty() || !project.empty()) && record_usage(root, own, situation.directory, project) &&
      !project.empty() && find_project_record(root, project).folder.empty()) {
    save_project_record(root, {project, selection.project->requests});
  }
  if (is_for_shell) {
    record_shell_usage(root,
                       installs_where(selection,
                                      [](auto& each) {
                                        return each.scope < Scope::project && !each.install->shared;
                                      }),
                       // What `env` prints may never be evaluated.
                       contains(selection.choices(), Scope::command, &Choice::scope));
  }
}

}  // namespace

void note_use(const Selection& selection, const Situation& situation, bool is_for_shell) {
  try {
    record_use(selection, situation, is_for_shell);
  } catch (const std::runtime_error&) {
    return;  // A home that is full or read-only stops no build.
  }
}

}  // namespace cudaenv
