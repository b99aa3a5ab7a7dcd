#include "cudaenv/select/lock_file.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/typed_file.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_absent = "-";
constexpr std::size_t k_most_blocks = 256;

/// These words reach file names and micromamba's command line.
std::string plain(const std::string& word) {
  const std::string_view marks = "_.+-";
  const auto is_allowed = [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || contains(marks, letter);
  };
  if (word.empty() || contains(marks, word.front()) || !std::ranges::all_of(word, is_allowed)) {
    throw Error(k_bad_lock, "{} is not a plain name", excerpt(word));
  }
  return word;
}

/// Takes the word `key=VALUE` out of `words`, and returns its value.
std::optional<std::string> take_field(Strings& words, const std::string& key) {
  const auto field =
      std::ranges::find_if(words, [&](auto& word) { return word.starts_with(key + "="); });
  if (field == words.end()) {
    return std::nullopt;
  }
  std::string value = plain(field->substr(key.size() + 1));
  words.erase(field);
  return value;
}

LockedInstall parse_install(Strings words) {
  const auto archive_count = take_field(words, "archives");
  const auto name = words.size() == 4 ? InstallName::parse(words[2]) : std::nullopt;
  if (!name || name->origin().is_adopted) {
    throw Error(k_bad_lock, "`install` needs a platform, a package, a full version and a source");
  }
  const std::string platform = plain(words[0]);
  LockedInstall install{{&require_package(words[1]), *name, name->origin().name}, platform};
  if (install.source != words[3]) {
    throw Error(k_bad_lock, "{} does not come from the source {}", name->str(), excerpt(words[3]));
  }
  install.archive_count = parse_number(archive_count.value_or(""));
  return install;
}

Archive parse_archive(Strings words) {
  const auto subdir = take_field(words, "subdir");
  const auto format = take_field(words, "format");
  if (words.size() < 5) {
    throw Error(k_bad_lock, "`archive` needs a component, a version, a build, a size and a sha256");
  }
  const Strings hashes = split(lowercase(join({words.begin() + 4, words.end()}, " ")), ' ');
  for (const std::string& hash : hashes) {
    if (!is_sha256(hash)) {
      throw Error(k_bad_lock, "{} is not a sha256", excerpt(hash));
    }
  }
  return {.component = plain(words[0]),
          .version = plain(words[1]),
          .url = {},
          .sha256 = hashes.front(),
          .size = parse_number(words[3]),
          .build = words[2] == k_absent ? "" : plain(words[2]),
          .earlier_uploads = hashes,
          .subdir = subdir.value_or(""),
          .format = format.value_or("conda")};
}

void read_detail(const Line& line, LockedInstall& install) {
  if (line.key == "profile") {
    install.choice.profile = parse_profile(line.value);
  } else if (line.key == "with") {
    install.choice.include(line.values());
  } else if (line.key == "without") {
    install.choice.exclude(line.values());
  } else if (line.key == "component") {
    install.components.push_back(plain(line.value));
  } else if (line.key == "archive") {
    install.archives.push_back(parse_archive(line.values()));
  } else {
    throw Error(k_bad_lock, "{} is not allowed here", excerpt(line.key));
  }
  if (std::max(install.components.size(), install.archives.size()) > k_most_components) {
    throw Error(k_bad_lock, "more than {} components are named", k_most_components);
  }
}

void begin_block(LockedInstall install, const std::string& place, LockFile& lock) {
  if (lock.find(install.platform, *install.package) != nullptr) {
    throw Error(k_bad_lock, "this is a second block for {} on {}", install.package->name,
                install.platform);
  }
  if (lock.installs.size() == k_most_blocks) {
    throw Error(k_bad_lock, "there are more than {} blocks", k_most_blocks);
  }
  install.place = place;
  lock.installs.push_back(std::move(install));
}

void read_line(const Line& line, const std::string& place, LockFile& lock) {
  if (line.key == "pin") {
    lock.pinned = join(line.values(), " ");
  } else if (line.key == "install") {
    begin_block(parse_install(line.values()), place, lock);
  } else if (lock.installs.empty()) {
    throw Error(k_bad_lock, "{} is not allowed here", excerpt(line.key));
  } else {
    read_detail(line, lock.installs.back());
  }
}

/// Schema 1 had conda's fields in comments, and wrote `profile default` for a pin with no profile.
void migrate_schema_1(std::vector<Line>& lines, const Strings& text) {
  for (Line& line : lines) {
    const Strings comment = split_words(trailing_comment(text.at(line.number - 1)));
    if (line.key == "pin") {
      line.value = replace_all(line.value, " profile default", "");
    } else if (comment.size() == 3 && line.key == "install" && comment[1] == "archives:") {
      line.value += " archives=" + comment[2];
    } else if (comment.size() == 3 && contains(Strings{".conda", ".tar.bz2"}, comment[2])) {
      line.value += fmt::format(" subdir={} format={}", comment[1], comment[2].substr(1));
    }
  }
}

Error with_remedy(const Error& error) {
  return error.with_hint("restore the file, or rewrite it with `cudaenv lock --update`")
      .as(k_bad_lock);
}

std::string place_of(const Path& file, std::size_t line) {
  return fmt::format("{}:{}", file.string(), line);
}

