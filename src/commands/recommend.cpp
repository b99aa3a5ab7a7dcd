#include "cudaenv/manage/report/recommend.hpp"

#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/source_probe.hpp"

namespace cudaenv::commands {

void recommend(const CheckOptions& options, Context& context) {
  auto [best, cuda, cudnn, findings] = advise(parse_specs(options.specs), options.framework,
                                              make_judge(context, options.machine), context);
  const std::string command =
      "cudaenv install " + best.cuda.str() + (cudnn ? " cudnn " + cudnn->series().str() : "");
  Strings lines{describe_verdict(
                    "CUDA " + cuda.str() + (cudnn ? " with cuDNN " + cudnn->str() : ""), findings),
                best.why_not_newer.empty()
                    ? std::string("It is the newest toolkit that can be installed") +
                          (options.specs.empty() ? "." : ", of those that you name.")
                    : "Why nothing newer:"};
  append(lines, collect(best.why_not_newer, [](const Finding& why) { return "  " + why.message; }));
  lines.push_back("To install it: " + command);
  append(findings, best.why_not_newer);
  Json::Fields fields{{"cuda", cuda}, {"cudnn", cudnn}, {"command", command}};
  append(fields, verdict_fields(findings));
  context.show(fields, join(lines, "\n"));
}

void ask_source(const std::string& package, Context& context) {
  answer_source_probe(require_package(package), context,
                      [&](auto& text) { context.console.print(text); });
}

}  // namespace cudaenv::commands
