#pragma once

#include "cudaenv/diagnose/explanation.hpp"
#include "cudaenv/manage/report/check.hpp"

namespace cudaenv {

/// For the machine that the options describe; else the one that the log does; else as `make_judge`.
std::vector<Explanation> explain_log(const std::string& file, const MachineOptions& machine,
                                     const World& world);

/// For what compilers have printed under this selection.
std::vector<Explanation> explain_errors(std::string_view errors, const Selection& selection,
                                        const Judge& judge, const World& world);

}  // namespace cudaenv
