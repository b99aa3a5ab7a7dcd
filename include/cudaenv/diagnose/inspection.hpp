#pragma once

#include "cudaenv/binary/binary.hpp"
#include "cudaenv/compat/rules.hpp"

namespace cudaenv {

/// For each GPU, whether the code runs natively, by JIT or not at all. The subject's toolkit, if
/// it has one, is the one that the flags to rebuild are for.
Findings judge_code(const Binary& binary, const Case& given);

}  // namespace cudaenv
