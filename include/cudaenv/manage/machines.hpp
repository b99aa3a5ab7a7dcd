#pragma once

#include "cudaenv/compat/judge.hpp"
#include "cudaenv/manage/world.hpp"

namespace cudaenv {

/// Machines that the user describes, in place of this one.
struct MachineOptions {
  Strings files;
  std::string driver;
  Strings gpus;
  std::string jetpack;

  bool empty() const { return files.empty() && driver.empty() && gpus.empty() && jetpack.empty(); }
};

/// For the machines that the options describe; else the one in CUDAENV_MACHINE; else this one.
Judge make_judge(const World& world, const MachineOptions& options = {});
/// The same from files alone, for a prompt.
Judge quick_judge(const World& world);
Machine probe_this_machine(const World& world);
/// `make_judge`, once it is first needed.
LazyJudge lazy_judge(const World& world);

}  // namespace cudaenv
