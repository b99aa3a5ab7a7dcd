#include "cudaenv/install/leftovers.hpp"

#include "cudaenv/install/transaction.hpp"
#include "cudaenv/store/root_folder.hpp"

namespace cudaenv {
namespace {

Strings names_inside(const Root& root, const Path& folder) {
  return lies_inside(root, folder) ? list_directory(folder) : Strings();
}

void recover(const Root& root, const std::string& name,
             const std::function<void(const Install&)>& forget) {
  const std::string stem = Path(name).stem();
  const bool is_unfinished =
      is_own_work(root, name) &&
      contains(Strings{".staging", ".replaced", ".removed"}, Path(name).extension());
  const auto lock = is_unfinished ? FileLock::if_free(work_lock(root, stem)) : nullptr;
  if (!lock) {
    return;
  }
  if (const auto install = install_with_stem(root, stem)) {
    const WorkFiles files(root, *install);
    if (is_present(files.removed)) {
      forget(*install);
    }
    files.recover(*install);
  } else {
    remove_tree(root.work() / name);
  }
}

}  // namespace

bool lies_inside(const Root& root, const Path& path) {
  const Path real = real_path(path);
  return !real.empty() && (real / "").native().starts_with((real_path(root.path()) / "").native());
}

std::uint64_t size_of_tree(const Path& path) {
  std::error_code gone;
  std::uint64_t total =
      fs::is_regular_file(fs::symlink_status(path, gone)) ? fs::file_size(path, gone) : 0;
  for (const std::string& name : is_real_folder(path) ? list_directory(path) : Strings()) {
    total += size_of_tree(path / name);
  }
  return gone ? 0 : total;
}

void recover_root(const Root& root, const std::function<void(const Install&)>& forget,
                  Reporter& reporter) {
  for (const std::string& name : names_inside(root, root.work())) {
    // What cannot be cleared must not stand in the way of other versions.
    try {
      recover(root, name, forget);
    } catch (const std::runtime_error& fault) {
      reporter.warn(
          Error(k_system, "{} is left for now: {}", (root.work() / name).string(), fault.what())
              .with_hint("once nothing uses it, run `cudaenv clean`"));
    }
  }
}

std::vector<Leftover> find_leftovers(const Root& root) {
  std::vector<Leftover> found;
  for (const std::string& name : names_inside(root, root.work())) {
    if (name.ends_with(".staging") && is_own_work(root, name)) {
      found.push_back({"unfinished tree", root.work() / name, work_lock(root, Path(name).stem())});
    }
  }
  const Path downloads = downloads_folder(root);
  for (const std::string& name : names_inside(root, downloads)) {
    if (install_with_stem(root, name)) {
      found.push_back({"partial download", downloads / name, work_lock(root, name)});
    }
  }
  for (const KnownSource& source : known_sources()) {
    std::ranges::copy_if(source.leftovers(root), std::back_inserter(found),
                         [&](const Leftover& each) {
                           return is_real_folder(each.path) && lies_inside(root, each.path);
                         });
  }
  return found;
}

}  // namespace cudaenv
