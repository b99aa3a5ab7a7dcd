#include "cudaenv/base/lines.hpp"
#include "cudaenv/machine/pasted_words.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_most_rows = 100;

/// What has been through a spreadsheet may have semicolons or tabs.
Strings cells_of(std::string_view line) {
  const char separator = contains(line, ';') ? ';' : contains(line, ',') ? ',' : '\t';
  return collect(split(line, separator), [](const std::string& cell) {
    return std::string(trim(without_quotes(with_plain_blanks(cell))));
  });
}

bool is_header(const Strings& cells) {
  const Strings known{"name", "gpu_name", "driver_version", "kmd_version", "compute_cap"};
  return std::ranges::any_of(cells, [&](auto& cell) { return contains(known, cell); }) &&
         std::ranges::all_of(cells, [](const std::string& cell) {
           return matches_glob(cell, "[a-z]*") && !contains(cell.substr(0, cell.find(" [")), ' ');
         });
}

struct Row {
  std::optional<Gpu> gpu;
  std::vector<Version> drivers;
  std::optional<Version> capability;
  std::string index;
};

/// With no header, a power in watts looks much like a driver, but seldom has its range and never
/// its three numbers.
bool is_surely_a_driver(const Version& number) {
  return is_like_a_driver(number) &&
         (number.size() == 3 ||
          (number.size() == 2 && number.part(0) >= 300 && number.part(1) > 0));
}

Row row_of(const Strings& cells, const Strings& header, PastedNames& names) {
  Row row;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const auto is = [&](const Strings& titles) {
      return header.empty() || matches_any(header[column], titles);
    };
    const Version number = Version::parse(cells[column]).value_or(Version());
    if (number.empty() && !row.gpu && is({"name", "gpu_name"})) {
      row.gpu = names.gpu_named(cells[column]);
    } else if (is({"driver_version*", "kmd_version"}) &&
               (header.empty() ? is_surely_a_driver(number) : is_like_a_driver(number))) {
      row.drivers.push_back(number);
    } else if (is({"compute_cap"}) && matches_any(cells[column], {"[1-9].[0-9]", "1[0-9].[0-9]"})) {
      row.capability = number;
    } else if (!header.empty() && header[column] == "index") {
      row.index = cells[column];
    }
  }
  if (row.drivers.size() > 1) {
    std::erase_if(row.drivers, [](const Version& each) { return each.size() < 3; });
  }
  return row;
}

}  // namespace

Machine machine_in_csv(std::string_view text, bool needs_header) {
  Machine machine;
  PastedNames names;
  Strings header;
  Strings indices;
  for (const std::string_view line : split_at_any(text, "\n")) {
    const Strings cells = cells_of(line.substr(0, 4096));
    const bool is_row = header.empty() ? !needs_header : header.size() == cells.size();
    if (is_header(cells)) {
      header = cells;
    } else if (is_row && machine.gpus.size() < k_most_rows) {
      const Row row = row_of(cells, header, names);
      // A capability alone could as well be a toolkit's version.
      const bool is_gpu = row.gpu || (row.capability && (!header.empty() || !row.drivers.empty()));
      if (is_gpu && (row.index.empty() || !contains(indices, row.index))) {
        const Gpu named = row.gpu.value_or(Gpu());
        machine.gpus.push_back(row.capability ? Gpu{named.name, row.capability} : named);
        indices.push_back(row.index);
      }
      if (row.drivers.size() == 1 && !machine.driver) {
        machine.driver = row.drivers.front();
      }
    }
  }
  return machine;
}

}  // namespace cudaenv
