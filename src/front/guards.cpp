#include "cudaenv/front/guards.hpp"

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/front/journal.hpp"
#include "cudaenv/model/standard_path.hpp"

namespace cudaenv {
namespace {

/// The nearest folder, at or above this one, that CMake has configured; empty if there is none.
Path build_folder_around(Path folder) {
  while (folder != folder.root_path() && !is_file(folder / "CMakeCache.txt")) {
    folder = folder.parent_path();
  }
  return folder == folder.root_path() ? Path() : folder;
}

Error configured_with(const std::string& other, const View& current, const Path& build) {
  const Error error(k_refused, "this build was configured with {}, but `cudaenv run` is using {}",
                    other, current.title);
  return build.empty()
             ? error.with_hint("configure it again, from a clean folder")
             : error.with_hint("remove CMakeCache.txt and CMakeFiles in {}, and configure again",
                               build.string());
}

}  // namespace

std::optional<View> other_view_of_run(const View& called, const Variables& variables) {
  const Path folder = Path(value_of(variables, k_journal_variable)).parent_path().parent_path();
  std::error_code absent;
  if (folder.empty() || folder == called.folder || fs::equivalent(folder, called.folder, absent) ||
      absent) {
    return std::nullopt;
  }
  View current = read_view(folder);
  if (!fs::equivalent(current.toolkit, called.toolkit, absent)) {
    throw configured_with(called.title, current, build_folder_around(working_directory()));
  }
  return current;
}

void check_calling_nvcc(const View& view, const Variables& variables, const Path& directory) {
  // nvcc tells its children where it is.
  const Path here = value_of(variables, "_HERE_");
  const Path journal = value_of(variables, k_journal_variable);
  std::error_code absent;
  if (here.empty() || journal.empty() ||
      fs::equivalent(here / "ptxas", view.toolkit / "bin/ptxas", absent) ||
      fs::equivalent(here, view.toolkit / "bin", absent) ||
      fs::equivalent(here, view.folder / "bin", absent)) {
    return;
  }
  const std::string nvcc = here / "nvcc";
  if (const Path build = build_folder_around(directory);
      !build.empty() && contains_text(read_or_empty(build / "CMakeCache.txt"), "=" + nvcc)) {
    throw configured_with(nvcc, view, build);
  }
  if (length_of_standard_path(nvcc) == 0) {
    add_to_journal(journal, {{Event::Kind::other_nvcc, nvcc}});
    return;
  }
  const Error error(k_refused, "the build called {}, but `cudaenv run` is using {}", nvcc,
                    view.title);
  if (variables.contains(k_map_variable)) {
    throw error.with_hint(
        "cudaenv cannot redirect that call; make the build use $CUDA_HOME/bin/nvcc");
  }
  add_to_journal(journal, {{Event::Kind::unmapped, nvcc}});
  throw error.with_hint("run the command again; cudaenv now knows to redirect that path");
}

}  // namespace cudaenv
