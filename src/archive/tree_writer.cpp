#include "cudaenv/archive/tree_writer.hpp"

#include "cudaenv/base/parallel.hpp"

namespace cudaenv {
namespace {

// The compilers are smaller, and are about to be run.
constexpr std::uint64_t k_kept_in_cache = std::uint64_t{64} << 20U;
constexpr std::size_t k_writeback_step = std::size_t{8} << 20U;
constexpr std::uint64_t k_worth_a_thread = std::uint64_t{2} << 20U;

Error through_link(const std::string& link) {
  return unsafe_archive("an archive entry would be written through the link {}", excerpt(link));
}

/// Where in the archive a link leads; nothing if it leaves it.
std::optional<std::string> target_inside(const Member& link) {
  const Path target = (Path(link.path).parent_path() / link.link_target).lexically_normal();
  const bool leaves =
      target.empty() || !target.root_path().empty() || split(target.string(), '/').front() == "..";
  return leaves ? std::nullopt : std::optional(safe_member_path(target));
}

}  // namespace

TreeWriter::TreeWriter(Path tree, FileWriting around_writing)
    : m_tree(std::move(tree)), m_around_writing(std::move(around_writing)), m_block(k_block_size) {
  make_directories(m_tree);
}

void TreeWriter::add(const Member& member, ByteSource& content, const Layout& layout) {
  if (member.kind == Member::Kind::folder || member.kind == Member::Kind::special) {
    return;
  }
  const std::string_view path = member.path;
  for (auto slash = path.find('/'); slash != path.npos; slash = path.find('/', slash + 1)) {
    if (m_outward_members.contains(path.substr(0, slash))) {
      throw through_link(std::string(path.substr(0, slash)));
    }
  }
  if (member.kind == Member::Kind::symbolic_link && !target_inside(member)) {
    m_outward_members.insert(member.path);
  }
  const auto placed = layout(member.path);
  if (!placed || placed->empty()) {
    return;
  }
  if (member.kind == Member::Kind::symbolic_link) {
    note_link(member, *placed, layout);
  } else if (member.kind == Member::Kind::file && member.stated_size >= k_worth_a_thread) {
    // The decoder sets the pace of an install, so it is spared the hashing and the writing.
    read_ahead(content, [&](ByteSource& bytes) { write_file(*placed, bytes, member.executable); });
  } else if (member.kind == Member::Kind::file) {
    write_file(*placed, content, member.executable);
  } else if (const auto original = layout(member.link_target);
             original && original != placed && is_file(m_tree / *original)) {
    fs::create_hard_link(m_tree / *original, prepare(*placed));
  }
}

void TreeWriter::add_all(ArchiveReader& reader, const Layout& layout) {
  while (const auto member = reader.next()) {
    add(*member, reader, layout);
  }
}

void TreeWriter::add_folder(const Path& folder, const Layout& layout, Reuse reuse) {
  const FileLinker linker(m_tree, reuse);
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    const std::string path = Path(entry.path().lexically_relative(folder));
    const bool wanted = entry.is_symlink() || entry.is_regular_file();
    const auto placed = wanted ? layout(path) : std::nullopt;
    if (!placed || placed->empty()) {
      continue;
    }
    const Path& file = entry.path();
    if (entry.is_symlink()) {
      note_link({path, Member::Kind::symbolic_link, link_target(file)}, *placed, layout);
    } else if (!linker.link(file, prepare(*placed))) {
      File content(file);
      write_file(*placed, content, is_program(file));
    }
  }
}

Strings TreeWriter::finish() {
  refuse_writes_through(m_outward_links, m_tree);
  // All folders come first, so that no link is ever made by way of another.
  for (const auto& [link, target] : m_links) {
    make_directories((m_tree / link).parent_path());
  }
  for (const auto& [link, target] : m_links) {
    if (!is_present(m_tree / link)) {
      make_link(Path(target).lexically_relative(Path(link).parent_path()), m_tree / link);
    }
  }
  return m_outward_links;
}

Path TreeWriter::prepare(const std::string& placed) {
  Path file = m_tree / placed;
  if (file.parent_path() != m_last_folder) {
    m_last_folder = file.parent_path();
    make_directories(m_last_folder);
  }
  std::error_code holds_files;
  fs::remove(file, holds_files);
  return file;
}

void TreeWriter::write_file(const std::string& placed, ByteSource& content, bool executable) {
  const Path path = prepare(placed);
  if (m_around_writing) {
    m_around_writing(path, content, [&](ByteSource& bytes) { copy(bytes, path, executable); });
  } else {
    copy(content, path, executable);
  }
}

void TreeWriter::copy(ByteSource& content, const Path& path, bool executable) {
  File file(path, executable ? File::Use::create_program : File::Use::create);
  std::size_t unsent = 0;
  std::uint64_t size = 0;

  while (const std::size_t count = content.read(m_block)) {
    file.write({m_block.data(), count});
    unsent += count;
    size += count;

    if (unsent >= k_writeback_step) {
      file.start_writeback();
      if (size > k_kept_in_cache) {
        file.drop_from_cache();
      }

      unsent = 0;
    }
  }
  // Small files are written best all together, by the final sync.
  if (unsent >= k_block_size) {
    file.start_writeback();
  }
  file.close();
}

// The target goes through the layout too, so a link still works after either end has moved.
void TreeWriter::note_link(const Member& link, const std::string& placed, const Layout& layout) {
  const auto target = target_inside(link);
  if (!target) {
    m_outward_links.push_back(placed);
    return;
  }
  const auto moved = layout(*target);
  if (moved && *moved != placed && !moved->empty()) {
    m_links[placed] = *moved;
  }
}

void refuse_writes_through(const Strings& outward_links, const Path& tree) {
  for (const std::string& link : outward_links) {
    if (is_real_folder(tree / link)) {
      throw through_link(link);
    }
  }
}

void merge_tree(const Path& from, const Path& into) {
  for (const std::string& name : list_directory(from)) {
    const bool source_is_folder = is_real_folder(from / name);
    const bool target_is_folder = is_real_folder(into / name);
    if (source_is_folder && target_is_folder) {
      merge_tree(from / name, into / name);
    } else if (source_is_folder && is_link(into / name)) {
      throw through_link(name);
    } else if (!target_is_folder) {
      move_path(from / name, into / name);
    }
  }
}

}  // namespace cudaenv
