#pragma once

#include "cudaenv/base/files.hpp"

namespace cudaenv {

/// How far the files of an unpacked folder may be used in place of copies.
enum class Reuse : std::uint8_t {
  copy,
  share,  ///< They are somebody's cache, and stay as they are.
  take,   ///< They are about to be deleted, so their modes may be changed.
};

/// Hard-links files into a new folder, where that gives everybody the access that a copy would.
class FileLinker {
 public:
  FileLinker(const Path& new_folder, Reuse reuse);

  /// False if the file has to be copied.
  bool link(const Path& file, const Path& place) const;

 private:
  bool give_access(const Path& file) const;

  Reuse m_reuse;
  unsigned m_group = 0;
  unsigned m_mode = 0;
  unsigned m_harmless_bits = 0;
};

}  // namespace cudaenv
