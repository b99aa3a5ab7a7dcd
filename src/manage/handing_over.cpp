#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/manage/installing.hpp"
#include "cudaenv/manage/known_projects.hpp"
#include "cudaenv/manage/planning.hpp"
#include "cudaenv/manage/removing.hpp"
#include "cudaenv/manage/running.hpp"
#include "cudaenv/manage/sharing.hpp"
#include "cudaenv/manage/supplying.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv {
namespace {

Handover handover_for(const std::vector<Plan>& plans, bool from_specs, const World& world) {
  Specs installed;
  Variables variables = world.variables;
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
  for (const Choice& library : select(world, installed).libraries) {
    if (from_specs && library.problem && library.scope != Scope::command) {
      installed.emplace_back(library.request.package(), "none");
      variables[names.emplace_back(library.request.package().selector_variable())] = "none";
    }
  }
  if (variables.contains("CUDAENV_ROOT")) {
    variables[names.emplace_back("CUDAENV_ROOT")] = native_text(world.root.path());
  }
  const Environment environment = usable_environment(installed, world);
  Handover handover{changes_to(activate(std::move(variables), environment), names, world), {}, {}};
  handover.variables.erase("PATH");
  if (environment.leading_entries.contains("PATH")) {
    handover.path_entries = environment.leading_entries.at("PATH");
  }
  for (const Plan& plan : plans) {
    const std::string& package = plan.package->name;
    handover.outputs[package + "-version"] = plan.name.version.str();
    handover.outputs[plan.package->traits().is_implied ? "prefix" : package + "-prefix"] =
        native_text(world.root.find(*plan.package, plan.name).value().prefix);
  }
  return handover;
}

void require_files(CiFormat format, const Variables& variables) {
  for (const Delivery& delivery : deliveries_for({}, format)) {
    if (!delivery.file_variable.empty() && value_of(variables, delivery.file_variable).empty()) {
      throw Error(k_bad_setting, "{} is not set, so nothing can be handed to later steps",
                  delivery.file_variable)
          .with_hint("outside that CI system, use `--format sh`");
    }
  }
}

void append_to(const Path& path, const std::string& text) {
  const std::string earlier = read_file(path).value_or("");
  File file(path, File::Use::append);
  file.write((earlier.empty() || earlier.ends_with('\n') ? "" : "\n") + text);
  file.close();
}

}  // namespace

std::string cache_key(const Order& order, const World& world) {
  const Agenda agenda = agenda_for(order, world);
  std::string key = "cudaenv-1-" + detect_platform(world.variables).name;
  std::string contents = summary_of({}, agenda.components) + order.cuda_as_typed +
                         join(named_sources(world, order.source), ",");
  for (const Choice& choice : agenda.choices) {
    key += fmt::format("-{}-{}", choice.request.package().name, choice.request.str());
    if (choice.locked) {
      contents += LockFile{"", {*choice.locked}}.text(false);
    }
  }
  return key + "-" + fingerprint(contents);
}

std::string install_for_ci(const Order& order, CiFormat format, const World& world) {
  require_files(format, world.variables);
  unwind_on_interrupt();
  recover_from_killed_runs(world);
  Catalog catalog(world, order.source, world.reporter);
  std::vector<Plan> plans = plan_order(order, catalog, world);
  mention_verdict(plans, quick_judge(world), world);
  supply(plans, order, catalog, world);
  remember_project(world);
  std::string printed;
  for (const auto& [file_variable, text] :
       deliveries_for(handover_for(plans, !order.specs.empty(), world), format)) {
    if (file_variable.empty()) {
      printed += text;
    } else {
      append_to(value_of(world.variables, file_variable), text);
    }
  }
  return printed;
}

}  // namespace cudaenv
