#pragma once

#include "cudaenv/model/version.hpp"

namespace cudaenv {

/// A Phrase's Recogniser. Whatever it gives is short, and has only letters, digits and `_.+-/`.
std::optional<std::string> recognise_word(const std::string& hole, std::string_view word);

/// What the name of a shared library or a DLL says.
struct LibraryName {
  std::string owner;  ///< The component or the library; empty if it is not NVIDIA's.
  Version number;
};

LibraryName read_library_name(std::string_view name);

/// The component that has this program; empty if none has.
std::string owner_of_program(const std::string& name);

}  // namespace cudaenv
