#pragma once

#include <optional>
#include <vector>

#include "cudaenv/commands/commands.hpp"
#include "cudaenv/commands/output.hpp"
#include "cudaenv/compat/rules.hpp"

// What the commands that give or act on a verdict have in common.

namespace cudaenv::commands {

/// The machines that the options describe; else the one in CUDAENV_MACHINE; else this one.
std::vector<Machine> machines_to_judge(const MachineOptions& options, const Context& context);

/// Nothing where the toolkit's version cannot be told. Nothing need be installed.
std::optional<Subject> subject_of(const Selection& selection, const Context& context);

Findings judge_here(const Subject& subject, const Context& context,
                    const MachineOptions& options = {});

/// No findings under `system`, where cudaenv has no say.
Findings judge_selection(const Selection& selection, const Context& context);

Error as_error(const Finding& finding);
/// Warns of the limited and incompatible findings, and notes the unknown ones.
void report_findings(const Findings& findings, const Context& context);

Json::Fields verdict_fields(const Findings& findings);
/// Prints the verdict as `check` does, and sets the exit code.
void print_verdict(const std::string& heading, const Findings& findings, bool json,
                   Context& context);

}  // namespace cudaenv::commands
