#include "cudaenv/base/os/file_linker.hpp"

#include "win32.hpp"

namespace cudaenv {

FileLinker::FileLinker(const Path& /*new_folder*/, Reuse reuse) : m_reuse(reuse) {}

// A link keeps the original's access list, which is right only for cudaenv's own files.
bool FileLinker::link(const Path& file, const Path& place) const {
  return m_reuse == Reuse::take &&
         ::CreateHardLinkW(system_name(place).c_str(), system_name(file).c_str(), nullptr) != 0;
}

}  // namespace cudaenv
