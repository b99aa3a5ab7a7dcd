#include "cudaenv/compat/matrix.hpp"

#include <embedded/compatibility.hpp>
#include <nlohmann/json.hpp>

#include "cudaenv/base/text.hpp"

namespace cudaenv {
namespace {

using Json = nlohmann::json;

Version version_at(const Json& row, const char* key) {
  return Version(row.at(key).get_ref<const std::string&>());
}

std::optional<Version> optional_version_at(const Json& row, const char* key) {
  return row.contains(key) ? std::optional(version_at(row, key)) : std::nullopt;
}

bool is_confirmed(const Json& row, const char* key) {
  return !contains(row.value("unconfirmed", Strings()), key);
}

DriverLevel level_of(const Json& row) {
  return {version_at(row, "linux"), optional_version_at(row, "windows")};
}

}  // namespace

std::vector<Version> Matrix::series() const {
  std::vector<Version> all;
  for (auto row = drivers.rbegin(); row != drivers.rend(); ++row) {
    add_unique(all, row->cuda.series());
  }
  return all;
}

Matrix parse_matrix(std::string_view text) {
  const Json tables = Json::parse(text);
  Matrix matrix;
  for (const Json& row : tables.at("drivers").at("rows")) {
    matrix.drivers.push_back({version_at(row, "cuda"), level_of(row),
                              optional_version_at(row, "seen_on"), is_confirmed(row, "linux")});
  }
  for (const Json& row : tables.at("driver_floors").at("rows")) {
    matrix.driver_floors.push_back({version_at(row, "major"), level_of(row)});
  }
  return matrix;
}

const Matrix& built_in_matrix() {
  static const Matrix k_matrix = parse_matrix(embedded::k_compatibility);
  return k_matrix;
}

}  // namespace cudaenv
