#include "cudaenv/commands/building.hpp"

#include <cstdlib>

#include "cudaenv/commands/judging.hpp"
#include "cudaenv/compat/arch_flags.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv::commands {

Workplace Workplace::prepare(const Context& context) {
  Selection selection = select(context);
  selection.require_usable();
  if (!selection.toolkit.install) {
    throw Error("no toolkit of cudaenv's is selected")
        .with_hint(
            "install one with `cudaenv install VERSION`, or adopt the system's with `cudaenv "
            "link`");
  }
  selection.library_path = true;
  const Environment environment = environment_for(selection, context);
  const Install& toolkit = *selection.toolkit.install;
  Workplace place{
      selection, toolkit, activate(context.variables, environment), {}, {toolkit.nvcc()}};
  if (!environment.ccbin.empty()) {
    place.nvcc.insert(place.nvcc.end(), {"-ccbin", environment.ccbin});
  }
  const Judge judge(context);
  for (const Gpu& gpu : judge.machines().front().gpus) {
    if (const auto target = gpu.capability
                                ? target_for(*gpu.capability, toolkit.name.version, judge.matrix())
                                : std::nullopt) {
      add_unique(place.targets, *target);
    }
  }
  std::ranges::move(split_words(arch_flags(place.targets).nvcc), std::back_inserter(place.nvcc));
  return place;
}

Path temporary_folder(const char* purpose) {
  std::string name = fs::temp_directory_path() / fmt::format("cudaenv-{}-XXXXXX", purpose);
  if (::mkdtemp(name.data()) == nullptr) {
    throw errno_error("create", name);
  }
  return name;
}

}  // namespace cudaenv::commands
