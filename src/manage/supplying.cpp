#include "cudaenv/manage/supplying.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/manage/planning.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/select/host_compiler.hpp"
#include "cudaenv/store/compilers.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

constexpr std::uint32_t k_oldest_gcc = 7;

Installation installation_of(const Plan& plan, bool reinstall, const Root& root) {
  const std::vector<Archive> archives = archives_to_fetch(plan, reinstall, root);
  const auto held = archives.empty() ? root.find(*plan.package, plan.name) : std::nullopt;
  return {plan, archives, held.value_or(root.install(*plan.package, plan.name)).prefix};
}

std::vector<Choice> choices_of(const Order& order, const World& world) {
  const auto named = [](const Request& request) { return Choice{request, Scope::command, ""}; };
  return order.specs.empty()
             ? select({world.root, without_selectors(world.variables), world.directory}).libraries
             : collect(with_needed_packages(order.specs), named);
}

/// Nothing if the lock or the request allows no other.
std::optional<Plan> plan_older(const Plan& plan, const std::vector<Choice>& choices,
                               Catalog& catalog) {
  for (const Choice& choice : choices) {
    if (&choice.request.package() == plan.package && !choice.locked) {
      const Want want{.request = choice.request,
                      .cuda = plan.name.cuda,
                      .choice = plan.choice,
                      .below = plan.name.version};
      return unless_failing([&] { return std::optional(catalog.plan(want)); });
    }
  }
  return std::nullopt;
}

/// The newest that fits and has no known clash; but the system's own generation where that is a
/// recent one, since then programs can share the system's libstdc++.
std::uint32_t gcc_to_add(const Version& cuda, const Version& limit, const Matrix& matrix,
                         const World& world) {
  constexpr std::uint32_t k_recent = 11;
  std::uint32_t major = limit.part(0);
  if (const auto own = gcc_of_system_libstdcxx(detect_platform(world.variables)); own >= k_recent) {
    major = std::min(major, *own);
  }
  const auto clashes = [&] {
    const Machine machine{.gcc = Version(fmt::format("{}.9", major))};
    return verdict_of(judge_clashes({{cuda}, machine, matrix})) != Verdict::ok;
  };
  while (major > k_oldest_gcc && clashes()) {
    --major;
  }
  return major;
}

Installation add_gcc_for(const Plan& toolkit, std::uint32_t major, const Order& order,
                         Catalog& catalog, const World& world) {
  const Plan plan = catalog.plan(
      {.request = Request(gcc_package(), std::to_string(major)), .dry_run = order.dry_run});
  world.reporter.note(fmt::format(
      "{} supports no compiler here, so gcc {} is installed too ({}); `--no-gcc` skips it.",
      toolkit.title(), plan.name.version.str(), format_size(download_size(plan.archives))));
  Installation done = installation_of(plan, false, world.root);
  if (!order.dry_run) {
    carry_out(plan, false, catalog, world);
  }
  return done;
}

}  // namespace

Installation supply_one(Plan& plan, const std::vector<Choice>& choices, const Order& order,
                        Catalog& catalog, const World& world) {
  const bool force = order.force && !plan.is_only_for_others;
  while (true) {
    Installation done = installation_of(plan, force, world.root);
    if (!done.archives.empty() && !plan.package->own_licence.empty()) {
      world.reporter.note(fmt::format(
          "{} has a licence of its own, which you accept by downloading it; it is on {}.",
          plan.package->title, plan.package->own_licence));
    }
    try {
      if (!order.dry_run) {
        carry_out(plan, force, catalog, world);
      }
      return done;
    } catch (const Error& error) {
      const auto older =
          error.is(k_cannot_load) ? plan_older(plan, choices, catalog) : std::nullopt;
      if (!older) {
        throw;
      }
      world.reporter.warn(Error(k_cannot_load, "{}; trying {}", error.what(), older->name.str()));
      plan = *older;
    }
  }
}

std::optional<Installation> supply_gcc(const Plan& toolkit, const Order& order, Catalog& catalog,
                                       const World& world) {
  const auto install = world.root.find(*toolkit.package, toolkit.name);
  const Matrix matrix = load_matrix(world.root, world.reporter);
  const Version limit = install ? read_compiler_limits(install->prefix).gcc
                                : matrix.limits_of(toolkit.name.version).gcc;
  if (toolkit.choice.profile == Profile::runtime ||
      !is_native_linux(detect_platform(world.variables)) || !adds_gcc(world) || order.without_gcc ||
      !choose_compiler(limit, nullptr, world).is_lacking) {
    return std::nullopt;
  }
  const std::string lack = fmt::format("no compiler here fits {}, whose nvcc needs gcc {} or older",
                                       toolkit.title(), limit.str());
  if (limit.part(0) < k_oldest_gcc) {
    world.reporter.warn(
        Error(k_no_program, "{}", lack)
            .with_hint("put a g++-{} on PATH; conda-forge has none that old", limit.str()));
    return std::nullopt;
  }
  const std::uint32_t major = gcc_to_add(toolkit.name.version, limit, matrix, world);
  const auto warn = [&](const Strings& cause) {
    world.reporter.warn(Error(k_no_program, "{}", lack)
                            .with_details(cause)
                            .with_hint("run `cudaenv install gcc {} --source conda`", major));
  };
  if (order.locked || !catalog.carries(gcc_package())) {
    warn({});
    return std::nullopt;
  }
  return unless_failing(
      [&] { return std::optional(add_gcc_for(toolkit, major, order, catalog, world)); },
      [&](const Error& error) {
        throw_if_interrupted();
        warn({error.what()});
      });
}

std::vector<Installation> supply(std::vector<Plan>& plans, const Order& order, Catalog& catalog,
                                 const World& world) {
  std::vector<Installation> done;
  done.reserve(plans.size());
  const std::vector<Choice> choices = choices_of(order, world);
  if (!order.dry_run) {
    announce(plans, order.force, world);
  }
  for (Plan& plan : plans) {
    done.push_back(supply_one(plan, choices, order, catalog, world));
  }
  const Plan* toolkit = find_by(plans, &toolkit_package(), &Plan::package);
  if (toolkit != nullptr && !(order.dry_run && contains(plans, &gcc_package(), &Plan::package))) {
    if (auto gcc = supply_gcc(*toolkit, order, catalog, world)) {
      done.push_back(std::move(*gcc));
    }
  }
  return done;
}

bool adds_gcc(const Situation& situation) {
  const auto setting = Settings(situation.root, situation.variables).get("auto-gcc");
  if (setting && setting->value != "on" && setting->value != "off") {
    throw blaming(Error(k_bad_setting, "auto-gcc cannot be {}", excerpt(setting->value))
                      .with_hint("write `on` or `off`"),
                  *setting);
  }
  return !setting || setting->value == "on";
}

}  // namespace cudaenv
