#include "cudaenv/base/files.hpp"

#include <tuple>

#include "cudaenv/base/lookups.hpp"
#include "cudaenv/base/os/holder.hpp"

namespace cudaenv {
namespace {

constexpr std::string_view k_draft_ending = ".new";

std::string draft_prefix(const Path& file) { return "." + file.filename().string() + "."; }

Path folder_of(const Path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

/// A draft lives for a moment. This catches those of other hosts, and from before a reboot.
bool is_old(const Path& draft) {
  std::error_code gone;
  const auto written = fs::last_write_time(draft, gone);
  return !gone && written + std::chrono::hours(1) < fs::file_time_type::clock::now();
}

}  // namespace

ScratchDirectory::ScratchDirectory(Path path) : m_path(std::move(path)) {
  remove_tree(m_path);
  make_directories(m_path);
}

ScratchDirectory::~ScratchDirectory() { std::ignore = try_to_remove(m_path); }

std::string name_in(std::string_view folder, std::string_view relative) {
  std::string name;
  name.reserve(folder.size() + 1 + relative.size());
  name += folder;
  if (!folder.empty() && !folder.ends_with('/')) {
    name += '/';
  }
  name += relative;
  return name;
}

bool is_present(const Path& path) { return entry_at(path).has_value(); }

bool is_real_folder(const Path& path) {
  const auto entry = entry_at(path);
  return entry && entry->is_folder;
}

bool is_same_folder(const Path& first, const Path& second) {
  const auto identity = identify_folder(first);
  return identity && identity == identify_folder(second);
}

bool was_written_within(const Path& file, std::chrono::seconds time) {
  std::error_code absent;
  const auto written = fs::last_write_time(file, absent);
  const bool is_recent = !absent && written + time >= fs::file_time_type::clock::now();
  LookupLog::note(Lookup::age, file.native(), is_recent ? "recent" : "",
                  static_cast<std::uint64_t>(time.count()));
  return is_recent;
}

Path follow_links(Path path) {
  constexpr int k_most_links = 40;
  Path target;
  for (int links = 0; links < k_most_links && !(target = link_target(path)).empty(); ++links) {
    path = path.parent_path() / target;
  }
  return path;
}

bool matches_any(const std::string& text, const Strings& patterns) {
  return std::ranges::any_of(patterns, [&](auto& pattern) { return matches_glob(text, pattern); });
}

void make_directories(const Path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  if (error) {
    throw system_error("create", directory, error);
  }
}

void remove_tree(const Path& path) {
  if (const std::error_code failure = try_to_remove(path)) {
    throw system_error("remove", path, failure);
  }
}

void write_file(const Path& file, std::string_view content) {
  // What is there may be a hard link into somebody's cache, or a link of an archive's choosing.
  fs::remove(file);
  File output(file, File::Use::create);
  output.write(content);
  output.close();
}

std::string read_or_empty(const std::string& file) {
  return unless_failing([&] { return read_file(file).value_or(""); });
}

Path draft_for(const Path& file) {
  return folder_of(file) /
         fmt::format("{}{}{}", draft_prefix(file), Holder::this_process().str(), k_draft_ending);
}

void remove_abandoned_drafts(const Path& file) {
  const std::string prefix = draft_prefix(file);
  for (const std::string& name : list_directory(folder_of(file), prefix)) {
    const std::string rest = name.substr(prefix.size());
    const auto holder = rest.ends_with(k_draft_ending)
                            ? Holder::parse(rest.substr(0, rest.size() - k_draft_ending.size()))
                            : std::nullopt;
    if (holder && (holder->has_ended() || is_old(folder_of(file) / name))) {
      std::ignore = try_to_remove(folder_of(file) / name);
    }
  }
}

}  // namespace cudaenv
