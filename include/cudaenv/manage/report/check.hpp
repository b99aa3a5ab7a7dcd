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
/// What `check` judges: as above, but a toolkit that nobody has named exactly is the one that `run`
/// would take.
Subject subject_to_check(Specs specs, const Judge& judge, const World& world,
                         const std::optional<Framework>& framework);

/// For a switch: under `system` cudaenv has no say in the toolkit.
Findings judge_selection(const Selection& selection, const Judge& judge, const World& world);
/// The framework that `--for` names, with the active venv's version if it names none.
std::optional<Framework> framework_named(const std::string& text, const Matrix& matrix,
                                         const World& world);

Error as_error(const Finding& finding);
/// Says what the resolver has had to say.
void report_resolution(const Resolution& resolution, const World& world);
/// Warns of the limited and incompatible findings, and notes the unknown ones.
void report_findings(const Findings& findings, const World& world);

}  // namespace cudaenv
