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
  for (const auto& [name, file] : libraries) {
    rows.push_back({name, file ? context.display(*file) : "not found"});
    entries.push_back(Json::object({{"name", name}, {"path", file}}));
  }
  context.show_verdict(tabulate(rows) + "\n\n" + printable(options.file), findings,
                       {{"machine_code", machine_code},
                        {"ptx", ptx},
                        {"ptx_version", binary.newest_ptx},
                        {"libraries", entries}});
}

}  // namespace cudaenv::commands
