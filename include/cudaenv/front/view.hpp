#pragma once

#include "cudaenv/model/code_target.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// In `run`'s command: the file to which the fronts add what they have done. It lies in a view.
inline constexpr const char* k_journal_variable = "CUDAENV_JOURNAL";

/// The command by which a front has a component installed, with tabs between its words. Unset under
/// a lock.
inline constexpr const char* k_supply_variable = "CUDAENV_SUPPLY";
/// The view that the path map leads to, and its toolkit. The map's own source has these names too.
inline constexpr const char* k_map_variable = "CUDAENV_MAP_VIEW";
inline constexpr const char* k_map_toolkit_variable = "CUDAENV_MAP_TOOLKIT";

/// The programs besides nvcc that the front stands in for, where the machine has them.
inline constexpr std::array k_host_programs{"cc",    "c++",     "gcc", "g++",
                                            "clang", "clang++", "ld",  "cmake"};

/// What a toolkit compiles for, and what the result has to run on.
struct TargetFacts {
  Version cuda{};
  std::vector<Version> known{};  ///< In rising order.
  Version by_default{};
  std::vector<CodeTarget> gpus{};
  bool has_jit = false;     ///< The driver is known to compile this toolkit's PTX.
  bool sees_a_gpu = false;  ///< nvcc itself can tell what `native` means.
};

/// A folder that looks like a toolkit, but whose nvcc is the front. It says all that the front has
/// to know, so a build folder that names it still works once `run` has ended.
struct View {
  Path folder{};
  Path toolkit{};
  std::string title{};
  TargetFacts targets{};
  std::string gpu_names{};  ///< "your RTX 4090 (sm_89)", or "sm_80".
  Path cxx{};               ///< A compiler that fits nvcc, where the usual one does not.
  std::map<std::string, Path> programs{};  ///< The real ones of `k_host_programs`.
  std::map<std::string, Strings> lists{};  ///< What each call has to find in CPATH and its like.
  Path additions{};                        ///< Its `include` and `lib` add to the toolkit's.
  bool heeds_run_path = true;              ///< The linker makes a RUNPATH of LD_RUN_PATH.

  Path host_folder() const { return folder / ".cudaenv/bin"; }
  Path own_file(const std::string& name) const { return folder / ".cudaenv" / name; }
  Path settings_file() const { return own_file("view"); }
};

/// Where the views of one toolkit are.
Path views_folder(const Root& root, const InstallName& toolkit);

/// The settings of each of the root's views that `text` names. They name the installs behind it.
std::string settings_of_views_in(std::string_view text, const Root& root);

View read_view(const Path& folder);
/// Makes the folder, or brings it up to date with its toolkit and with the program `front`.
void write_view(const View& view, const Path& front);

}  // namespace cudaenv
