#include "cudaenv/select/lock_file.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/typed_file.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_absent = "-";

/// These words reach file names and micromamba's command line.
std::string plain(const std::string& word) {
  const auto is_alphanumeric = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0;
  };
  const auto is_allowed = [&](char letter) {
    return is_alphanumeric(letter) || contains(std::string_view("_.+-"), letter);
  };
  if (word.empty() || !is_alphanumeric(word.front()) || !std::ranges::all_of(word, is_allowed)) {
    throw Error(k_bad_lock, "{} is not a plain name", excerpt(word));
  }
  return word;
}

LockedInstall parse_install(const Strings& words) {
  const auto name = words.size() == 4 ? InstallName::parse(words[2]) : std::nullopt;
  if (!name || name->origin().is_adopted) {
    throw Error(k_bad_lock, "`install` needs a platform, a package, a full version and a source");
  }
  const std::string platform = plain(words[0]);
  LockedInstall install{{&require_package(words[1]), *name, name->origin().name}, platform};
  if (install.source != words[3]) {
    throw Error(k_bad_lock, "{} does not come from the source {}", name->str(), excerpt(words[3]));
  }
  return install;
}

Archive parse_archive(const Strings& words) {
  if (words.size() < 5) {
    throw Error(k_bad_lock, "`archive` needs a component, a version, a build, a size and a sha256");
  }
  const Strings hashes = split(lowercase(join({words.begin() + 4, words.end()}, " ")), ' ');
  for (const std::string& hash : hashes) {
    if (!is_sha256(hash)) {
      throw Error(k_bad_lock, "{} is not a sha256", excerpt(hash));
    }
  }
  return {plain(words[0]),
          plain(words[1]),
          "",
          hashes.front(),
          parse_number(words[3]),
          Packaging::redist,
          words[2] == k_absent ? "" : plain(words[2]),
          hashes};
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
    throw Error(k_bad_lock, "{} has no meaning here", excerpt(line.key));
  }
}

void read_line(const Line& line, LockFile& lock) {
  if (line.key == "pin") {
    lock.pinned = join(line.values(), " ");
  } else if (line.key == "install") {
    lock.installs.push_back(parse_install(line.values()));
  } else if (lock.installs.empty()) {
    throw Error(k_bad_lock, "{} has no meaning here", excerpt(line.key));
  } else {
    read_detail(line, lock.installs.back());
  }
}

Strings choice_lines(const ComponentChoice& choice) {
  Strings lines;
  if (choice.profile) {
    lines.push_back("profile " + to_string(*choice.profile));
  }
  for (auto [key, names] : {std::pair("with ", choice.with), {"without ", choice.without}}) {
    std::ranges::sort(names);
    if (!names.empty()) {
      lines.push_back(key + join(names, " "));
    }
  }
  return lines;
}

Error with_remedy(const Error& error) {
  return error.with_hint("restore the file, or write it afresh with `cudaenv lock --update`")
      .as(k_bad_lock);
}

Error damaged(const Error& error, const Path& file, std::size_t line) {
  return with_remedy(error.in(fmt::format("{}:{}", file.string(), line)));
}

}  // namespace

Request LockedInstall::narrow(const Request& pinned) const {
  const Version& build = pinned.pattern().cuda.empty() ? pinned.pattern().cuda : name.cuda;
  return {*package, InstallName{name.version, build, name.provenance}.str()};
}

const LockedInstall* LockFile::find(const std::string& platform, const Package& package) const {
  return find_first(installs, [&](const LockedInstall& install) {
    return install.platform == platform && install.package == &package;
  });
}

Strings LockFile::platforms() const { return distinct(installs, &LockedInstall::platform); }

std::string LockFile::text() const {
  std::string text = fmt::format(
      "# Written by `cudaenv lock`; `cudaenv lock --update` moves it on.\nschema 1\npin {}\n",
      pinned);
  for (const LockedInstall& install : installs) {
    text += fmt::format("\ninstall {} {} {} {}\n", install.platform, install.package->name,
                        install.name.str(), install.source);
    for (const std::string& line : choice_lines(install.choice)) {
      text += fmt::format("  {}\n", line);
    }
    for (const std::string& component : install.components) {
      text += fmt::format("  component {}\n", component);
    }
    for (const Archive& archive : install.archives) {
      text += fmt::format("  archive {} {} {} {} {}\n", archive.component, archive.version,
                          archive.build.empty() ? k_absent : archive.build,
                          archive.size ? std::to_string(*archive.size) : k_absent,
                          join(archive.earlier_uploads, " "));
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
  components.profile = components.profile.value_or(Profile::standard);
  append(words, choice_lines(components));
  return join(words, " ");
}

Path lock_file_beside(const Path& pin_file) { return pin_file.parent_path() / k_lock_name; }

std::optional<LockFile> read_lock(const Path& file) {
  constexpr std::size_t k_largest = std::size_t{1} << 20U;
  std::optional<std::string> text;
  try {
    text = read_typed_file(file, k_largest);
  } catch (const Error& error) {
    throw with_remedy(error);
  }
  if (!text) {
    return std::nullopt;
  }
  const std::vector<Line> lines = parse_lines(*text);
  if (lines.empty() || lines.front().key != "schema") {
    throw damaged(Error(k_bad_lock, "it does not start with a schema line"), file,
                  lines.empty() ? 1 : lines.front().number);
  }
  failing_in(file, [&] { require_schema(lines.front().value); });
  LockFile lock;
  for (const Line& line : std::span(lines).subspan(1)) {
    try {
      read_line(line, lock);
    } catch (const Error& error) {
      throw damaged(error, file, line.number);
    }
  }
  for (const LockedInstall& install : lock.installs) {
    if (install.archives.empty()) {
      throw damaged(
          Error(k_bad_lock, "{} has no archives", install.package->spec(install.name.str())), file,
          lines.back().number);
    }
  }
  return lock;
}

}  // namespace cudaenv
