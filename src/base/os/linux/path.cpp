#include "cudaenv/base/os/path.hpp"

#include "cudaenv/base/lookups.hpp"

namespace cudaenv {

std::string native_text(const Path& path) { return path; }

Path absolute_path(const Path& path) { return fs::absolute(path); }

Path real_path(const Path& path) {
  std::error_code absent;
  Path real = fs::canonical(path, absent);
  LookupLog::note(Lookup::real_path, path.native(), real.native());
  return real;
}

bool is_plain_file_name(std::string_view /*name*/) { return true; }

}  // namespace cudaenv
