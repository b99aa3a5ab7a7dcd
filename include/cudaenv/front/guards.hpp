#pragma once

#include "cudaenv/front/view.hpp"

namespace cudaenv {

// These keep a build from compiling with another toolkit than the one that `run` has announced.

/// The view of the `run` that is going on, unless that is `called`. Throws if its toolkit differs.
std::optional<View> other_view_of_run(const View& called, const Variables& variables);

/// For a host compiler, which may have been called by an nvcc that is not the toolkit's. It throws
/// where the build has come by that nvcc unawares, and else only tells `run`.
void check_calling_nvcc(const View& view, const Variables& variables, const Path& directory);

}  // namespace cudaenv