/// Every platform has a block for each package of the `pin` line.
void require_all_blocks(const LockFile& lock, const std::string& last_line) {
  const Strings words = split_words(
      lock.pinned.substr(0, std::min(lock.pinned.find(" profile "), lock.pinned.find(" with"))));
  // A line that is no summary matches no pin, which is said where the lock is used.
  const Specs pinned = unless_failing([&] { return parse_specs(words); });
  for (const std::string& platform : lock.platforms()) {
    for (const Request& request : pinned) {
      const bool is_left_out = request.package().is_linux_only && platform.starts_with("windows");
      if (!request.is_system_or_none() && !is_left_out &&
          lock.find(platform, request.package()) == nullptr) {
        throw Error(k_bad_lock, "it ends with no block for {} on {}", request.package().name,
                    platform)
            .in(last_line);
      }
    }
  }
}

LockFile parse_lock(const std::string& text, const Path& file) {
  std::vector<Line> lines = parse_lines(text);
  if (lines.empty() || lines.front().key != "schema") {
    throw Error(k_bad_lock, "it does not start with a schema line")
        .in(place_of(file, lines.empty() ? 1 : lines.front().number));
  }
  if (failing_in(file, [&] { return require_schema(lines.front().value, 2); }) == 1) {
    migrate_schema_1(lines, split(text, '\n'));
  }
  LockFile lock;
  for (const Line& line : std::span(lines).subspan(1)) {
    const std::string place = place_of(file, line.number);
    failing_in(place, [&] { read_line(line, place, lock); });
  }
  for (const LockedInstall& install : lock.installs) {
    if (install.archives.empty()) {
      throw Error(k_bad_lock, "{} has no archives", install.package->spec(install.name.str()))
          .in(install.place);
    }
  }
  require_all_blocks(lock, place_of(file, lines.back().number));
  return lock;
}

}  // namespace

Request LockedInstall::narrow(const Request& pinned) const {
  const Version& build = pinned.pattern().cuda.empty() ? pinned.pattern().cuda : name.cuda;
  return {*package, InstallName{name.version, build, name.provenance}.str()};
}

void LockedInstall::require_lines(const Strings& lacking) const {
  if (!lacking.empty()) {
    throw with_remedy(
        Error(k_bad_lock, "the block for {} is incomplete: it has no line `{}`{}", title(),
              lacking.front(),
              lacking.size() > 1 ? fmt::format(", and lacks {} more", lacking.size() - 1) : "")
            .in(place));
  }
}

void LockedInstall::require_archive_count() const {
  if (archive_count > archives.size()) {
    throw with_remedy(Error(k_bad_lock,
                            "the block for {} is incomplete: it has {} of its {} archives", title(),
                            archives.size(), *archive_count)
                          .in(place));
  }
}

const LockedInstall* LockFile::find(const std::string& platform, const Package& package) const {
  return find_first(installs, [&](const LockedInstall& install) {
    return install.platform == platform && install.package == &package;
  });
}

bool LockFile::was_made_for(const Pin& pin) const {
  // A pin with no profile has the same summary, and may be locked with less.
  const bool asks_for_more =
      pin.components.profile == Profile::standard &&
      contains(installs, Profile::minimal, [](auto& each) { return each.choice.profile; });
  return pinned == summary_of(pin.requests, pin.components) && !asks_for_more;
}

Strings LockFile::platforms() const { return distinct(installs, &LockedInstall::platform); }

std::string LockFile::text() const {
  std::string text = fmt::format(
      "# Written by `cudaenv lock`; `cudaenv lock --update` moves it on.\nschema 2\npin {}\n",
      pinned);
  for (const LockedInstall& install : installs) {
    text += fmt::format(
        "\ninstall {} {} {} {}{}\n", install.platform, install.package->name, install.name.str(),
        install.source,
        install.archive_count ? fmt::format(" archives={}", *install.archive_count) : "");
    for (const std::string& line : install.choice.lines()) {
      text += fmt::format("  {}\n", line);
    }
    for (const std::string& component : install.components) {
      text += fmt::format("  component {}\n", component);
    }
    for (const Archive& archive : install.archives) {
      text += fmt::format("  archive {} {} {} {} {}{}\n", archive.component, archive.version,
                          archive.build.empty() ? k_absent : archive.build,
                          archive.size ? std::to_string(*archive.size) : k_absent,
                          join(archive.earlier_uploads, " "),
                          archive.subdir.empty() ? ""
                                                 : fmt::format(" subdir={} format={}",
                                                               archive.subdir, archive.format));
    }
  }
  return text;
}

std::string summary_of(const Specs& requests, ComponentChoice components) {
  Strings words;
  for (const Package& package : all_packages()) {
    if (const Request* request = find_request(requests, package)) {
      words.push_back(request->spec());
    }
  }
  if (components.profile == Profile::standard) {
    components.profile.reset();
  }
  append(words, components.lines());
  return join(words, " ");
}

Path lock_file_beside(const Path& pin_file) { return pin_file.parent_path() / k_lock_name; }

std::optional<LockFile> read_lock(const Path& file) {
  constexpr std::size_t k_largest = std::size_t{1} << 20U;
  try {
    const auto text = read_typed_file(file, k_largest);
    return text ? std::optional(parse_lock(*text, file)) : std::nullopt;
  } catch (const Error& error) {
    throw error.is(k_unknown_schema) ? error : with_remedy(error);
  }
}

}  // namespace cudaenv
