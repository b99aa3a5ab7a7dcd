#include "cudaenv/manage/readiness.hpp"

#include "cudaenv/catalog/components.hpp"
#include "cudaenv/manage/chooser.hpp"
#include "cudaenv/manage/judging.hpp"
#include "cudaenv/manage/run_memory.hpp"
#include "cudaenv/select/host_compiler.hpp"
#include "cudaenv/store/compilers.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

bool holds_its_lock(const Choice& choice) {
  const Plan receipt = read_receipt(choice.install.value());
  return missing_archives(choice.locked.value(), &receipt).empty() &&
         std::ranges::all_of(choice.locked->archives, [&](const Archive& entry) {
           const Archive* held = receipt.find_archive(entry.component);
           return held == nullptr || entry.accepts(held->sha256);
         });
}

bool is_in_place(const Choice* choice) {
  return !choice->problem && !choice->has_stale_lock() &&
         (!choice->locked || holds_its_lock(*choice));
}

bool has_all_components(const Selection& selection, const Errand& errand, const Needs* needs,
                        const World& world) {
  const Install& toolkit = selection.toolkit.install.value();
  if (toolkit.name.origin().is_adopted) {
    return true;
  }
  const Plan receipt = read_receipt(toolkit);
  ComponentChoice wanted = selection.components;
  wanted.overlay(errand.order.components);
  wanted.need(needed_components(collect(selection.libraries, &Choice::request)));
  if (takes_detected_components(selection, errand.order)) {
    if (receipt.choice.profile == Profile::runtime) {
      return false;
    }
    // The larger profiles have what projects use, so the sources need not be read.
    if (receipt.choice.profile == Profile::minimal || needs != nullptr) {
      const auto known = needs != nullptr ? needs->component_words()
                                          : remembered_components(selection, world.root);
      wanted.need(
          without_lacking(known ? *known : detect_parts(world, errand.command).component_words(),
                          toolkit.name, world.root));
    }
  }
  return holds_all_of(receipt, wanted);
}

bool lacks_a_compiler(const Selection& selection, const World& world) {
  return choose_compiler(read_compiler_limits(selection.toolkit.install->prefix).gcc,
                         selection.install_of(gcc_package()), world)
      .is_lacking;
}

/// `needs` is null where the project has not been read.
bool is_ready(const Selection& selection, const Errand& errand, const Needs* needs,
              const World& world) {
  return std::ranges::all_of(selection.choices(), is_in_place) &&
         (!selection.toolkit.install || (has_all_components(selection, errand, needs, world) &&
                                         !lacks_a_compiler(selection, world)));
}

struct Ready {
  Specs specs;
  Selection selection;
  std::string reason;
  Findings findings{};
};

std::optional<Ready> ready_without_a_pin(const Errand& errand, Selection selection,
                                         const World& world) {
  if (!errand.order.source.empty() || installed_series(world.root).empty()) {
    return std::nullopt;
  }
  const Judge judge = make_judge(world);
  const Needs needs = detect_needs(world, judge.matrix(), errand.command);
  Ready ready{errand.order.specs, selection, reason_for(selection.toolkit, world)};
  if (selection.toolkit.scope > Scope::project) {
    const auto chosen =
        Chooser(needs.cuda, judge).choose_installed(selection.toolkit, needs.libraries(), world);
    if (!chosen) {
      return std::nullopt;
    }
    add_request(ready.specs, chosen->request);
    selection = select(world, ready.specs);
    ready.reason = chosen->reason;
    ready.findings = needs.findings;
  }
  if (!selection.toolkit.install) {
    return std::nullopt;
  }
  Specs exact;
  for (const Need& need : libraries_to_add(needs, selection)) {
    const auto install = installed_for(need, selection.toolkit.install->name.version, world.root);
    if (!install || !install->package->needed_package.empty()) {
      return std::nullopt;
    }
    exact.emplace_back(*install->package, install->name.str());
  }
  for (const Choice* choice : selection.choices()) {
    if (choice->install) {
      exact.emplace_back(*choice->install->package, choice->install->name.str());
    }
  }
  ready.specs = specs_selecting(exact, ready.specs, selection);
  ready.selection = select(world, ready.specs);
  return is_ready(ready.selection, errand, &needs, world) ? std::optional(ready) : std::nullopt;
}

}  // namespace

std::optional<int> launch_if_ready(const Errand& errand, const World& world) {
  const Selection selection = select(world, errand.order.specs);
  const auto find_ready = [&]() -> std::optional<Ready> {
    if (!is_pinned(selection, world)) {
      return ready_without_a_pin(errand, selection, world);
    }
    return is_ready(selection, errand, nullptr, world)
               ? std::optional(
                     Ready{errand.order.specs, selection, reason_for(selection.toolkit, world)})
               : std::nullopt;
  };
  const auto ready = errand.order.dry_run ? std::nullopt : unless_failing(find_ready);
  if (!ready) {
    return std::nullopt;
  }
  report_findings(ready->findings, world);
  world.reporter.note(
      fmt::format("Using {}, because {}.", describe(ready->selection), ready->reason));
  return launch(errand.command, ready->specs, ready->selection, world);
}

std::vector<Need> libraries_to_add(const Needs& needs, const Selection& selection) {
  return filtered(needs.libraries(), [&](const Need& need) {
    const Choice* choice = selection.find(*need.library());
    return !(k_is_windows && need.library()->is_linux_only) &&
           (choice == nullptr || (choice->scope > Scope::project && !choice->install));
  });
}

std::vector<Request> requests_for(const Need& library) {
  std::vector<Request> requests{request_for(library)};
  if (library.version.size() > 1) {
    requests.emplace_back(*library.library(), library.version.first(1).str());
  }
  return requests;
}

std::optional<Install> installed_for(const Need& library, const Version& cuda, const Root& root) {
  for (const Request& request : requests_for(library)) {
    for (const Install& install : root.matching(request)) {
      if (install.name.loads_with(cuda)) {
        return install;
      }
    }
  }
  return std::nullopt;
}

Specs specs_selecting(const Specs& exact, Specs specs, const Selection& selection) {
  for (const Request& request : exact) {
    const Choice* choice = selection.find(request.package());
    if (choice == nullptr || choice->scope == Scope::command || choice->scope > Scope::project) {
      std::erase_if(specs,
                    [&](const Request& each) { return &each.package() == &request.package(); });
      add_request(specs, request);
    }
  }
  return specs;
}

}  // namespace cudaenv
