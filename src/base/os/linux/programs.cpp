#include "cudaenv/base/os/disk.hpp"
#include "cudaenv/base/os/saving.hpp"

namespace cudaenv {

void make_program(const Path& file) {
  if (const Path copy = file.string() + ".copy"; fs::hard_link_count(file) > 1) {
    fs::copy_file(file, copy);
    move_path(copy, file);
  }
  // Its folder's mode is what the umask gives to a program.
  fs::permissions(file, fs::status(file.parent_path()).permissions() & fs::perms::all);
}

std::optional<Path> program_at(const Path& path) {
  return is_program(path) ? std::optional(path) : std::nullopt;
}

std::string program_name(const Path& program) { return program.filename(); }

void make_alias(const Path& program, const Path& alias) { make_link(program.filename(), alias); }

bool is_alias(const Path& alias, const Path& program) {
  return link_target(alias) == program.filename();
}

void remove_program(const Path& program) { fs::remove(program); }

void replace_program(const Path& draft, const Path& program) { move_path(draft, program); }

}  // namespace cudaenv
