#include "cudaenv/base/os/file_linker.hpp"

#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace cudaenv {
namespace {

/// Most systems give each user a group of the same name, with nobody else in it.
bool is_private_group(gid_t id) {
  std::array<char, 4096> user_text{};
  std::array<char, 4096> group_text{};
  passwd user{};
  group users_group{};
  passwd* has_user = nullptr;
  group* has_group = nullptr;
  ::getpwuid_r(::geteuid(), &user, user_text.data(), user_text.size(), &has_user);
  ::getgrgid_r(id, &users_group, group_text.data(), group_text.size(), &has_group);
  if (has_user == nullptr || has_group == nullptr) {
    return false;
  }
  return user.pw_gid == id && std::string_view(user.pw_name) == users_group.gr_name &&
         *users_group.gr_mem == nullptr;
}

bool hands_down_an_acl(const Path& folder) {
  return ::getxattr(folder.c_str(), "system.posix_acl_default", nullptr, 0) > 0;
}

}  // namespace

FileLinker::FileLinker(const Path& new_folder, Reuse reuse) : m_reuse(reuse) {
  // A new folder shows what the umask and a setgid parent give to whatever is made here.
  struct stat status{};
  if (::stat(new_folder.c_str(), &status) != 0 ||
      (reuse == Reuse::share && hands_down_an_acl(new_folder))) {
    m_reuse = Reuse::copy;
  }
  m_group = status.st_gid;
  m_mode = status.st_mode & 0777U;
  // conda's files may be written by their group.
  if (m_reuse == Reuse::share && is_private_group(m_group)) {
    m_harmless_bits = S_IWGRP;
  }
}

bool FileLinker::link(const Path& file, const Path& place) const {
  return m_reuse != Reuse::copy && give_access(file) && ::link(file.c_str(), place.c_str()) == 0;
}

bool FileLinker::give_access(const Path& file) const {
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0 || status.st_gid != m_group ||
      status.st_uid != ::geteuid()) {
    return false;
  }
  const unsigned mode = m_mode & ((status.st_mode & 0111U) != 0 ? 0777U : 0666U);
  return ((status.st_mode & 07777U) | m_harmless_bits) == (mode | m_harmless_bits) ||
         (m_reuse == Reuse::take && ::chmod(file.c_str(), mode) == 0);
}

}  // namespace cudaenv
