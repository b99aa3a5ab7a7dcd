#include "cudaenv/manage/share/ci.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/manage/install/execute.hpp"
#include "cudaenv/manage/install/uninstall.hpp"
#include "cudaenv/manage/projects.hpp"
#include "cudaenv/manage/run/exec.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv {
namespace {

CiExport export_for(const std::vector<Plan>& plans, bool from_specs, const World& world) {
  Specs installed;
  Variables variables = world.variables;
  Strings names;
  const Selection selected = select(world);
  for (const Plan& plan : plans) {
    installed.emplace_back(*plan.package, plan.name.str());
    // Without it the shims, and any later cudaenv, would go back to what the files say.
    const std::string selector = plan.package->selector_variable();
    if (from_specs || variables.contains(selector) ||
        !selected.selects(world.root.find(*plan.package, plan.name).value())) {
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
  const Environment environment =
      usable_environment(selection_for_exec(installed, world), world, {.is_for_later = true});
  CiExport exported{changes_to(activate(std::move(variables), environment), names, world), {}, {}};
  exported.variables.erase("PATH");
  if (environment.leading_entries.contains("PATH")) {
    exported.path_entries = environment.leading_entries.at("PATH");
  }
  for (const Plan& plan : plans) {
    const std::string& package = plan.package->name;
    exported.outputs[package + "-version"] = plan.name.version.str();
    exported.outputs[plan.package->traits().is_implied ? "prefix" : package + "-prefix"] =
        native_text(world.root.find(*plan.package, plan.name).value().prefix);
  }
  return exported;
}

void require_files(CiFormat format, const Variables& variables) {
  for (const CiOutput& output : ci_outputs({}, format)) {
    if (!output.file_variable.empty() && value_of(variables, output.file_variable).empty()) {
      throw Error(k_bad_setting,
                  "{} is not set, so cudaenv cannot pass the environment to later steps",
                  output.file_variable)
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
  std::string key = "cudaenv-1-" + detect_platform(world.variables).name;
  std::string contents =
      order.cuda.value_or(Version()).str() + join(named_sources(world, order.source), ",");
  for (const Requirement& each : requirements_for_install(order, world).packages) {
    key += fmt::format("-{}-{}", each.package().name, each.choice.request.str());
    contents += summary_of({}, each.components) + join(each.optional_components, " ") +
                (each.choice.locked ? LockFile{"", {*each.choice.locked}}.text() : "");
  }
  return key + "-" + fingerprint(contents);
}

std::string install_for_ci(const Order& order, CiFormat format, const World& world) {
  require_files(format, world.variables);
  unwind_on_interrupt();
  recover_from_killed_runs(world);
  Catalog catalog(world, order.source, world.reporter);
  const Requirements wanted = requirements_for_install(order, world);
  const LazyJudge judge = lazy_judge(world);
  const Resolver resolver{wanted, world, judge, catalog};
  Resolution resolution = resolve_and_report(resolver, world);
  report_verdict(resolution.installs, quick_judge(world), world);
  execute(resolution, resolver, world);

  remember_project(world);
  std::string printed;
  for (const auto& [file_variable, text] :
       ci_outputs(export_for(resolution.plans(), !order.specs.empty(), world), format)) {
    if (file_variable.empty()) {
      printed += text;
    } else {
      append_to(value_of(world.variables, file_variable), text);
    }
  }
  return printed;
}

}  // namespace cudaenv
