#include "support/archives.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <memory>
#include <random>
#include <stdexcept>

#include "cudaenv/net/sha256.hpp"

namespace cudaenv::test {
namespace {

void write_entry(archive* writer, const Entry& entry) {
  using Kind = Entry::Kind;
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(archive_entry_new(),
                                                                        archive_entry_free);
  const bool has_content = entry.kind <= Kind::setuid_program;
  archive_entry_set_pathname(header.get(), entry.path.c_str());
  archive_entry_set_filetype(header.get(), entry.kind == Kind::device ? AE_IFCHR : AE_IFREG);
  archive_entry_set_perm(header.get(), entry.kind == Kind::file ? 0644 : 0755);
  archive_entry_set_nlink(header.get(), 1);
  archive_entry_set_size(header.get(), has_content ? static_cast<long>(entry.content.size()) : 0);
  if (entry.kind == Kind::setuid_program) {
    archive_entry_set_perm(header.get(), 04755);
  } else if (entry.kind == Kind::link) {
    archive_entry_set_filetype(header.get(), AE_IFLNK);
    archive_entry_set_symlink(header.get(), entry.content.c_str());
  } else if (entry.kind == Kind::hard_link) {
    archive_entry_set_hardlink(header.get(), entry.content.c_str());
  }
  if (archive_write_header(writer, header.get()) != ARCHIVE_OK) {
    throw std::runtime_error(archive_error_string(writer));
  }
  if (has_content) {
    archive_write_data(writer, entry.content.data(), entry.content.size());
  }
}

}  // namespace

Entry program(const std::string& path, const std::string& script) {
  return {path, "#!/bin/sh\n" + script + "\n", Entry::Kind::program};
}

Entry link(const std::string& path, const std::string& target) {
  return {path, target, Entry::Kind::link};
}

Entries under(const std::string& folder, Entries entries) {
  for (Entry& entry : entries) {
    entry.path.insert(0, folder + "/");
    if (entry.kind == Entry::Kind::hard_link) {
      entry.content.insert(0, folder + "/");
    }
  }
  return entries;
}

Entries operator+(Entries first, const Entries& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string pack(const Entries& entries, const std::string& format, const std::string& filter) {
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  archive_write_set_format_by_name(writer.get(), format.c_str());
  if (filter != "none") {
    archive_write_add_filter_by_name(writer.get(), filter.c_str());
    archive_write_set_filter_option(writer.get(), nullptr, "compression-level", "1");
  }
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  const auto append = [](archive* /*writer*/, void* text, const void* data, std::size_t size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_open(writer.get(), &bytes, nullptr, append, nullptr);
  for (const Entry& entry : entries) {
    write_entry(writer.get(), entry);
  }
  archive_write_close(writer.get());
  return bytes;
}

std::string sha256_of(const std::string& bytes) {
  Sha256 hash;
  hash.update(bytes);
  return hash.finish();
}

std::string noise(std::size_t size) {
  std::minstd_rand generator(size);
  std::string bytes(size, '\0');
  for (char& byte : bytes) {
    byte = static_cast<char>(generator() >> 8U);
  }
  return bytes;
}

}  // namespace cudaenv::test
