#pragma once

#include <string>

#include "cudaenv/base/text.hpp"

namespace cudaenv::test {

/// The value at a JSON pointer: a string as it is, anything else as JSON. Throws if it is absent.
std::string json_at(const std::string& json, const std::string& pointer);

/// The same for `key` of each element of the array at `pointer`.
Strings json_column(const std::string& json, const std::string& pointer, const std::string& key);

/// The keys of the object at `pointer`; none if it is something else or absent.
Strings json_keys(const std::string& json, const std::string& pointer);

}  // namespace cudaenv::test
