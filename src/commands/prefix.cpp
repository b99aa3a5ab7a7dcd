#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/run/exec.hpp"

namespace cudaenv::commands {

void prefix(const PrefixOptions& options, Context& context) {
  const Path path = find_prefix(options.spec, context);
  context.show(options.json, {{"prefix", path}}, native_text(path));
}

}  // namespace cudaenv::commands
