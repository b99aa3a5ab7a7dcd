#include "cudaenv/commands/output.hpp"
#include "cudaenv/commands/switching.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv::commands {
namespace {

/// Every variable that the selection has a say in, also where it is right already.
VariableChanges variables_to_print(const Specs& specs, const Context& context) {
  const Variables after =
      activate(with_selectors(context.variables, specs), usable_environment(specs, context));
  VariableChanges changes = changes_between(context.variables, after);
  Strings names = activated_names(after);
  for (const Request& request : specs) {
    names.push_back(request.package().selector_variable());
  }
  for (const std::string& name : names) {
    changes[name] = after.at(name);
  }
  return changes;
}

std::string render(VariableChanges changes, const std::string& format) {
  if (format != "json" && format != "dotenv") {
    ShellCode code(parse_shell(format));
    code.change(changes);
    return code.str();
  }
  changes.erase(k_undo_variable);
  if (format == "dotenv") {
    return render_dotenv(changes);
  }
  return Json::object(Json::Fields(changes.begin(), changes.end())).str();
}

}  // namespace

void env(const EnvOptions& options, Context& context) {
  const std::string format = options.json ? "json" : options.format;
  if (!contains(Strings{"sh", "bash", "zsh", "fish", "csh", "tcsh", "dotenv", "json"}, format)) {
    throw Error("there is no format {}", excerpt(format))
        .with_hint("the formats are sh, fish, csh, dotenv and json")
        .as(Failure::usage);
  }
  context.console.print(render(variables_to_print(parse_specs(options.specs), context), format));
}

}  // namespace cudaenv::commands
