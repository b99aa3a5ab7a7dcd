#include "cudaenv/store/root_folder.hpp"

namespace cudaenv {
namespace {

using NameTest = std::function<bool(const std::string&)>;

bool holds_only(const Path& folder, const NameTest& is_own) {
  return std::ranges::all_of(list_directory(folder),
                             [&](auto& name) { return name.starts_with('.') || is_own(name); });
}

bool is_own_cache(const Root& root, const std::string& name) {
  const Path folder = root.cache() / name;
  if (name == "conda") {
    return is_file(folder / "packages.lock") || holds_only(folder / "pkgs", [](auto& each) {
             return each == "cache" || each == "urls.txt" || each == "pkgs.lock";
           });
  }
  return name == "releases" || name == "sources" ||
         (name == "downloads" && holds_only(folder, [&](auto& each) {
            return install_with_stem(root, each).has_value();
          }));
}

/// What cudaenv makes before a first install, and the files that users put there for it.
bool is_own_entry(const Root& root, const std::string& name) {
  const std::map<std::string, NameTest> folders{
      {"cache", [&](auto& each) { return is_own_cache(root, each); }},
      {"projects",
       [&](auto& each) { return read_or_empty(root.path() / name / each).starts_with("schema "); }},
      {"shims", [](auto&) { return false; }},
      {"versions", [](auto& each) { return find_package(each) != nullptr; }},
      {"views", [](auto& each) { return InstallName::parse(each).has_value(); }},
      {"work", [&](auto& each) { return is_own_work(root, each); }}};
  return folders.contains(name)
             ? holds_only(root.path() / name, folders.at(name))
             : matches_any(name, {".*", "config", "version", "*.json", "*.held", "lost+found"});
}

}  // namespace

std::optional<Install> install_with_stem(const Root& root, const std::string& stem) {
  for (const Package& package : all_packages()) {
    std::string_view rest = stem;
    if (const auto name =
            consume(rest, package.name + "-") ? InstallName::parse(rest) : std::nullopt) {
      return root.install(package, *name);
    }
  }
  return std::nullopt;
}

bool is_own_work(const Root& root, const std::string& name) {
  const std::string stem = Path(replace_all(name, ".lock.held", ".lock")).stem();
  const bool is_set_aside =
      stem.starts_with("busy-") && stem.find_first_not_of("0123456789abcdef", 5) == stem.npos;
  return name == "first-toolkit" ||
         (matches_any(name, {"*.lock", "*.lock.held", "*.staging", "*.replaced", "*.removed"}) &&
          (is_set_aside || contains(Strings{"local", "rehash", "samples"}, stem) ||
           install_with_stem(root, stem)));
}

void require_own_folder(const Root& root, const Variables& variables) {
  if (value_of(variables, "CUDAENV_ROOT").empty() ||
      root.path().filename().string().starts_with(".cudaenv") ||
      is_file(root.shims() / k_own_system.shim_binary)) {
    return;
  }
  const Strings foreign =
      filtered(list_directory(root.path()), [&](auto& name) { return !is_own_entry(root, name); });
  const auto is_own = [](const Install& each) {
    return !each.shared && is_folder(each.folder() / ".cudaenv");
  };
  if (!foreign.empty() && std::ranges::none_of(root.all_installs(), is_own)) {
    throw Error(k_bad_setting,
                "CUDAENV_ROOT is {}, which holds files that are not cudaenv's, such as {}",
                root.path().string(), excerpt(foreign.front()))
        .with_hint("set it to a new or empty folder, such as {}",
                   (root.path() / "cudaenv").string());
  }
}

}  // namespace cudaenv
