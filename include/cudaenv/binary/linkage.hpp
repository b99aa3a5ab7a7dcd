#pragma once

#include <map>
#include <set>

#include "cudaenv/binary/elf.hpp"

namespace cudaenv {

/// What a file asks of the dynamic loader.
struct Linkage {
  Strings needed;
  Strings rpath;
  Strings runpath;
};

Linkage linkage_of(const Elf& elf);
/// Of glibc and libstdc++, that it needs or has: GLIBCXX_3.4.30.
Strings runtime_versions_of(const Elf& elf);
/// The shared libraries whose names are among its constants, and which it may therefore open.
Strings names_opened_by(const Elf& elf);

using Symbols = std::set<std::string>;
/// What it takes from each of NVIDIA's libraries, which give all their symbols a version.
std::map<std::string, Symbols> imports_of(const Elf& elf);
/// Those of `wanted` that a library does not define.
Symbols symbols_lacking_in(const Path& library, Symbols wanted);

/// The first `count` bytes that follow `lead` among its constants.
std::string constant_after(const Elf& elf, std::string_view lead, std::size_t count);

}  // namespace cudaenv
