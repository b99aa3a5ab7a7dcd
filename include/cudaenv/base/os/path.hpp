#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cudaenv {

namespace fs = std::filesystem;

#ifdef _WIN32
inline constexpr bool k_is_windows = true;

/// Behaves as `fs::path` does on Linux: it is UTF-8 text, with `/` between its parts.
class Path {
 public:
  Path() = default;
  // NOLINTBEGIN(google-explicit-constructor): it converts, as `fs::path` does.
  Path(std::string text);
  Path(const char* text) : Path(std::string(text)) {}
  Path(std::string_view text) : Path(std::string(text)) {}
  Path(const fs::path& path);
  operator std::string() const { return m_text; }
  operator fs::path() const;
  // NOLINTEND(google-explicit-constructor)

  std::string string() const { return m_text; }
  const std::string& native() const { return m_text; }
  bool empty() const { return m_text.empty(); }
  bool is_absolute() const { return root_size() > 2; }
  bool has_parent_path() const { return !parent_path().empty(); }
  bool has_filename() const { return !filename().empty(); }

  Path root_path() const { return m_text.substr(0, root_size()); }
  Path relative_path() const { return m_text.substr(root_size()); }
  Path parent_path() const;
  Path filename() const;
  Path stem() const { return fs::path(filename()).stem(); }
  Path extension() const { return fs::path(filename()).extension(); }
  Path lexically_normal() const;
  Path lexically_relative(const Path& base) const {
    return fs::path(*this).lexically_relative(base);
  }

  friend Path operator/(const Path& folder, const Path& rest);
  friend bool operator==(const Path&, const Path&) = default;
  friend auto operator<=>(const Path&, const Path&) = default;

 private:
  /// Of `/`, `C:`, `C:/` or `//server/share/`.
  std::size_t root_size() const;

  std::string m_text;
};
#else
inline constexpr bool k_is_windows = false;
using Path = fs::path;
#endif

/// With the system's own separator, for variables and for output that scripts read.
std::string native_text(const Path& path);
Path absolute_path(const Path& path);
/// The path with every link resolved; empty if there is no such file.
Path real_path(const Path& path);
/// Whether a file of this name is just that, and no device, stream, drive or other folder.
bool is_plain_file_name(std::string_view name);

}  // namespace cudaenv
