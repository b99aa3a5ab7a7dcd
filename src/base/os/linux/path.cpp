#include "cudaenv/base/os/path.hpp"

namespace cudaenv {

std::string native_text(const Path& path) { return path; }

Path absolute_path(const Path& path) { return fs::absolute(path); }

Path real_path(const Path& path) {
  std::error_code absent;
  return fs::canonical(path, absent);
}

bool is_plain_file_name(std::string_view /*name*/) { return true; }

}  // namespace cudaenv
