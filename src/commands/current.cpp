#include "cudaenv/commands/commands.hpp"
#include "cudaenv/diagnose/checks.hpp"

namespace cudaenv::commands {
namespace {

Json choice_json(const Choice& choice) {
  const auto& install = choice.install;
  return Json::object({{"package", choice.request.package().name},
                       {"version", install ? install->name.version.str() : choice.request.str()},
                       {"prefix", install ? Json(install->prefix) : Json()},
                       {"origin", choice.origin},
                       {"request", choice.request.str()},
                       {"name", install ? Json(install->name.str()) : Json()},
                       {"cuda", install ? Json(install->name.cuda) : Json()}});
}

Strings to_row(const Choice& choice, const Context& context) {
  std::string remark = choice.scope == Scope::fallback ? "nothing is selected"
                                                       : "set by " + context.display(choice.origin);
  if (choice.problem) {
    remark +=
        choice.problem->is(k_incompatible) ? "; it does not fit this toolkit" : "; not installed";
  } else if (choice.install && choice.install->is_runtime_only()) {
    remark += "; " + choice.install->shortcoming();
  }
  return {choice.request.package().name,
          choice.install ? choice.install->name.str() : choice.request.str(), "(" + remark + ")"};
}

}  // namespace

void current(const CurrentOptions& options, Context& context) {
  if (options.brief) {
    context.console.print(prompt_text(select(context)));
    return;
  }
  const Selection selection = context.select_and_warn();
  std::vector<Json> entries;
  std::vector<Strings> rows;
  for (const Choice* choice : selection.choices()) {
    if (choice->dropped) {
      context.console.warn(choice->problem.value().in("not using a library"));
    } else if (choice == &selection.toolkit || !choice->request.is_system_or_none()) {
      entries.push_back(choice_json(*choice));
      rows.push_back(to_row(*choice, context));
    }
  }
  const Judge judge = quick_judge(context);
  const Machine& machine = judge.machines().front();
  const auto ceiling = driver_ceiling(machine, judge.matrix());
  if (machine.driver && ceiling) {
    rows.push_back(
        {"driver", machine.driver->str(),
         fmt::format("(supports CUDA up to {}; nvidia-smi shows this number, not the toolkit's)",
                     ceiling->str())});
  }
  context.show({{"selected", entries}, {"driver", machine.driver}, {"driver_cuda", ceiling}},
               tabulate(rows));
  if (context.variables.contains("CUDAENV_SHELL")) {
    report_findings(check_path(selection, context.variables), context);
  }
  selection.require_usable();
}

}  // namespace cudaenv::commands
