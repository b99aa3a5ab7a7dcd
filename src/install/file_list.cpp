#include "cudaenv/install/file_list.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <map>

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/net/sha256.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_list = ".cudaenv/files";
constexpr const char* k_link = "link";

struct Record {
  std::string size;  ///< Or "link": a link only has to lead somewhere.
  std::string sha256;
};

std::string hash_of(const Path& path) {
  File file(path, O_RDONLY);
  Sha256 hash;
  std::vector<char> block(k_block_size);
  while (const std::size_t count = file.read(block)) {
    throw_if_interrupted();
    hash.update({block.data(), count});
  }
  return hash.finish();
}

std::map<std::string, Record> read_list(const Path& prefix) {
  std::map<std::string, Record> records;
  for (const std::string& line : split(read_file(prefix / k_list).value_or(""), '\n')) {
    if (const Strings fields = split(line, '\t'); fields.size() == 3) {
      records[fields[2]] = {fields[0], fields[1]};
    }
  }
  return records;
}

std::optional<std::string> fault_of(const Path& file, const Record& record, Scrutiny scrutiny) {
  std::error_code absent;
  if (record.size == k_link) {
    return fs::exists(file, absent)
               ? std::nullopt
               : std::optional<std::string>(is_present(file) ? "leads nowhere" : "is missing");
  }
  const std::uintmax_t size = fs::file_size(file, absent);
  if (absent) {
    return "is missing";
  }
  const bool changed = std::to_string(size) != record.size ||
                       (scrutiny == Scrutiny::hashes && hash_of(file) != record.sha256);
  return changed ? std::optional<std::string>("has changed") : std::nullopt;
}

}  // namespace

void write_file_list(const Path& tree, const Path& earlier) {
  std::map<std::string, Record> records =
      earlier.empty() ? std::map<std::string, Record>() : read_list(earlier);
  for (const auto& entry : fs::recursive_directory_iterator(tree)) {
    const std::string path = entry.path().lexically_relative(tree);
    // version.json is written anew with each addition.
    if (path.find_first_of("\t\n") != std::string::npos || path == "version.json") {
      continue;
    }
    std::error_code dangling;
    if (entry.is_symlink() && fs::exists(entry.path(), dangling)) {
      records[path] = {k_link, "-"};
    } else if (!entry.is_symlink() && entry.is_regular_file()) {
      records[path] = {std::to_string(entry.file_size()), hash_of(entry)};
    }
  }
  std::string text = "schema 1\n";
  for (const auto& [path, record] : records) {
    text += fmt::format("{}\t{}\t{}\n", record.size, record.sha256, path);
  }
  make_directories((tree / k_list).parent_path());
  replace_file(tree / k_list, text);
}

FileCheck check_files(const Path& prefix, Scrutiny scrutiny) {
  FileCheck check;
  for (const auto& [path, record] : read_list(prefix)) {
    ++check.listed;
    if (const auto fault = fault_of(prefix / path, record, scrutiny)) {
      check.faults.push_back(path + " " + *fault);
    }
  }
  if (check.listed == 0) {
    check.faults.push_back(fmt::format("{} is missing", k_list));
  }
  return check;
}

}  // namespace cudaenv
