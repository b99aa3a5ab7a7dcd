#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {

/// Every setting, without credentials. One that is not set has its default, from "default".
std::vector<Setting> list_settings(const World& world);
Setting get_setting(const std::string& key, const World& world);

/// Stores nothing that the commands which read it would refuse.
void set_setting(const std::string& key, const std::string& value, const World& world);
/// Also takes a misspelt key that is in the file.
void unset_setting(const std::string& key, const World& world);

}  // namespace cudaenv
