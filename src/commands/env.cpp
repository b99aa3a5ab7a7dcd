#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/run/exec.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/shell/clangd.hpp"

namespace cudaenv::commands {

void env(const EnvOptions& options, Context& context) {
  const std::string format = context.json ? "json" : options.format;
  if (format == "clangd") {
    context.console.print(clangd_settings(context.select_and_warn(parse_specs(options.specs))));
    return;
  }
  const auto shell = find_shell(format);
  if (!shell && format != "dotenv" && format != "json") {
    throw no_such("format", format,
                  {"sh", "fish", "csh", "powershell", "cmd", "dotenv", "json", "clangd"});
  }
  VariableChanges changes = changes_for(parse_specs(options.specs), context);
  if (shell) {
    ShellCode code(*shell);
    code.change(changes);
    context.console.print(code.str());
    return;
  }
  changes.erase(k_undo_variable);
  context.console.print(format == "dotenv" ? render_dotenv(changes)
                                           : Json::object({changes.begin(), changes.end()}).str());
}

}  // namespace cudaenv::commands
