#include "cudaenv/install/added_files.hpp"

#include "cudaenv/install/file_list.hpp"
#include "cudaenv/net/sha256.hpp"

namespace cudaenv {
namespace {

/// What cudaenv writes after the list, and what Python and NFS leave by themselves.
bool is_never_listed(const std::string& name) {
  return matches_any(name, {".cudaenv/*", "activate", "activate.*", ".activate*", "version.json",
                            "*.pyc"}) ||
         Path(name).filename().string().starts_with(".nfs");
}

}  // namespace

Strings added_files(const Path& tree) {
  const std::set<std::string> listed = listed_files(tree);
  if (listed.empty()) {
    return {};
  }
  const Path real_tree = real_path(tree);
  Strings added = changed_files(tree);
  for (const auto& entry : fs::recursive_directory_iterator(tree)) {
    const std::string name = Path(entry.path().lexically_relative(tree));
    if (listed.contains(name) || is_never_listed(name) || is_real_folder(tree / name)) {
      continue;
    }
    // A link that leads nowhere, or to one of cudaenv's files, holds nothing of the user's.
    const Path target = real_path(tree / name);
    if (!target.empty() && !listed.contains(Path(target.lexically_relative(real_tree)))) {
      added.push_back(name);
    }
  }
  std::ranges::sort(added);
  return added;
}

std::string describe_files(const Strings& names) {
  return names.front() + (names.size() == 1 ? "" : fmt::format(" and {} more", names.size() - 1));
}

Strings clashing_files(const Strings& names, const Path& tree, const Path& other) {
  return filtered(names, [&](const std::string& name) {
    return is_present(other / name) &&
           !(is_file(tree / name) && is_file(other / name) &&
             sha256_of_file(tree / name) == sha256_of_file(other / name));
  });
}

Strings carry_over(const Strings& names, const Path& tree, const Path& into) {
  Strings clashing = clashing_files(names, tree, into);
  for (const std::string& name :
       filtered(names, [&](auto& each) { return !is_present(into / each); })) {
    make_directories((into / name).parent_path());
    std::error_code no_hard_links;
    if (is_link(tree / name)) {
      make_link(link_target(tree / name), into / name);
    } else if (fs::create_hard_link(tree / name, into / name, no_hard_links); no_hard_links) {
      fs::copy_file(tree / name, into / name);
    }
  }
  return clashing;
}

void set_aside(const Strings& names, const Install& install, const Root& root, Reporter& reporter) {
  if (names.empty()) {
    return;
  }
  const Path usual = root.path() / "kept" / (install.package->name + "-" + install.name.str());
  Path folder = usual;
  for (int number = 2; is_present(folder); ++number) {
    folder = fmt::format("{}-{}", usual.string(), number);
  }
  carry_over(names, install.folder(), folder);
  sync_tree(folder);
  reporter.note(fmt::format("What you had added to or changed in {} ({}) is now in {}",
                            install.title(), describe_files(names), native_text(folder)));
}

}  // namespace cudaenv
