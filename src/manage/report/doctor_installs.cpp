#include "cudaenv/catalog/components.hpp"
#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/install/file_list.hpp"
#include "cudaenv/manage/report/doctor.hpp"
#include "cudaenv/shell/activate_scripts.hpp"
#include "cudaenv/store/windows_folders.hpp"

namespace cudaenv {
namespace {

/// An install from a damaged lock may claim more than was unpacked.
Findings check_receipt(const Install& install) {
  const Strings lacking =
      unless_failing([&] { return components_without_archives(read_receipt(install)); });
  if (lacking.empty()) {
    return {};
  }
  return {{"install-incomplete", Verdict::limited,
           fmt::format("{} was installed without its {}", install.title(), enumerate(lacking)),
           fmt::format("run `cudaenv install {}` to add what is missing", install.spec())}};
}

Findings check_library(const Install& library, const Selection& selection,
                       const Variables& variables) {
  Findings findings;
  const std::string& name = library.package->name;
  if (const std::string why = why_it_cannot_load(library.prefix, variables); !why.empty()) {
    findings.push_back({"library-cannot-load", Verdict::limited,
                        fmt::format("{} cannot be loaded or linked: {}", library.title(), why),
                        fmt::format("run `cudaenv uninstall {} --force`, then `cudaenv install {} "
                                    "{}` to get a release that loads",
                                    library.spec(), name, library.name.version.first(1).str())});
  }
  const auto& toolkit = selection.toolkit.install;
  const Strings lacking =
      filtered(library.package->needed_components, [&](const std::string& component) {
        return toolkit && list_directory(toolkit->prefix / "lib64", component).empty() &&
               find_dll(toolkit->prefix, stem_of(component)).empty();
      });
  if (toolkit && !lacking.empty()) {
    findings.push_back(
        {"library-needs-component", Verdict::limited,
         fmt::format("{} needs {}, which {} lacks", library.title(), enumerate(lacking),
                     toolkit->title()),
         fmt::format("run `cudaenv install {} --with {}`", toolkit->spec(), join(lacking, ","))});
  }
  return findings;
}

/// cuDNN has never had more than what was kept.
Findings check_wholeness(const Install& library) {
  const auto receipt = unless_failing([&] { return std::optional(read_receipt(library)); });
  if (!receipt || !receipt->is_cut_short || library.package->name == "cudnn") {
    return {};
  }
  return {
      {"install-cut-short", Verdict::limited,
       fmt::format(
           "an earlier cudaenv installed {} without its nested headers, programs and CMake files",
           library.title()),
       receipt->source == k_local_files
           ? "run `cudaenv install --force --from FILE` with its files"
           : fmt::format("run `cudaenv install {} --force`", library.spec())}};
}

}  // namespace

Findings check_install(const Install& install) {
  Strings faults = check_files(install.folder(), CheckDepth::sizes).faults;
  if (!is_folder(install.prefix)) {
    faults.insert(faults.begin(), install.prefix.string() + " is missing");
  }
  Findings findings = describe_damage(install, faults);
  append(findings, check_receipt(install));
  return findings;
}

Findings check_installs(const Selection& selection, const Situation& situation) {
  const auto& [root, variables, directory] = situation;
  Findings findings;
  for (const Install& install : root.all_installs()) {
    if (selection.selects(install) || install.name.origin().is_adopted) {
      append(findings, check_install(install));
    }
    if (install.package->kind == Kind::library) {
      append(findings, check_wholeness(install));
      append(findings, selection.selects(install) ? check_library(install, selection, variables)
                                                  : Findings());
    }
  }
  return findings;
}

Findings check_activate_scripts(const World& world) {
  const auto stale = filtered(world.root.all_installs(), [&](const Install& install) {
    return !install.shared && has_stale_activate_scripts(install, world.root);
  });
  if (stale.empty()) {
    return {};
  }
  return {{"activate-stale", Verdict::limited,
           fmt::format(
               "the activate scripts of {} are missing, or date from before cudaenv's folder moved",
               enumerate(collect(stale, &Install::title))),
           "run `cudaenv rehash`"}};
}

}  // namespace cudaenv
