#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/base/os/host.hpp"
#include "cudaenv/manage/planning.hpp"
#include "cudaenv/manage/sharing.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv {

void fill_mirror(const Path& folder, const Order& order, const Strings& platforms,
                 const World& world) {
  unwind_on_interrupt();
  bool needs_source = false;
  for (const Situation& situation : on_platforms(platforms, world)) {
    Catalog catalog(situation, "", world.reporter);
    catalog.forbid_fallback();
    // Planned as for a root with nothing in it, since that is what the mirror will serve.
    const World bare{
        {Root(k_nowhere), situation.variables, situation.directory}, world.reporter, world.own};
    const std::vector<Plan> plans = plan_order(order, catalog, bare);
    const FileLock lock(folder / ".lock");
    for (const Plan& plan : plans) {
      needs_source = needs_source ||
                     (!plan.name.origin().is_original && !plan.package->redist_product.empty());
      const std::size_t added = catalog.source_of(plan.name).copy_to_mirror(plan, folder);
      world.reporter.note(fmt::format("{}: {} added, {} already there.", plan.title(), added,
                                      plan.archives.size() - added));
    }
  }
  world.reporter.note(fmt::format("Serve it, or set CUDAENV_MIRROR={}{}", file_url(folder),
                                  needs_source ? "; either way, set CUDAENV_SOURCE=conda" : ""));
}

}  // namespace cudaenv
