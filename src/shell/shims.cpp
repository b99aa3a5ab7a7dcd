#include "cudaenv/shell/shims.hpp"

#include <random>
#include <set>

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/select/programs.hpp"
#include "cudaenv/shell/activate_scripts.hpp"
#include "cudaenv/store/toolchain_folder.hpp"

namespace cudaenv {
namespace {

constexpr std::string_view k_origin_key = "\nfrom ";

/// The last line of the stamp, which saves comparing the two programs.
std::string origin_line(const Path& original) {
  std::error_code absent;
  return fmt::format("{}{} {} {}\n", k_origin_key, fs::file_size(original, absent),
                     fs::last_write_time(original, absent).time_since_epoch().count(),
                     original.string());
}

bool differs_from(const Path& original, const Root& root) {
  const Path copy = root.shims() / k_own_system.shim_binary;
  return is_program(original) && is_file(copy) && read_or_empty(original) != read_or_empty(copy);
}

/// A restored cache may hold copies in place of links. Every release's shim has this word in it.
bool is_foreign_program(const Path& file) {
  return is_file(file) && !contains_text(read_or_empty(file), "CUDAENV_SHIM_DEPTH");
}

void copy_shim_binary(const OwnFiles& own, const Path& copy) {
  const auto binary = read_file(own.shim());
  if (!binary) {
    throw incomplete_installation(own.shim());
  }
  if (!is_program(copy) || read_file(copy) != binary) {
    const Path draft = copy.string() + ".new";
    fs::remove(draft);
    replace_file(draft, *binary, true);
    replace_program(draft, copy);
  }
}

std::set<std::string> programs_to_shim(const Root& root) {
  std::set<std::string> names;
  for (const Install& toolkit : root.installs(toolkit_package())) {
    // A runtime-only toolkit has none, and the shim is what says so.
    names.insert(std::string("nvcc") + k_program_ending);
    for (const std::string& name : programs_of(toolkit)) {
      names.insert(name + k_program_ending);
    }
  }
  names.erase(std::string("cudaenv") + k_program_ending);
  return names;
}

}  // namespace

std::size_t rehash(const Root& root, const OwnFiles& own) {
  const FileLock lock(root.listing_lock());
  make_directories(root.shims());
  const Path binary = root.shims() / k_own_system.shim_binary;
  const std::set<std::string> names = programs_to_shim(root);
  // Other files are not cudaenv's. A copy is told only by the binary that it was made from.
  for (const std::string& name : list_directory(root.shims())) {
    if (!names.contains(name) && is_alias(root.shims() / name, binary)) {
      remove_program(root.shims() / name);
    }
  }
  copy_shim_binary(own, binary);
  for (const std::string& name : names) {
    if (!is_alias(root.shims() / name, binary) && !is_foreign_program(root.shims() / name)) {
      remove_program(root.shims() / name);
      make_alias(binary, root.shims() / name);
    }
  }
  if (k_own_system.uses_gcc) {
    write_toolchain_folder(root);
  }
  for (const Install& install : root.all_installs()) {
    if (!install.shared && is_real_folder(install.folder())) {
      write_activate_scripts(install.folder(), install, root);
    }
  }
  replace_file(root.stamp_file(), fmt::format("schema 1\nstamp {:x}{}", std::random_device()(),
                                              origin_line(own.shim())));
  return names.size();
}

Path changed_original_of_shims(const Root& root) {
  const std::string stamp = read_or_empty(root.stamp_file());
  const std::size_t line = stamp.find(k_origin_key);
  const Strings words = line == stamp.npos ? Strings() : split(trim(stamp.substr(line)), ' ');
  const Path original = words.size() > 3 ? join({words.begin() + 3, words.end()}, " ") : "";
  return differs_from(original, root) ? original : Path();
}

bool has_outdated_shims(const Root& root, const OwnFiles& own) {
  return !read_or_empty(root.stamp_file()).ends_with(origin_line(own.shim())) &&
         is_file(root.shims() / k_own_system.shim_binary);
}

}  // namespace cudaenv
