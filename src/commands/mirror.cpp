#include <fcntl.h>

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/catalog/checked_download.hpp"
#include "cudaenv/commands/locking.hpp"
#include "cudaenv/commands/planning.hpp"
#include "cudaenv/net/sha256.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv::commands {
namespace {

/// With its folder's mode, this gives a copied file what the umask would.
constexpr auto k_file_modes = static_cast<fs::perms>(0666);

struct Tally {
  std::size_t added = 0;
  std::size_t kept = 0;
};

/// Returns whether the file had to be fetched. Only a whole, checked file gets its name.
bool copy_archive(const Archive& archive, const Path& target, const Network& network,
                  Reporter& reporter) {
  if (archive.sha256.empty()) {
    throw Error("no hash is known for {}, so it cannot be checked", file_name_of(archive.url))
        .with_hint("put it at {} yourself", target.string());
  }
  if (is_file(target) && archive.accepts(sha256_of_file(target))) {
    return false;
  }
  const Path partial = target.parent_path() / ("." + target.filename().string() + ".part");
  make_directories(target.parent_path());
  download_checked(archive, partial, network, reporter, Consumer());
  if (const auto original = local_path(archive.url)) {
    fs::copy_file(*original, partial, fs::copy_options::overwrite_existing);
    fs::permissions(partial, fs::status(partial.parent_path()).permissions() & k_file_modes);
  }
  sync_file(partial);
  fs::rename(partial, target);
  return true;
}

/// Servers that list no folders still serve an index page, which is how `12.4` finds its newest.
void copy_manifest(const std::string& url, const Path& target, const Network& network) {
  const auto manifest = network.fetch_text(url);
  if (!manifest) {
    throw Error("{} is gone", without_credentials(url)).with_hint("run the command again");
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

void copy_plan(const Plan& plan, const Path& folder, Catalog& catalog, Reporter& reporter) {
  if (plan.source != "nvidia") {
    throw Error("{} comes from {}, and a mirror holds only NVIDIA's own files", plan.title(),
                plan.source)
        .with_hint("for conda-forge, point micromamba's own settings at a channel mirror");
  }
  Tally tally;
  for (const Archive& archive : plan.archives) {
    const Path target = folder / catalog.path_on_server(archive.url);
    ++(copy_archive(archive, target, catalog.network(), reporter) ? tally.added : tally.kept);
  }
  // Last, so that a release is offered only once its archives are there.
  if (!plan.manifest_url.empty()) {
    copy_manifest(plan.manifest_url, folder / catalog.path_on_server(plan.manifest_url),
                  catalog.network());
  }
  reporter.note(
      fmt::format("{}: {} added, {} already there.", plan.title(), tally.added, tally.kept));
}

}  // namespace

void mirror(const MirrorOptions& options, Context& context) {
  if (Version::parse(options.directory) && !is_folder(options.directory)) {
    throw Error("the folder comes first, and {} looks like a version", excerpt(options.directory))
        .with_hint("as in `cudaenv mirror /srv/cuda {}`", options.directory)
        .as(Failure::usage);
  }
  unwind_on_interrupt();
  const Path folder = fs::absolute(options.directory).lexically_normal();
  InstallOptions wanted = options.install;
  wanted.dry_run = true;
  for (const Situation& situation : on_platforms(options.platforms, context)) {
    Catalog catalog(situation, "", context.console);
    catalog.keep_only_nvidia();
    // Planned as for a root with nothing in it, since that is what the mirror will serve.
    const Context bare{{Root("/dev/null"), situation.variables, situation.directory},
                       context.console,
                       context.own};
    const std::vector<Plan> plans = plan_installs(wanted, catalog, bare);
    const FileLock lock(folder / ".lock");
    for (const Plan& plan : plans) {
      copy_plan(plan, folder, catalog, context.console);
    }
  }
  context.console.note(fmt::format("Serve it, or set CUDAENV_MIRROR=file://{}", folder.string()));
}

}  // namespace cudaenv::commands
