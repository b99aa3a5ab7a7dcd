#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/catalog/checked_download.hpp"
#include "cudaenv/manage/planning.hpp"
#include "cudaenv/manage/sharing.hpp"
#include "cudaenv/net/sha256.hpp"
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
    }
  });
  sync_file(partial);
  move_path(partial, target);
  return true;
}

/// Servers that list no folders still serve an index page, which is how `12.4` finds its newest.
void copy_manifest(const std::string& url, const Path& target, const Network& network) {
  const auto manifest = network.fetch_text(url);
  if (!manifest) {
    throw Error(k_not_found, "{} is gone", without_credentials(url))
        .with_hint("run the command again");
  }
  if (read_file(target) != manifest) {
    replace_file(target, *manifest);
  }
  std::string index = "<!DOCTYPE html>\n<!-- Written by cudaenv (schema 1). -->\n";
  for (const std::string& name : list_directory(target.parent_path())) {
    if (matches_glob(name, "redistrib_[0-9]*.json")) {
      index += fmt::format("<a href='{0}'>{0}</a><br>\n", name);
    }
  }
  replace_file(target.parent_path() / "index.html", index);
}

void copy_plan(const Plan& plan, const Path& folder, const Catalog& catalog, Reporter& reporter) {
  if (!plan.name.origin().can_be_mirrored) {
    throw Error(k_unsupported, "{} comes from {}, and a mirror holds only NVIDIA's own files",
                plan.title(), plan.source)
        .with_hint("for conda-forge, point micromamba's own settings at a channel mirror");
  }
  const auto place = [&](const std::string& url) {
    return folder / catalog.source_of(plan.name).path_in_mirror(url);
  };
  std::size_t added = 0;
  for (const Archive& archive : plan.archives) {
    added += copy_archive(archive, place(archive.url), catalog.network(), reporter) ? 1U : 0U;
  }
  // Last, so that a release is offered only once its archives are there.
  if (!plan.manifest_url.empty()) {
    copy_manifest(plan.manifest_url, place(plan.manifest_url), catalog.network());
  }
  reporter.note(fmt::format("{}: {} added, {} already there.", plan.title(), added,
                            plan.archives.size() - added));
}

}  // namespace

void fill_mirror(const Path& folder, const Order& order, const Strings& platforms,
                 const World& world) {
  unwind_on_interrupt();
  for (const Situation& situation : on_platforms(platforms, world)) {
    Catalog catalog(situation, "", world.reporter);
    catalog.keep_only_mirrorable();
    // Planned as for a root with nothing in it, since that is what the mirror will serve.
    const World bare{
        {Root("/dev/null"), situation.variables, situation.directory}, world.reporter, world.own};
    const std::vector<Plan> plans = plan_order(order, catalog, bare);
    const FileLock lock(folder / ".lock");
    for (const Plan& plan : plans) {
      copy_plan(plan, folder, catalog, world.reporter);
    }
  }
  world.reporter.note(fmt::format("Serve it, or set CUDAENV_MIRROR=file://{}", folder.string()));
}

}  // namespace cudaenv
