#include "cudaenv/manage/report/loading.hpp"

#include "cudaenv/model/library_name.hpp"

namespace cudaenv {
namespace {

std::string how_to_find(const RuntimeLibrary& library, const std::string& command,
                        const Selection& selection) {
  if (library.install && !selection.library_path) {
    return fmt::format(
        "{} has it, but `library-path off` in .cuda-version keeps it off LD_LIBRARY_PATH; take "
        "that line out, or link with -Xlinker -rpath={}",
        library.supplier, library.file.parent_path().string());
  }
  if (library.install && selection.selects(*library.install) && !library.need.is_pythons) {
    return library.supplier +
           " has it, but it is not on this shell's LD_LIBRARY_PATH; run the program through "
           "`cudaenv exec`";
  }
  if (!library.supplier.empty()) {
    return fmt::format("run `cudaenv run -- {}`, which supplies it from {}", command,
                       library.supplier);
  }
  return library.is_missing()
             ? fmt::format("run `cudaenv run -- {}`, which downloads it", command)
             : "cudaenv does not know that library; install what the program was built with";
}

/// For libraries of one user, for which one hint holds.
Finding finding_for(const RuntimeLibraries& libraries, const std::string& hint) {
  const RuntimeLibrary& first = libraries.front();
  const std::string names =
      enumerate(collect(libraries, [](auto& each) { return printable(each.need.name); }));
  if (is_driver_library(first.need.name) && first.supplier.empty()) {
    return {"driver-missing", Verdict::unknown,
            names + " comes with the NVIDIA driver, and this machine has no driver"};
  }
  const std::string lack = names + (libraries.size() == 1 ? " is not found" : " are not found");
  return {"library-missing", Verdict::limited,
          first.need.kind == NeedKind::at_start && !first.is_companion
              ? lack + ", so the program does not start in this environment"
              : fmt::format("{}, so {} fails on the GPU, or uses the CPU", lack, first.need.user),
          hint};
}

bool loads(const RuntimeLibrary& library) {
  return !library.file.empty() && library.supplier.empty();
}

bool is_worth_listing(const RuntimeLibrary& library, const RuntimeLibraries& all,
                      const RuntimeLibraries& listed) {
  const LibraryNeed& need = library.need;
  const auto is_same = [&](const RuntimeLibrary& other) { return other.need.name == need.name; };
  // A package may count on another to have loaded it, as torchvision does on torch.
  const bool is_loaded_by_another =
      !loads(library) && need.is_pythons && std::ranges::any_of(all, [&](auto& other) {
        return is_same(other) && loads(other) && other.file == library.file &&
               (other.need.user == need.user ||
                (other.need.user == "torch" && need.kind != NeedKind::by_name &&
                 module_in(need.user) == nullptr));
      });
  const bool is_listed = std::ranges::any_of(listed, [&](const RuntimeLibrary& other) {
    return other.need.user == need.user &&
           (is_same(other) || (library.is_companion && read_library_name(other.need.name).owner ==
                                                           read_library_name(need.name).owner));
  });
  const bool is_the_drivers =
      is_driver_library(need.name) && need.kind != NeedKind::at_start && library.supplier.empty();
  return !is_loaded_by_another && !is_listed && !is_the_drivers && need.kind != NeedKind::optional;
}

}  // namespace

Loading examine_loading(const LibraryNeeds& needs, const std::optional<Python>& python,
                        const std::string& command, const Selection& selection, const Judge& judge,
                        const World& world) {
  const LazyJudge same = [&]() -> const Judge& { return judge; };
  const RuntimeLibraries all = find_runtime_libraries({needs, python, selection, world, same});
  Loading loading{{}, judge_runtime_libraries(all, selection, same)};
  const bool can_run = verdict_of(loading.findings) != Verdict::incompatible;
  for (const RuntimeLibrary& library : all) {
    if (is_worth_listing(library, all, loading.libraries)) {
      loading.libraries.push_back(library);
    }
  }
  const RuntimeLibraries absent = filtered(loading.libraries, std::not_fn(loads));
  const auto group_of = [&](const RuntimeLibrary& each) {
    return std::tuple(can_run ? how_to_find(each, command, selection) : "", each.need.user,
                      is_driver_library(each.need.name) ? each.need.name : "");
  };
  for (const auto& group : distinct(absent, group_of)) {
    add_unique(loading.findings,
               finding_for(filtered(absent, [&](auto& each) { return group_of(each) == group; }),
                           std::get<0>(group)));
  }
  return loading;
}

}  // namespace cudaenv
