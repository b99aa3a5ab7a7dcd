#pragma once

#include <optional>

#include "cudaenv/base/os/path.hpp"
#include "cudaenv/base/text.hpp"

namespace cudaenv {

// What the system keeps for new processes outside any start-up file, which only Windows does.

/// The folders of the machine's PATH, which go before the user's.
Strings machines_stored_path();
/// The user's own, with any %NAME% as it is written. Nothing where the system keeps none.
std::optional<Strings> users_stored_path();
void store_users_path(const Strings& entries);
/// Empty where the system keeps none.
Path documents_folder();

}  // namespace cudaenv
