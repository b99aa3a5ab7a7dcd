#include "cudaenv/manage/report/recommend.hpp"

#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/source_probe.hpp"

namespace cudaenv::commands {

void recommend(const CheckOptions& options, Context& context) {
  const Judge judge = make_judge(context, options.machine);
  auto [best, cuda, cudnn, findings, torch] =
      advise(parse_specs(options.specs), options.framework, judge, context);
  const std::string command =
      "cudaenv install " + best.cuda.str() + (cudnn ? " cudnn " + cudnn->series().str() : "");
  Strings lines{describe_verdict(
                    "CUDA " + cuda.str() + (cudnn ? " with cuDNN " + cudnn->str() : ""), findings),
                best.why_not_newer.empty()
                    ? std::string("It is the newest toolkit that can be installed") +
                          (options.specs.empty() ? "." : " among those that you named.")
                    : "Why not a newer version:"};
  append(lines, collect(best.why_not_newer, [](const Finding& why) { return "  " + why.message; }));
  lines.push_back("To install it: " + command);
  Json wheel;
  if (torch) {
    const std::string advice = pip_advice(*torch, judge.matrix());
    lines.push_back("For a PyTorch that runs here: " + advice);
    wheel = Json::object(
        {{"version", torch->version}, {"cuda", torch->own_cuda()}, {"backend", torch->backend()}});
  }
  append(findings, best.why_not_newer);
  Json::Fields fields{{"cuda", cuda}, {"cudnn", cudnn}, {"command", command}, {"torch", wheel}};
  append(fields, verdict_fields(findings));
  context.show(fields, join(lines, "\n"));
}

void ask_source(const std::string& package, Context& context) {
  answer_source_probe(require_package(package), context,
                      [&](auto& text) { context.console.print(text); });
}

}  // namespace cudaenv::commands
