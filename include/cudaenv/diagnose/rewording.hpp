#pragma once

#include "cudaenv/diagnose/known_errors.hpp"

namespace cudaenv {

/// The errors of which `line` has a message in other words: with other small words, a few more
/// words, another way to say "cannot find", or one word fewer of a long one.
std::vector<const KnownError*> errors_reworded_in(std::string_view line);

}  // namespace cudaenv
