#include "cudaenv/commands/judging.hpp"

namespace cudaenv::commands {

void check(const CheckOptions& options, Context& context) {
  const auto subject = subject_of(select(context, parse_specs(options.specs)), context);
  if (!subject) {
    throw Error("no toolkit is selected, and there is none on PATH")
        .with_hint("name the one to check: `cudaenv check 12.4`")
        .as(Failure::usage);
  }
  print_verdict("CUDA " + subject->cuda.str(), judge_here(*subject, context, options.machine),
                options.json, context);
}

}  // namespace cudaenv::commands
