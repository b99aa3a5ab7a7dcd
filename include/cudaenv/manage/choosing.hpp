#pragma once

#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/compat/judge.hpp"
#include "cudaenv/manage/chooser.hpp"
#include "cudaenv/manage/world.hpp"
#include "cudaenv/project/needs.hpp"

namespace cudaenv {

/// The toolkit that suits the files and the machine best; of equals, the user's `global` one, or
/// else one that is installed. No server is asked where that is enough to tell.
ChosenToolkit choose_toolkit(const Needs& needs, const Choice& global, const Judge& judge,
                             Catalog& catalog, const World& world);

}  // namespace cudaenv
