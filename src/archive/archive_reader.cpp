#include "cudaenv/archive/archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/base/text.hpp"

namespace cudaenv {
namespace {

// Named one by one: the "all" functions would also run outside programs on untrusted input.
void enable_formats(archive* reader) {
  archive_read_support_filter_gzip(reader);
  archive_read_support_filter_bzip2(reader);
  archive_read_support_filter_xz(reader);
  archive_read_support_filter_lzma(reader);
  archive_read_support_filter_compress(reader);
  archive_read_support_filter_zstd(reader);
  archive_read_support_filter_rpm(reader);
  archive_read_support_format_tar(reader);
  archive_read_support_format_zip_streamable(reader);
  archive_read_support_format_ar(reader);
  archive_read_support_format_cpio(reader);
}

Member describe(archive_entry* entry) {
  const char* path = archive_entry_pathname(entry);
  if (path == nullptr) {
    throw Error("a member of the archive has a name that cannot be read");
  }
  Member member{safe_member_path(path)};
  member.executable = (archive_entry_perm(entry) & 0111) != 0;
  const auto type = archive_entry_filetype(entry);
  if (const char* original = archive_entry_hardlink(entry)) {
    member.kind = Member::Kind::hard_link;
    member.link_target = safe_member_path(original);
  } else if (const char* target = archive_entry_symlink(entry); type == AE_IFLNK) {
    member.kind = Member::Kind::symbolic_link;
    member.link_target = target != nullptr ? target : "";
  } else if (type != AE_IFREG) {
    member.kind = type == AE_IFDIR ? Member::Kind::folder : Member::Kind::special;
  }
  return member;
}

}  // namespace

ArchiveReader::ArchiveReader(ByteSource& input)
    : m_input(&input), m_block(k_block_size), m_archive(archive_read_new(), archive_read_free) {
  enable_formats(m_archive.get());
  const auto pull = [](archive* /*reader*/, void* data, const void** block) -> la_ssize_t {
    auto& self = *static_cast<ArchiveReader*>(data);
    try {
      *block = self.m_block.data();
      return static_cast<la_ssize_t>(self.m_input->read(self.m_block));
    } catch (...) {
      // An exception must not cross libarchive's C frames.
      self.m_input_failure = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  if (archive_read_open(m_archive.get(), this, nullptr, pull, nullptr) != ARCHIVE_OK) {
    fail();
  }
}

std::optional<Member> ArchiveReader::next() {
  archive_entry* entry = nullptr;
  const int result = archive_read_next_header(m_archive.get(), &entry);
  if (m_input_failure ||
      (result != ARCHIVE_OK && result != ARCHIVE_WARN && result != ARCHIVE_EOF)) {
    fail();
  }
  return result == ARCHIVE_EOF ? std::nullopt : std::optional(describe(entry));
}

std::size_t ArchiveReader::read(std::span<char> buffer) {
  throw_if_interrupted();
  const la_ssize_t count = archive_read_data(m_archive.get(), buffer.data(), buffer.size());
  if (count < 0) {
    fail();
  }
  return static_cast<std::size_t>(count);
}

void ArchiveReader::fail() const {
  if (m_input_failure) {
    std::rethrow_exception(m_input_failure);
  }
  const char* cause = archive_error_string(m_archive.get());
  throw Error("the archive is cut off or damaged ({})", cause != nullptr ? cause : "no detail")
      .with_hint("download it again");
}

std::string safe_member_path(const std::string& path) {
  Strings parts = split(path, '/');
  if (path.starts_with('/') || contains(parts, "..")) {
    throw Error("the member {} leads outside the install", excerpt(path))
        .with_hint("do not trust this archive or the place it came from");
  }
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  return join(parts, "/");
}

}  // namespace cudaenv
