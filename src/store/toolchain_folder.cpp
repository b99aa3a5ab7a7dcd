#include "cudaenv/store/toolchain_folder.hpp"

#include <embedded/compiler.hpp>
#include <embedded/mathcalls.hpp>

#include "cudaenv/base/os/process.hpp"

namespace cudaenv {
namespace {

void write_unless_same(const Path& file, std::string_view content, bool executable) {
  if (read_file(file) != content || (executable && !is_program(file))) {
    make_directories(file.parent_path());
    fs::remove(file);
    replace_file(file, content, executable);
  }
}

}  // namespace

void write_glibc_overlay(const Path& include_folder) {
  write_unless_same(include_folder / k_glibc_overlay, embedded::k_mathcalls, false);
}

void write_toolchain_folder(const Root& root) {
  const Path folder = root.path() / "toolchain";
  const auto wrappers = collect(Strings{"gcc", "g++", "cc", "c++"},
                                [&](auto& name) { return folder / "bin" / name; });
  const auto is_the_users = [](const Path& file) {
    return is_present(file) && !contains_text(read_or_empty(file), "${CUDAENV_CXX");
  };
  // Then the folder that came with this program serves.
  if (std::ranges::any_of(wrappers, is_the_users)) {
    return;
  }
  for (const Path& wrapper : wrappers) {
    write_unless_same(wrapper, embedded::k_compiler, true);
  }
  write_glibc_overlay(folder / "include");
}

Path find_toolchain_folder(const Root& root) {
  std::vector<Path> places = collect(root.sites(), &Root::path);
  const Path above_program = this_executable().parent_path().parent_path();
  places.insert(places.begin(), root.path());
  places.insert(places.end(),
                {above_program / "share/cudaenv", above_program.parent_path() / "share/cudaenv"});
  const Path* place = find_first(places, [](const Path& each) {
    return is_file(each / "toolchain/include" / k_glibc_overlay);
  });
  return place != nullptr ? *place / "toolchain" : Path();
}

}  // namespace cudaenv
