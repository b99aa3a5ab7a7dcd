#include "cudaenv/manage/share/mirror.hpp"

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/manage/share/lock.hpp"
#include "cudaenv/net/url.hpp"
#include "cudaenv/resolve/inventory.hpp"

namespace cudaenv {

void fill_mirror(const Path& folder, const Order& order, const Strings& platforms,
                 const World& world) {
  unwind_on_interrupt();
  bool needs_source = false;
  bool lacks_gcc = false;
  const LazyJudge judge = lazy_judge(world);
  for (const Situation& situation : on_platforms(platforms, world)) {
    Catalog catalog(situation, "", world.reporter);
    catalog.forbid_fallback();
    // As for a root with nothing in it, since that is what the mirror will serve.
    const Situation empty{Root(k_nowhere), situation.variables, situation.directory};
    Requirements wanted = requirements_for_install(order, empty);
    wanted.adds_gcc = wanted.adds_gcc && is_auto_gcc_on(world);
    wanted.is_for_mirror = true;
    for (Requirement& each :
         wanted.order.specs.empty() ? std::span(wanted.packages) : std::span<Requirement>()) {
      each.preferred = filtered(
          collect(fetched_installs(each.choice.request, world.root), &Plan::name),
          [&](const InstallName& name) { return contains(catalog.order(), name.origin().name); });
    }
    const Resolution resolution = resolve_and_report({wanted, empty, judge, catalog}, world);
    if (resolution.compiler_problem && !resolution.gcc) {
      world.reporter.warn(
          Error(k_no_program, "{}", resolution.compiler_problem->what())
              .with_details(resolution.compiler_problem->details())
              .with_hint("allow conda as a source, so that a gcc can be added to the mirror too"));
    }
    lacks_gcc =
        lacks_gcc || (resolution.compiler && !resolution.compiler->limit.empty() &&
                      !resolution.compiler_problem && resolution.find(gcc_package()) == nullptr);
    const FileLock lock(folder / ".lock");
    for (const Plan& plan : collect(resolution.all(), &Resolved::plan)) {
      needs_source = needs_source ||
                     (!plan.name.origin().is_original && !plan.package->redist_product.empty());
      const std::size_t added = catalog.source_of(plan.name).copy_to_mirror(plan, folder);
      world.reporter.note(fmt::format("{}: {} added, {} already there.", plan.title(), added,
                                      plan.archives.size() - added));
    }
  }
  if (lacks_gcc) {
    world.reporter.note(
        "No gcc was added. If some machines have no gcc that fits, name one too, as in `gcc 12`.");
  }
  world.reporter.note(
      fmt::format("To use the mirror, serve the folder over HTTP, or set CUDAENV_MIRROR={}{}",
                  file_url(folder), needs_source ? "; either way, set CUDAENV_SOURCE=conda" : ""));
}

}  // namespace cudaenv
