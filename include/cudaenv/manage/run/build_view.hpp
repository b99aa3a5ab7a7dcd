#pragma once

#include "cudaenv/front/view.hpp"
#include "cudaenv/manage/world.hpp"
#include "cudaenv/resolve/resolution.hpp"
#include "cudaenv/select/environment.hpp"

namespace cudaenv {

/// Makes the view for this selection and machine, unless it is there, and has `environment` lead to
/// it in place of the toolkit. Throws where the root cannot be written.
Path stand_in_front(Environment& environment, const Selection& selection, const LazyJudge& judge,
                    const World& world);
/// Gives the toolkit's views what it has gained.
void update_views(const Install& toolkit, const World& world);

}  // namespace cudaenv
