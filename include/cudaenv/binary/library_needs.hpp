#pragma once

#include "cudaenv/binary/loader.hpp"
#include "cudaenv/store/python.hpp"

namespace cudaenv {

/// From the most to the least certain.
enum class NeedKind : std::uint8_t {
  at_start,  ///< The program does not start without it.
  linked,    ///< A plug-in or a Python module is linked with it.
  by_name,   ///< A file holds its name.
  optional   ///< It is not worth a download.
};

/// One of NVIDIA's libraries that a file loads.
struct LibraryNeed {
  std::string name;
  NeedKind kind;
  std::string user;  ///< The program or the package, for messages.
  Path file;
  SearchPaths paths{};
  Symbols symbols{};
  std::vector<Version> toolkits{};  ///< Those that it may be for; none where nothing tells.
  bool is_pythons = false;
  Path origin{};  ///< The folder of the program that runs.
};
using LibraryNeeds = std::vector<LibraryNeed>;

/// What one file says of NVIDIA's libraries.
struct FileNeeds {
  Linkage linkage{};
  Strings opened{};
  std::map<std::string, Symbols> imports{};

  /// Leaves out all that is not about them.
  static FileNeeds of(const Elf& elf, Strings opened);
  bool empty() const { return linkage.needed.empty() && opened.empty(); }
};

/// Adds a file's needs. `base` has all but what is particular to each library.
void add_needs(LibraryNeeds& needs, const FileNeeds& file, const LibraryNeed& base);

/// Those of a program or library, of all that it loads, and of its plug-ins.
LibraryNeeds needs_of_program(const Path& program, const std::string& title,
                              const Variables& variables);
/// Those of the packages in its sites, which are read again only once a package has changed.
LibraryNeeds needs_of_python(const Python& python, const Situation& situation);
/// Those of the packages for Node.js, at or above the working folder, whose names say CUDA.
LibraryNeeds needs_of_node_modules(const Situation& situation);

}  // namespace cudaenv
