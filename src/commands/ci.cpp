#include <fcntl.h>

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/commands/installing.hpp"
#include "cudaenv/commands/planning.hpp"
#include "cudaenv/commands/removing.hpp"
#include "cudaenv/commands/switching.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/shell/ci_systems.hpp"

namespace cudaenv::commands {
namespace {

std::string cache_key(const InstallOptions& options, const Context& context) {
  const Order order = read_order(options, context);
  std::string key = "cudaenv-1-" + detect_platform(context.variables).name;
  std::string contents = summary_of({}, order.components) + options.cuda;
  for (const Choice& choice : order.choices) {
    key += fmt::format("-{}-{}", choice.request.package().name, choice.request.str());
    if (choice.locked) {
      contents += LockFile{"", {*choice.locked}}.text();
    }
  }
  return key + "-" + fingerprint(contents);
}

Handover handover_for(const std::vector<Plan>& plans, bool from_specs, const Context& context) {
  Specs installed;
  Variables variables = context.variables;
  Strings names;
  for (const Plan& plan : plans) {
    installed.emplace_back(*plan.package, plan.name.str());
    // Without it the shims, and any later cudaenv, would go back to what the files say.
    const std::string selector = plan.package->selector_variable();
    if (from_specs || variables.contains(selector)) {
      variables[selector] = plan.name.str();
      names.push_back(selector);
    }
  }
  // SPECS stand in for the pin, so what else it names has not been installed.
  for (const Choice& library : select(context, installed).libraries) {
    if (from_specs && library.problem && library.scope != Scope::command) {
      installed.emplace_back(library.request.package(), "none");
      variables[names.emplace_back(library.request.package().selector_variable())] = "none";
    }
  }
  if (variables.contains("CUDAENV_ROOT")) {
    variables[names.emplace_back("CUDAENV_ROOT")] = context.root.path();
  }
  const Environment environment = usable_environment(installed, context);
  variables = activate(std::move(variables), environment);
  Handover handover{changes_between(context.variables, variables), {}, {}};
  std::ranges::move(activated_names(variables), std::back_inserter(names));
  for (const std::string& name : names) {
    handover.variables[name] = variables.at(name);
  }
  handover.variables.erase("PATH");
  if (environment.leading_entries.contains("PATH")) {
    handover.path_entries = environment.leading_entries.at("PATH");
  }
  for (const Plan& plan : plans) {
    const std::string& package = plan.package->name;
    handover.outputs[package + "-version"] = plan.name.version.str();
    handover.outputs[plan.package->is_toolkit() ? "prefix" : package + "-prefix"] =
        context.root.find(*plan.package, plan.name).value().prefix;
  }
  return handover;
}

void require_files(CiFormat format, const Variables& variables) {
  for (const Delivery& delivery : deliveries_for({}, format)) {
    if (!delivery.file_variable.empty() && value_of(variables, delivery.file_variable).empty()) {
      throw Error("{} is not set, so nothing can be handed to later steps", delivery.file_variable)
          .with_hint("outside that CI system, use `--format sh`");
    }
  }
}

void deliver(const Delivery& delivery, const Context& context) {
  if (delivery.file_variable.empty()) {
    context.console.print(delivery.text);
    return;
  }
  const Path path = value_of(context.variables, delivery.file_variable);
  const std::string earlier = read_file(path).value_or("");
  File file(path, O_WRONLY | O_CREAT | O_APPEND);
  file.write((earlier.empty() || earlier.ends_with('\n') ? "" : "\n") + delivery.text);
  file.close();
}

}  // namespace

void ci(const CiOptions& options, Context& context) {
  InstallOptions wanted = options.install;
  wanted.keep_installed = true;
  if (options.cache_key) {
    context.console.print(cache_key(wanted, context));
    return;
  }
  const CiFormat format = choose_ci_format(options.format, context.variables);
  require_files(format, context.variables);
  unwind_on_interrupt();
  recover_from_killed_runs(context);
  Catalog catalog(context, wanted.source, context.console);
  const std::vector<Plan> plans = plan_installs(wanted, catalog, context);
  mention_verdict(plans, Judge(context, {}, Probing::files_only), context);
  for (const Plan& plan : plans) {
    carry_out(plan, false, catalog, context);
  }
  for (const Delivery& delivery :
       deliveries_for(handover_for(plans, !wanted.specs.empty(), context), format)) {
    deliver(delivery, context);
  }
}

}  // namespace cudaenv::commands
