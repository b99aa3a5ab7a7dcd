#include "cudaenv/base/os/path.hpp"

#include "win32.hpp"

namespace cudaenv {
namespace {

bool starts_with_a_drive(std::string_view text) {
  return text.size() >= 2 && text[1] == ':' &&
         std::isalpha(static_cast<unsigned char>(text[0])) != 0;
}

}  // namespace

Path::Path(std::string text) : m_text(std::move(text)) {
  std::ranges::replace(m_text, '\\', '/');
  if (m_text.starts_with("//?/UNC/")) {
    m_text.erase(2, 6);
  } else if (m_text.starts_with("//?/") && starts_with_a_drive(m_text.substr(4))) {
    m_text.erase(0, 4);
  } else if (m_text.starts_with('/') && starts_with_a_drive(m_text.substr(1, 2))) {
    // As in a file:// address.
    m_text.erase(0, 1);
  }
  if (starts_with_a_drive(m_text) && is_absolute()) {
    m_text[0] = uppercase(m_text.substr(0, 1))[0];
  }
}

Path::Path(const fs::path& path) : Path(narrowed(path.native())) {}

Path::operator fs::path() const { return system_name(*this); }

std::size_t Path::root_size() const {
  if (starts_with_a_drive(m_text)) {
    return m_text.size() > 2 && m_text[2] == '/' ? 3 : 2;
  }
  if (const std::size_t share = m_text.starts_with("//") ? m_text.find('/', 2) : 0;
      share > 2 && share != std::string::npos) {
    return std::min(m_text.find('/', share + 1), m_text.size() - 1) + 1;
  }
  return m_text.starts_with('/') ? 1 : 0;
}

Path Path::parent_path() const {
  const std::size_t slash = m_text.rfind('/');
  const std::size_t end = slash == std::string::npos ? 0 : m_text.find_last_not_of('/', slash) + 1;
  return m_text.substr(0, std::max(end, root_size()));
}

Path Path::filename() const { return m_text.substr(std::max(m_text.rfind('/') + 1, root_size())); }

Path Path::lexically_normal() const {
  if (root_size() == 0) {
    return fs::path(*this).lexically_normal();
  }
  // Below a root, so that no `..` leads above it.
  const Path rest = fs::path(Path("C:/" + relative_path().string())).lexically_normal();
  return root_path() / rest.relative_path();
}

Path operator/(const Path& folder, const Path& rest) {
  if (rest.root_size() > 1 || folder.empty()) {
    return rest;
  }
  if (rest.root_size() == 1) {
    const std::string root = folder.root_path();
    return root.substr(0, root.find_last_not_of('/') + 1) + rest.m_text;
  }
  return folder.m_text + (folder.m_text.ends_with('/') ? "" : "/") + rest.m_text;
}

std::string native_text(const Path& path) { return replace_all(path.native(), "/", "\\"); }

Path absolute_path(const Path& path) {
  const std::wstring name = system_name(path);
  return narrowed(text_from([&](wchar_t* text, DWORD size) {
    return ::GetFullPathNameW(name.c_str(), size, text, nullptr);
  }));
}

Path real_path(const Path& path) {
  const Owned opened = open_path(path, 0);
  if (!opened) {
    return {};
  }
  const Path real = narrowed(text_from([&](wchar_t* text, DWORD size) {
    return ::GetFinalPathNameByHandleW(opened.get(), text, size, 0);
  }));
  // Some RAM disks cannot tell.
  return real.empty() ? absolute_path(path) : real;
}

bool is_plain_file_name(std::string_view name) {
  // A device keeps its meaning with any ending, and dots and blanks at the end are dropped.
  const std::string device = lowercase(trim(name.substr(0, name.find('.'))));
  const bool is_a_port = (device.starts_with("com") || device.starts_with("lpt")) &&
                         ((device.size() == 4 && is_digit(device[3])) ||
                          contains(Strings{"\u00B9", "\u00B2", "\u00B3"}, device.substr(3)));
  return !is_a_port &&
         !contains(Strings{"con", "prn", "aux", "nul", "conin$", "conout$"}, device) &&
         name.find_first_of("\\:*?\"<>|") == std::string_view::npos && !name.ends_with('.') &&
         !name.ends_with(' ') &&
         std::ranges::none_of(name, [](unsigned char each) { return each < ' '; });
}

}  // namespace cudaenv
