#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void check(const CheckOptions& options, Context& context) {
  const Judge judge = make_judge(context, options.machine);
  const Subject subject =
      subject_to_check(parse_specs(options.specs), judge, context,
                       framework_named(options.framework, judge.matrix(), context));
  const std::string cudnn =
      subject.cudnn ? " with cuDNN " + (subject.cudnn->empty() ? "latest" : subject.cudnn->str())
                    : "";
  context.show_verdict(options.json, "CUDA " + subject.cuda.str() + cudnn, judge.findings(subject));
}

}  // namespace cudaenv::commands
