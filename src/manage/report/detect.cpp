#include "cudaenv/manage/report/detect.hpp"

namespace cudaenv {

Needs detect_in(const Path& folder, const World& world) {
  if (!is_folder(folder)) {
    throw Error(k_not_found, "there is no folder {}", world.display(folder))
        .with_hint("name the project's folder, or none for this one");
  }
  return detect_needs({world.root, world.variables, real_path(folder)},
                      load_matrix(world.root, world.reporter));
}

}  // namespace cudaenv
