#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/report/doctor.hpp"

namespace cudaenv::commands {

void inspect(const InspectOptions& options, Context& context) {
  const auto [binary, libraries, findings] = inspect_binary(options.file, options.machine, context);
  const Strings machine_code =
      collect(binary.machine_code, [](const CodeTarget& each) { return "sm_" + each.number(); });
  const Strings ptx =
      collect(binary.ptx, [](const CodeTarget& each) { return "compute_" + each.number(); });
  const auto or_none = [](const Strings& names) {
    return names.empty() ? "none" : join(names, " ");
  };
  std::vector<Strings> rows{{"machine code", or_none(machine_code)}, {"PTX", or_none(ptx)}};
  std::vector<Json> entries;
  for (const RuntimeLibrary& each : libraries) {
    const auto file =
        each.file.empty() || !each.supplier.empty() ? std::nullopt : std::optional(each.file);
    rows.push_back({printable(each.need.name), file ? context.display(*file) : "not found"});
    if (each.need.is_pythons) {
      rows.back().push_back("for " + each.need.user);
    }
    entries.push_back(Json::object(
        {{"name", each.need.name},
         {"path", file},
         {"needed_by", each.need.file},
         {"supplied_path", each.supplier.empty() ? std::nullopt : std::optional(each.file)}}));
  }
  context.show_verdict(tabulate(rows) + "\n\n" + printable(options.file), findings,
                       {{"machine_code", machine_code},
                        {"ptx", ptx},
                        {"ptx_version", binary.newest_ptx},
                        {"libraries", entries}});
}

}  // namespace cudaenv::commands
