#pragma once

#include "cudaenv/archive/tree_writer.hpp"

namespace cudaenv {

/// The sha256 of files, learnt while they are written, so that gigabytes are not read back. A file
/// is known through renames and hard links, and not once it has changed. Safe on any thread.
class FileHashes {
 public:
  /// For a TreeWriter.
  FileWriting while_writing();
  void note(const Path& file, const std::string& sha256);
  /// Reads the file only if it is not known.
  std::string of(const Path& file);

 private:
  std::mutex m_mutex;
  std::map<FileIdentity, std::string> m_known;
};

}  // namespace cudaenv
