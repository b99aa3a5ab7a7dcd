#pragma once

#include "cudaenv/model/version.hpp"

namespace cudaenv {

/// A Phrase's Recogniser. Whatever it gives is short, and has only letters, digits and `_.+-/`.
std::optional<std::string> recognise_word(const std::string& hole, std::string_view word);

/// The component that has this program; empty if none has.
std::string owner_of_program(const std::string& name);

}  // namespace cudaenv
