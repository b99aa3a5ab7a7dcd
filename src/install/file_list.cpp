#include "cudaenv/install/file_list.hpp"

#include "cudaenv/base/parallel.hpp"
#include "cudaenv/net/sha256.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_link = "link";
constexpr const char* k_changed = "has changed";

struct Record {
  std::string size;  ///< Or "link": a link only has to lead somewhere.
  std::string sha256;
};

std::map<std::string, Record> read_list(const Path& prefix) {
  std::map<std::string, Record> records;
  for (const std::string& line : split(read_file(prefix / k_file_list).value_or(""), '\n')) {
    if (const Strings fields = split(line, '\t'); fields.size() == 3) {
      records[fields[2]] = {fields[0], fields[1]};
    }
  }
  return records;
}

/// Empty if there is none.
std::string fault_of(const Path& file, const Record& record, CheckDepth depth) {
  std::error_code absent;
  if (record.size == k_link) {
    return fs::exists(file, absent) ? "" : is_present(file) ? "is a broken link" : "is missing";
  }
  const std::uintmax_t size = fs::file_size(file, absent);
  if (absent) {
    return "is missing";
  }
  const bool changed = std::to_string(size) != record.size ||
                       (depth == CheckDepth::hashes && sha256_of_file(file) != record.sha256);
  return changed ? k_changed : "";
}

}  // namespace

void write_file_list(const Path& tree, const Path& earlier, FileHashes& hashes) {
  std::map<std::string, Record> records =
      earlier.empty() ? std::map<std::string, Record>() : read_list(earlier);
  std::vector<std::pair<std::uintmax_t, std::string>> files;
  for (const auto& entry : fs::recursive_directory_iterator(tree)) {
    const std::string path = Path(entry.path().lexically_relative(tree));
    // version.json is written anew with each addition.
    if (path.find_first_of("\t\n") != std::string::npos || path == "version.json") {
      continue;
    }
    std::error_code dangling;
    if (entry.is_symlink() && fs::exists(entry.path(), dangling)) {
      records[path] = {k_link, "-"};
    } else if (!entry.is_symlink() && entry.is_regular_file()) {
      records[path] = {std::to_string(files.emplace_back(entry.file_size(), path).first), ""};
    }
  }
  std::ranges::sort(files, std::greater());
  in_parallel(files.size(), available_cores(), [&](std::size_t index) {
    const std::string& path = files[index].second;
    records.at(path).sha256 = hashes.of(tree / path);
  });
  std::string text = "schema 1\n";
  for (const auto& [path, record] : records) {
    text += fmt::format("{}\t{}\t{}\n", record.size, record.sha256, path);
  }
  make_directories((tree / k_file_list).parent_path());
  write_file(tree / k_file_list, text);
}

std::set<std::string> listed_files(const Path& prefix) {
  const Strings names = collect(read_list(prefix), [](const auto& each) { return each.first; });
  return {names.begin(), names.end()};
}

Strings changed_files(const Path& prefix) {
  constexpr std::uint64_t k_large = 1'000'000;
  Strings changed;
  for (const auto& [path, record] : read_list(prefix)) {
    const CheckDepth depth =
        parse_number(record.size) < k_large ? CheckDepth::hashes : CheckDepth::sizes;
    if (fault_of(prefix / path, record, depth) == k_changed) {
      changed.push_back(path);
    }
  }
  return changed;
}

FileCheck check_files(const Path& prefix, CheckDepth depth) {
  FileCheck check;
  for (const auto& [path, record] : read_list(prefix)) {
    ++check.listed;
    if (const std::string fault = fault_of(prefix / path, record, depth); !fault.empty()) {
      check.faults.push_back(path + " " + fault);
    }
  }
  if (check.listed == 0) {
    check.faults.push_back(fmt::format("{} is missing", k_file_list));
  }
  return check;
}

}  // namespace cudaenv
