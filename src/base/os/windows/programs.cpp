
#include <random>

#include "cudaenv/base/files.hpp"
#include "win32.hpp"

namespace cudaenv {
namespace {

/// In the order in which cmd tries them.
constexpr std::array k_endings{".com", ".exe", ".bat", ".cmd"};
constexpr const char* k_set_aside = ".replaced-";

bool has_a_programs_ending(const Path& path) {
  return contains(k_endings, lowercase(path.extension().string()));
}

// Not is_file, which cannot open what the Microsoft Store puts on PATH.
bool can_be_started(const Path& path) {
  const DWORD attributes = ::GetFileAttributesW(system_name(path).c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0;
}

}  // namespace

bool is_program(const std::string& path) {
  return has_a_programs_ending(path) && can_be_started(path);
}

std::optional<Path> program_at(const Path& path) {
  if (is_program(path)) {
    return path;
  }
  for (const char* ending : k_endings) {
    if (Path program = path.string() + ending; can_be_started(program)) {
      return program;
    }
  }
  return std::nullopt;
}

std::string program_name(const Path& program) {
  return lowercase((has_a_programs_ending(program) ? program.stem() : program.filename()).string());
}

void make_program(const Path& /*file*/) {}

// FAT and some network drives have no hard links.
void make_alias(const Path& program, const Path& alias) {
  if (::CreateHardLinkW(system_name(alias).c_str(), system_name(program).c_str(), nullptr) == 0) {
    replace_file(alias, read_file(program).value());
  }
}

bool is_alias(const Path& alias, const Path& program) {
  const FileIdentity own = identify_file(alias);
  const FileIdentity original = identify_file(program);
  return alias != program && own.size > 0 && own.size == original.size &&
         (own == original || read_file(alias) == read_file(program));
}

// A running program can be renamed, and deleted only later.
void remove_program(const Path& program) {
  const Path folder = program.parent_path();
  if (is_present(program)) {
    move_path(program, folder / fmt::format("{}{:x}", k_set_aside, std::random_device()()));
  }
  for (const std::string& name : list_directory(folder, k_set_aside)) {
    ::DeleteFileW(system_name(folder / name).c_str());
  }
}

void replace_program(const Path& draft, const Path& program) {
  remove_program(program);
  move_path(draft, program);
}

}  // namespace cudaenv
