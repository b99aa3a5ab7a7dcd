#include "cudaenv/commands/judging.hpp"
#include "cudaenv/diagnose/inspection.hpp"

namespace cudaenv::commands {
namespace {

Strings names_of(const std::set<CodeTarget>& targets, const char* prefix) {
  Strings names;
  for (const CodeTarget& target : targets) {
    names.push_back(prefix + target.number());
  }
  return names;
}

std::string or_none(const Strings& names) { return names.empty() ? "none" : join(names, " "); }

}  // namespace

void inspect(const InspectOptions& options, Context& context) {
  const Binary binary = read_binary(options.file);
  const auto libraries = needed_cuda_libraries(binary, options.file, Loader(context.variables));
  const Judge judge(context, options.machine);
  const Subject subject = judge.subject_of(select(context));
  Findings findings = judge_libraries(libraries);
  for (const Machine& machine : judge.machines()) {
    std::ranges::move(judge_code(binary, {subject, machine, judge.matrix()}),
                      std::back_inserter(findings));
  }
  const Strings machine_code = names_of(binary.machine_code, "sm_");
  const Strings ptx = names_of(binary.ptx, "compute_");
  std::vector<Strings> rows{{"machine code", or_none(machine_code)}, {"PTX", or_none(ptx)}};
  std::vector<Json> entries;
  for (const auto& [name, file] : libraries) {
    rows.push_back({name, file ? context.display(*file) : "not found"});
    entries.push_back(Json::object({{"name", name}, {"path", file}}));
  }
  Json::Fields fields = verdict_fields(findings);
  fields.insert(fields.end(), {{"machine_code", Json::array(machine_code)},
                               {"ptx", Json::array(ptx)},
                               {"ptx_version", binary.newest_ptx},
                               {"libraries", Json::array(entries)}});
  context.console.print(options.json
                            ? Json::object(fields).str()
                            : table(rows) + "\n\n" + describe_verdict(options.file, findings));
  context.exit_code = verdict_of(findings) == Verdict::incompatible ? 3 : 0;
}

}  // namespace cudaenv::commands
