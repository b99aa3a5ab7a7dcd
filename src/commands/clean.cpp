#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/install/uninstall.hpp"

namespace cudaenv::commands {

void clean(const bool& dry_run, Context& context) {
  const CleanResult cleaning = clean_root(dry_run, context);
  std::vector<Strings> rows;
  std::vector<Json> entries;
  std::uint64_t total = 0;
  for (const auto& [leftover, size] : cleaning.dropped) {
    total += size;
    rows.push_back({leftover.kind, context.display(leftover.path), format_size(size)});
    entries.push_back(
        Json::object({{"kind", leftover.kind}, {"path", leftover.path}, {"size", size}}));
  }
  context.show({{"leftovers", entries}}, tabulate(rows));
  context.console.note(
      rows.empty() ? (cleaning.has_spared ? "Nothing was removed." : "There is nothing to clean.")
                   : fmt::format("{} {}.", dry_run ? "Would free" : "Freed", format_size(total)));
}

}  // namespace cudaenv::commands
