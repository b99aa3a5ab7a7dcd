#include "cudaenv/base/os/profile.hpp"

namespace cudaenv {

Strings machines_stored_path() { return {}; }

std::optional<Strings> users_stored_path() { return std::nullopt; }

void store_users_path(const Strings& /*entries*/) {}

Path documents_folder() { return {}; }

}  // namespace cudaenv
