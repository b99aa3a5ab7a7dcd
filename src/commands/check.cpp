#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {
namespace {

std::string title_of(const Subject& subject) {
  const auto& cudnn = subject.cudnn;
  return "CUDA " + subject.cuda.str() +
         (cudnn ? " with cuDNN " + (cudnn->empty() ? "latest" : cudnn->str()) : "");
}

}  // namespace

void check(const CheckOptions& options, Context& context) {
  const Judge judge = make_judge(context, options.machine);
  const auto [selected, of_run] = subjects_to_check(
      parse_specs(options.specs), framework_named(options.framework, judge.matrix(), context),
      judge, context);
  const Subject& subject = selected ? *selected : *of_run;
  const Findings for_run = of_run ? judge.findings(*of_run) : Findings();
  Json::Fields run = verdict_fields(for_run);
  run.emplace_back("title", of_run ? title_of(*of_run) : "");
  const std::string lead = "In this folder, `cudaenv run` uses ";
  Findings findings = judge.findings(subject);
  if (options.machine.empty()) {
    append(findings, wheels_hidden_by(parse_specs(options.specs), context));
  }
  context.show_verdict((selected ? "" : lead) + title_of(subject), findings,
                       {{"run", of_run ? Json::object(run) : Json()}});
  if (of_run && title_of(*of_run) != title_of(subject) && !context.json) {
    context.console.print("\n" + describe_verdict(lead + title_of(*of_run), for_run));
  }
}

}  // namespace cudaenv::commands
