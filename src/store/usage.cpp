#include "cudaenv/store/usage.hpp"

#include "cudaenv/base/lines.hpp"

namespace cudaenv {
namespace {

/// Comes last, since a path may hold anything.
constexpr std::string_view k_place_key = "\nfolder ";

Path usage_folder(const Root& root) { return root.path() / "usage"; }

std::chrono::seconds age_of(const Path& file) {
  std::error_code absent;
  const auto age = fs::file_time_type::clock::now() - fs::last_write_time(file, absent);
  return absent ? std::chrono::seconds() : std::chrono::duration_cast<std::chrono::seconds>(age);
}

std::string usage_text(const Usage& usage) {
  return fmt::format("schema 1\n{} {}\ninstalls {}{}{}\n", usage.is_shell ? "shell" : "process",
                     usage.holder.str(), join(collect(usage.installs, &Request::spec), ", "),
                     k_place_key, usage.folder.string());
}

/// Under sudo, or in another user's root, the owner could not replace what was written.
bool save_usage(const Root& root, const Path& file, const Usage& usage) {
  const auto versions = entry_at(root.path() / "versions");
  if (!versions || !versions->is_this_users) {
    return false;
  }
  // Not synced, since a compiler or a prompt is waiting.
  make_directories(file.parent_path());
  write_file(draft_for(file), usage_text(usage));
  move_path(draft_for(file), file);
  return true;
}

Usage read_one_usage(const Path& file) {
  const std::string text = read_or_empty(file);
  const std::size_t end = text.find(k_place_key);
  const std::vector<Line> lines = parse_lines(text.substr(0, end));
  Usage usage{.holder = {}, .file = file, .age = age_of(file)};
  if (!lines.empty() && lines[0].key == "schema") {
    failing_in(file, [&] { require_schema(lines[0].value); });
  }
  // A crash can leave one empty, and has then ended its job too.
  if (lines.size() == 3 && end != text.npos && text.ends_with('\n')) {
    usage.holder = Holder::parse(lines[1].value).value_or(Holder());
    usage.is_shell = lines[1].key == "shell";

    // A shell may hold several versions of one package.
    for (const std::string& spec : split(lines[2].value, ',')) {
      append(usage.installs, failing_in(file, [&] { return parse_specs({spec}); }));
    }
    const std::size_t start = end + k_place_key.size();
    usage.folder = text.substr(start, text.size() - start - 1);
  }
  return usage;
}

}  // namespace

bool record_usage(const Root& root, const Strings& installs, const Path& folder,
                  const Path& project) {
  constexpr int k_slashes_in_a_corner = 4;
  std::string place = project.empty() ? folder.string() : project.string();
  int slashes = 0;
  if (project.empty()) {
    std::erase_if(place, [&](char each) {
      return (slashes += each == '/' ? 1 : 0) >= k_slashes_in_a_corner;
    });
  }
  const Path file = usage_folder(root) / fingerprint(fmt::format("{} {} {}", Holder::this_table(),
                                                                 join(installs, " "), place));
  const auto request_in = [](const std::string& spec) { return parse_specs({spec}).at(0); };
  return !was_written_within(file, std::chrono::hours(1)) &&
         save_usage(root, file, {Holder::this_process(), collect(installs, request_in), folder});
}

void record_shell_usage(const Root& root, Specs installs, bool adds) {
  const Strings shells = list_directory(usage_folder(root), "shell-");
  if (installs.empty() && shells.empty()) {
    return;
  }
  const Holder holder = Holder::calling_shell();
  const Path file = usage_folder(root) / ("shell-" + holder.str());
  append(installs, filtered(adds ? read_one_usage(file).installs : Specs(), [&](auto& each) {
           return !contains(installs, each.spec(), &Request::spec);
         }));
  const Usage usage{.holder = holder, .installs = installs, .is_shell = true};
  const auto earlier = read_file(file);
  if ((earlier || !installs.empty()) && earlier != usage_text(usage) &&
      save_usage(root, file, usage)) {
    for (const std::string& name : shells) {
      if (const auto shell = Holder::parse(name.substr(name.find('-') + 1));
          shell && shell->has_ended()) {
        fs::remove(usage_folder(root) / name);
      }
    }
  }
}

std::vector<Usage> read_usage(const Root& root) {
  const Strings names = filtered(list_directory(usage_folder(root)),
                                 [](auto& name) { return !name.starts_with('.'); });
  return collect(
      names, [&](const std::string& name) { return read_one_usage(usage_folder(root) / name); });
}

}  // namespace cudaenv
