#include "cudaenv/shell/shims.hpp"

#include <random>
#include <set>

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/select/programs.hpp"
#include "cudaenv/shell/activate_scripts.hpp"
#include "cudaenv/store/toolchain_folder.hpp"

namespace cudaenv {
namespace {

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
    // A restored cache may hold copies in place of links.
    if (!is_alias(root.shims() / name, binary)) {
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
  replace_file(root.stamp_file(), fmt::format("schema 1\nstamp {:x}\n", std::random_device()()));
  return names.size();
}

}  // namespace cudaenv
