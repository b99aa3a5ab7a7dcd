#pragma once

#include "cudaenv/manage/machines.hpp"
#include "cudaenv/resolve/resolution.hpp"

namespace cudaenv {

/// Nothing need be installed. Under `system` the toolkit is the one on PATH, if there is one.
Subject subject_selected(const Selection& selection, const Judge& judge, const World& world);
/// The same with `specs` on top. Where there is no toolkit it takes the CUDA of the framework's
/// wheel, or throws a usage error.
Subject subject_named(const Specs& specs, const Judge& judge, const World& world,
                      const std::optional<Framework>& framework = {});
struct CheckSubjects {
  std::optional<Subject> selected;  ///< What `exec` gives; absent where that is no toolkit at all.
  std::optional<Subject> of_run;    ///< Only in a CUDA project with no pin.
};
CheckSubjects subjects_to_check(const Specs& specs, const std::optional<Framework>& framework,
                                const Judge& judge, const World& world);

/// The wheels' libraries that Python would not get, with `specs` on top of the selection.
Findings wheels_hidden_by(const Specs& specs, const World& world);

/// For a switch: under `system` cudaenv has no say in the toolkit.
Findings judge_selection(const Selection& selection, const Judge& judge, const World& world);
/// The framework that `--for` names, with the active venv's version if it names none.
std::optional<Framework> framework_named(const std::string& text, const Matrix& matrix,
                                         const World& world);

Error as_error(const Finding& finding);
/// Its findings, warnings and notes.
void report_resolution(const Resolution& resolution, const World& world);
/// `resolve`, and then that.
Resolution resolve_and_report(const Resolver& resolver, const World& world);
/// Warns of the limited and incompatible findings, and notes the unknown ones.
void report_findings(const Findings& findings, const World& world);

}  // namespace cudaenv
