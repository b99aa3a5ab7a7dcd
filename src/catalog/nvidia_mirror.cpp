#include "cudaenv/catalog/checked_download.hpp"
#include "cudaenv/catalog/nvidia_source.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv {
namespace {

/// Returns whether the file had to be fetched. Only a whole, checked file gets its name.
bool copy_archive(const Archive& archive, const Path& target, const Network& network,
                  Reporter& reporter) {
  if (archive.sha256.empty()) {
    throw Error(k_no_hash, "no hash is known for {}, so it cannot be checked", archive.file_name())
        .with_hint("put it at {} yourself", target.string());
  }
  if (is_file(target) && archive.accepts(sha256_of_file(target))) {
    return false;
  }
  const Path partial = target.parent_path() / ("." + target.filename().string() + ".part");
  make_directories(target.parent_path());
  download_checked(archive, partial, network, reporter, [&](ByteSource& bytes) {
    // A local file is read where it is, so nothing else would put it here.
    if (local_path(archive.url)) {
      File copy(partial, File::Use::replace);
      bytes.pour([&](std::string_view block) { copy.write(block); });
      copy.close();
    }
  });
  sync_file(partial);
  move_path(partial, target);
  return true;
}

/// Servers that list no folders still serve an index page, which is how `12.4` finds its newest.
void copy_manifest(const Url& url, const Path& target, const Network& network) {
  const auto manifest = network.fetch_text(url);
  if (!manifest) {
    throw Error(k_not_found, "{} is gone", url.redacted()).with_hint("run the command again");
  }
  if (read_file(target) != manifest) {
    replace_file(target, *manifest);
  }
  // Another tool's page stays, and gets the links that it lacks.
  const Path page = target.parent_path() / "index.html";
  std::string index =
      read_file(page).value_or("<!DOCTYPE html>\n<!-- Written by cudaenv (schema 1). -->\n");
  for (const std::string& name : list_directory(target.parent_path())) {
    if (matches_glob(name, "redistrib_[0-9]*.json") && !contains_text(index, name)) {
      index += fmt::format("<a href='{0}'>{0}</a><br>\n", name);
    }
  }
  replace_file(page, index);
}

}  // namespace

std::size_t NvidiaSource::copy_to_mirror(const Plan& plan, const Path& folder) {
  std::size_t added = 0;
  for (const Archive& archive : plan.archives) {
    added += copy_archive(archive, folder / path_in_mirror(archive.url), *m_network, *m_reporter)
                 ? 1U
                 : 0U;
  }
  // Last, so that a release is offered only once its archives are there.
  if (!plan.manifest_url.empty()) {
    copy_manifest(plan.manifest_url, folder / path_in_mirror(plan.manifest_url), *m_network);
  }
  return added;
}

}  // namespace cudaenv
