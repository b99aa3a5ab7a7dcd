#include "cudaenv/archive/archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <utility>

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/base/text.hpp"

namespace cudaenv {
namespace {

// Named one by one: the "all" functions would also run outside programs on untrusted input.
void enable_formats(archive* reader, std::string_view start) {
  archive_read_support_filter_gzip(reader);
  archive_read_support_filter_bzip2(reader);
  archive_read_support_filter_compress(reader);
  archive_read_support_filter_zstd(reader);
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
  const char* path = archive_entry_pathname(entry);
  if (path == nullptr) {
    throw Error("a member of the archive has a name that cannot be read")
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

/// Counts the bytes of the file itself, against which what they unpack to is judged.
class ArchiveReader::Input final : public ByteSource {
 public:
  Input(ByteSource& source, Allowance* counter) : m_source(&source), m_counter(counter) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = m_source->read(buffer);
    if (m_counter != nullptr) {
      m_counter->count_packed(count);
    }
    return count;
  }

 private:
  ByteSource* m_source;
  Allowance* m_counter;
};

ArchiveReader::ArchiveReader(ByteSource& input, Allowance& allowance)
    : m_allowance(&allowance),
      m_level(allowance),
      m_input(std::make_unique<Input>(input, m_level.is_outermost() ? &allowance : nullptr)),
      m_start(m_input->read_up_to(XzDecoder::k_telling_bytes)),
      m_block(k_block_size),
      m_skipped(k_block_size),
      m_archive(archive_read_new(), archive_read_free) {
  enable_formats(m_archive.get(), m_start);
  if (XzDecoder::recognises(m_start)) {
    m_decoder =
        std::make_unique<XzDecoder>(std::exchange(m_start, {}), *m_input,
                                    m_level.is_outermost() ? allowance.share() : DecoderShare());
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
  return (m_decoder ? m_decoder : m_input)->read(m_block);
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
  m_allowance->count_member(member.path, member.link_target, member.stated_size);
  return member;
}

std::size_t ArchiveReader::read(std::span<char> buffer) {
  throw_if_interrupted();
  const la_ssize_t count = archive_read_data(m_archive.get(), buffer.data(), buffer.size());
  if (count < 0) {
    fail();
  }
  m_allowance->count_unpacked(static_cast<std::size_t>(count));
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
    throw distrust(Error("the member {} leads outside the install", excerpt(path)));
  }
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  return join(parts, "/");
}

}  // namespace cudaenv
