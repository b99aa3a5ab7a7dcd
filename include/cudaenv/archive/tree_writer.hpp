#pragma once

#include <map>
#include <set>

#include "cudaenv/archive/archive_reader.hpp"
#include "cudaenv/base/os/file_linker.hpp"

namespace cudaenv {

/// Where a member's path goes in the tree; nothing if it is left out.
using Layout = std::function<std::optional<std::string>(const std::string&)>;

/// Stands around the writing of each file: given its path, its content, and the step that writes.
using FileWriting =
    std::function<void(const Path&, ByteSource&, const std::function<void(ByteSource&)>&)>;

/// Writes members into a new folder, and nowhere else: links are made only after the last file,
/// point only inside the tree, and modes are reduced to "executable or not".
class TreeWriter {
 public:
  explicit TreeWriter(Path tree, FileWriting around_writing = {});

  void add(const Member& member, ByteSource& content, const Layout& layout);
  void add_all(ArchiveReader& reader, const Layout& layout);
  void add_folder(const Path& folder, const Layout& layout, Reuse reuse);
  /// Makes the links, and returns those that were left out because they lead outside. Throws if a
  /// member was meant to be written through one.
  Strings finish();

 private:
  /// Makes the folders above `placed` and clears the way for it.
  Path prepare(const std::string& placed);
  void write_file(const std::string& placed, ByteSource& content, bool executable);
  void copy(ByteSource& content, const Path& path, bool executable);
  void note_link(const Member& link, const std::string& placed, const Layout& layout);

  Path m_tree;
  FileWriting m_around_writing;
  Path m_last_folder;
  std::vector<char> m_block;
  std::map<std::string, std::string> m_links;
  Strings m_outward_links;
  std::set<std::string, std::less<>> m_outward_members;  ///< The same, as the archive names them.
};

/// Throws if `tree` has a folder where an archive had one of these links.
void refuse_writes_through(const Strings& outward_links, const Path& tree);

/// Moves all of `from` into `into`, replacing files. Throws rather than go through a link.
void merge_tree(const Path& from, const Path& into);

}  // namespace cudaenv
