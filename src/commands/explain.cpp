#include "cudaenv/manage/report/explain.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {
namespace {

Json explanation_json(const Explanation& each) {
  return Json::object({{"code", each.code},
                       {"line", each.line},
                       {"certain", each.is_certain},
                       {"message", each.message},
                       {"hint", join(each.hints, "\n")}});
}

std::string explanation_text(const Explanation& each) {
  std::string text = fmt::format("line {}: {}", each.line, each.sentence());
  for (const std::string& hint : each.hints) {
    text += "\n  hint: " + hint;
  }
  return text;
}

}  // namespace

void explain(const ExplainOptions& options, Context& context) {
  if (options.list) {
    context.console.print(tabulate_known_errors());
    return;
  }
  const auto explanations =
      explain_log(options.file.empty() ? "-" : options.file, options.machine, context);
  context.show(
      {{"findings", collect(explanations, explanation_json)}},
      explanations.empty()
          ? "cudaenv found no CUDA error that it knows in this text.\n  hint: when you pipe a "
            "build's output, add `2>&1` to include its errors; `cudaenv doctor` checks your set-up"
          : join(collect(explanations, explanation_text), "\n"));
  context.exit_code = explanations.empty() ? 1 : 0;
}

}  // namespace cudaenv::commands
