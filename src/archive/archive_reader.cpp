#include "cudaenv/archive/archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/base/os/host.hpp"

namespace cudaenv {
namespace {

// Named one by one: the "all" functions would also run outside programs on untrusted input.
void enable_formats(archive* reader, std::string_view start) {
  archive_read_support_filter_gzip(reader);
  archive_read_support_filter_compress(reader);
  // So would these two, where libarchive was built without their libraries.
  if (archive_bzlib_version() != nullptr) {
    archive_read_support_filter_bzip2(reader);
  }
  if (archive_libzstd_version() != nullptr) {
    archive_read_support_filter_zstd(reader);
  }
  // libarchive gives these two any memory that they ask for, so it gets them only where it must.
  if (start.starts_with(k_rpm_magic)) {
    archive_read_support_filter_rpm(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_lzma(reader);
  } else if (start.starts_with(']') && start.size() > 4 &&
             static_cast<unsigned char>(start[4]) <= 0x10) {
    // The fifth byte is the top of an .lzma dictionary's size, here 256 MiB at most.
    archive_read_support_filter_lzma(reader);
  }
  archive_read_support_format_tar(reader);
  archive_read_support_format_zip_streamable(reader);
  archive_read_support_format_ar(reader);
  archive_read_support_format_cpio(reader);
}

Member describe(archive_entry* entry) {
  const char* path =
      (k_paths_are_utf8 ? archive_entry_pathname_utf8 : archive_entry_pathname)(entry);
  if (path == nullptr) {
    throw Error(k_damaged_archive, "a file in the archive has a name that cannot be read")
        .with_hint("unpack it yourself, and give the folder to `--from`");
  }
  Member member{safe_member_path(path)};
  member.executable = (archive_entry_perm(entry) & 0111) != 0;
  member.stated_size = static_cast<std::uint64_t>(archive_entry_size(entry));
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

ArchiveReader::ArchiveReader(ByteSource& input, UnpackLimits& limits)
    : m_limits(&limits),
      m_level(limits),
      // What the file unpacks to is judged against its own bytes.
      m_input(input,
              [this](std::string_view bytes) {
                m_limits->count_packed(m_level.is_outermost() ? bytes.size() : 0);
              }),
      m_start(m_input.read_up_to(k_telling_bytes)),
      m_block(k_block_size),
      m_skipped(k_block_size),
      m_archive(archive_read_new(), archive_read_free) {
  enable_formats(m_archive.get(), m_start);
  if (is_xz(m_start)) {
    m_decoder = decode_xz(std::exchange(m_start, {}), m_input,
                          m_level.is_outermost() ? limits.share() : DecoderShare());
  }
  const auto pull = [](archive* /*reader*/, void* data, const void** block) -> la_ssize_t {
    auto& self = *static_cast<ArchiveReader*>(data);
    try {
      *block = self.m_block.data();
      return static_cast<la_ssize_t>(self.fill_block());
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

std::size_t ArchiveReader::fill_block() {
  if (!m_start.empty()) {
    return std::exchange(m_start, {}).copy(m_block.data(), m_block.size());
  }
  return m_decoder ? m_decoder->read(m_block) : m_input.read(m_block);
}

std::optional<Member> ArchiveReader::next() {
  // libarchive would pass over an unread member of any size, unseen by the limits and by Ctrl-C.
  while (m_in_member && read(m_skipped) > 0) {
  }
  archive_entry* entry = nullptr;
  const int result = archive_read_next_header(m_archive.get(), &entry);
  if (m_input_failure ||
      (result != ARCHIVE_OK && result != ARCHIVE_WARN && result != ARCHIVE_EOF)) {
    fail();
  }
  m_in_member = result != ARCHIVE_EOF;
  if (!m_in_member) {
    return std::nullopt;
  }
  Member member = describe(entry);
  m_limits->count_member(member.path, member.link_target, member.stated_size);
  return member;
}

std::size_t ArchiveReader::read(std::span<char> buffer) {
  throw_if_interrupted();
  const la_ssize_t count = archive_read_data(m_archive.get(), buffer.data(), buffer.size());
  if (count < 0) {
    fail();
  }
  m_limits->count_unpacked(static_cast<std::size_t>(count));
  return static_cast<std::size_t>(count);
}

void ArchiveReader::fail() const {
  if (m_input_failure) {
    std::rethrow_exception(m_input_failure);
  }
  const char* cause = archive_error_string(m_archive.get());
  throw Error(k_damaged_archive, "the archive is cut off or damaged ({})",
              cause != nullptr ? cause : "no detail")
      .with_hint("download it again");
}

std::string safe_member_path(const std::string& path) {
  Strings parts = split(path, '/');
  if (path.starts_with('/') || contains(parts, "..")) {
    throw unsafe_archive("the archive entry {} points outside the install", excerpt(path));
  }
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  if (!std::ranges::all_of(parts, is_plain_file_name)) {
    throw unsafe_archive(
        "the archive entry {} has a name that this system does not allow for a plain file",
        excerpt(path));
  }
  return join(parts, "/");
}

}  // namespace cudaenv
