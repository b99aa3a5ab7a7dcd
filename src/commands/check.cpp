#include "cudaenv/commands/judging.hpp"

namespace cudaenv::commands {

void check(const CheckOptions& options, Context& context) {
  const Judge judge(context, options.machine);
  Subject subject = judge.subject_named(options.specs);
  subject.framework = framework_named(options.framework, judge.matrix(), context);
  const std::string cudnn =
      subject.cudnn ? " with cuDNN " + (subject.cudnn->empty() ? "latest" : subject.cudnn->str())
                    : "";
  print_verdict("CUDA " + subject.cuda.str() + cudnn, judge.findings(subject), options.json,
                context);
}

}  // namespace cudaenv::commands
