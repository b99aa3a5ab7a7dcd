#include "cudaenv/store/project_records.hpp"

#include "cudaenv/base/lines.hpp"

namespace cudaenv {
namespace {

/// Comes last, since a path may hold anything.
constexpr std::string_view k_folder_key = "\nfolder ";

Path records_folder(const Root& root) { return root.path() / "projects"; }

Path record_file(const Root& root, const Path& folder) {
  return records_folder(root) / fingerprint(folder.string());
}

// The top of every disk has the same number, so it counts only on the root's own disk.
Strings landmarks_of(Path folder, const Root& root) {
  const auto own = identify_folder(folder);
  const auto roots = identify_folder(root.path());
  Strings numbers;
  for (auto here = own; here && here->disk == own->disk; here = identify_folder(folder)) {
    numbers.push_back(std::to_string(here->number));
    if (folder == folder.root_path()) {
      break;
    }
    folder = folder.parent_path();
  }
  if (own && (!roots || roots->disk != own->disk)) {
    numbers.pop_back();
  }
  return numbers;
}

/// Schema 1 named a record by another digest, so one that is not in its place is searched for.
Path existing_record_file(const Root& root, const Path& folder) {
  const Path file = record_file(root, folder);
  const std::vector<Path> files = is_file(file) ? std::vector<Path>() : project_record_files(root);
  const Path* found = find_first(files, [&](const Path& each) {
    return read_or_empty(each).ends_with(fmt::format("{}{}\n", k_folder_key, folder.string()));
  });
  return found != nullptr ? *found : file;
}

}  // namespace

bool ProjectRecord::is_disk_mounted() const {
  Path above = folder;
  for (const std::string& number : landmarks) {
    if (const auto found = identify_folder(above);
        found && std::to_string(found->number) == number) {
      return true;
    }
    above = above.parent_path();
  }
  return false;
}

void save_project_record(const Root& root, ProjectRecord record) {
  const Path file = record_file(root, record.folder);
  const auto earlier = read_file(file);
  if (!earlier) {
    make_directories(file.parent_path());
  }
  const Path misplaced = earlier ? file : existing_record_file(root, record.folder);
  record.landmarks = landmarks_of(record.folder, root);
  std::string text =
      fmt::format("schema 2\npinned {}\nran {}\nlandmarks {}", to_string(record.pinned),
                  to_string(record.ran), join(record.landmarks, " "));
  for (const Request& each : record.supplied) {
    text += "\nsupplied " + each.spec();
  }
  for (const auto& [name, word] : record.basis) {
    text += fmt::format("\nbasis {} {}", name, word);
  }
  text += fmt::format("{}{}{}\n", record.has_modules ? "\nmodules" : "", k_folder_key,
                      record.folder.string());
  if (earlier != text) {
    replace_file(file, text);
  }
  if (misplaced != file) {
    fs::remove(misplaced);
  }
}

bool remove_project_record(const Root& root, const Path& folder) {
  return fs::remove(existing_record_file(root, folder));
}

std::vector<Path> project_record_files(const Root& root) {
  const Strings names = filtered(list_directory(records_folder(root)),
                                 [](auto& name) { return !name.starts_with('.'); });
  return collect(names, [&](const std::string& name) { return records_folder(root) / name; });
}

ProjectRecord find_project_record(const Root& root, const Path& folder) {
  const Path file = existing_record_file(root, folder);
  return is_file(file) ? unless_failing([&] { return read_project_record(file); })
                       : ProjectRecord();
}

ProjectRecord read_project_record(const Path& file) {
  const std::string text = read_file(file).value_or("");
  const std::size_t end = text.find(k_folder_key);
  try {
    ProjectRecord record;
    for (const Line& line : parse_lines(text.substr(0, end))) {
      if (line.key == "schema") {
        require_schema(line.value, 2);
      } else if (line.key == "basis" && line.values().size() == 2) {
        record.basis[line.values().front()] = line.values().back();
      } else if (line.key == "supplied") {
        append(record.supplied, parse_specs(line.values()));
      } else if (line.key == "modules") {
        record.has_modules = true;
      } else if (line.key == "landmarks") {
        record.landmarks = line.values();
      } else {
        (line.key == "ran" ? record.ran : record.pinned) = parse_specs(line.values());
      }
    }
    if (end == text.npos || !text.ends_with('\n')) {
      throw Error(k_bad_file, "it names no folder");
    }
    const std::size_t start = end + k_folder_key.size();
    record.folder = text.substr(start, text.size() - start - 1);
    return record;
  } catch (const Error& error) {
    throw error.is(k_unknown_schema)
        ? error.in(file)
        : Error(k_bad_file, "the record of a project, {}, is damaged", file.string())
              .with_hint("delete it; `cudaenv install` in the project writes it again");
  }
}

}  // namespace cudaenv
