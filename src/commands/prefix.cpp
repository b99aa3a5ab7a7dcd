#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/run/exec.hpp"

namespace cudaenv::commands {

void prefix(const Strings& spec, Context& context) {
  const Path path = find_prefix(spec, context);
  context.show({{"prefix", path}}, native_text(path));
}

}  // namespace cudaenv::commands
