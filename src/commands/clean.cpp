#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/commands/commands.hpp"
#include "cudaenv/commands/output.hpp"
#include "cudaenv/commands/removing.hpp"
#include "cudaenv/install/leftovers.hpp"

namespace cudaenv::commands {

void clean(const CleanOptions& options, Context& context) {
  std::vector<Strings> rows;
  std::vector<Json> entries;
  std::uint64_t total = 0;
  bool spared = false;
  for (const Leftover& leftover : find_leftovers(context.root)) {
    const auto lock = FileLock::if_free(leftover.lock);
    if (!lock) {
      context.console.note(fmt::format("{} is in use, and stays.", context.display(leftover.path)));
      spared = true;
      continue;
    }
    const std::uint64_t size = size_of_tree(leftover.path);
    if (!options.dry_run) {
      fs::remove_all(leftover.path);
    }
    total += size;
    rows.push_back({leftover.kind, context.display(leftover.path), format_size(size)});
    entries.push_back(
        Json::object({{"kind", leftover.kind}, {"path", leftover.path}, {"size", size}}));
  }
  if (!options.dry_run) {
    recover_from_killed_runs(context);
  }
  context.console.print(options.json ? Json::object({{"leftovers", Json::array(entries)}}).str()
                                     : table(rows));
  context.console.note(
      rows.empty()
          ? (spared ? "Nothing was dropped." : "There is nothing to clean.")
          : fmt::format("{} {}.", options.dry_run ? "Would free" : "Freed", format_size(total)));
}

}  // namespace cudaenv::commands
