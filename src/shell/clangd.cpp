#include "cudaenv/shell/clangd.hpp"

namespace cudaenv {
namespace {

/// What CMake puts into compile_commands.json for nvcc, and clang does not know.
constexpr const char* k_nvcc_flags =
    "-forward-unknown-to-host-compiler, -forward-unknown-to-host-linker, '--generate-code*', "
    "'-gencode*', "
    "'-arch=*', '-ccbin*', '-rdc*', '--expt-*', '--extended-lambda', '-Xcompiler*', '-Xptxas*', "
    "'-Xfatbin*', '-Xcudafe*', '--use_fast_math', '-use_fast_math', '-lineinfo', '-G', "
    "'--threads*', '--options-file'";

std::string list_entry(const std::string& flag) {
  if (printable(flag) != flag) {
    throw Error(k_unsupported,
                "{} contains a control character, which clangd's settings cannot hold",
                excerpt(flag))
        .with_hint("start the editor with `cudaenv exec`");
  }
  return fmt::format("    - '{}'\n", replace_all(flag, "'", "''"));
}

}  // namespace

std::string clangd_settings(const Selection& selection) {
  selection.require_usable();
  const auto& toolkit = selection.toolkit.install;
  if (!toolkit) {
    throw Error(k_not_selected, "no toolkit that cudaenv manages is selected")
        .with_hint("name one: `cudaenv env 12.4 --format clangd`");
  }
  std::string includes;
  for (const Choice* choice : selection.choices()) {
    if (choice->install && is_folder(choice->install->prefix / "include")) {
      includes += list_entry("-I" + (choice->install->prefix / "include").string());
    }
  }
  return fmt::format(
      "# Written by `cudaenv env --format clangd` (schema 1) for {}.\nCompileFlags:\n  Remove: "
      "[{}]\n  Add:\n{}"
      "---\nIf:\n  PathMatch: .*\\.cuh?\nCompileFlags:\n  Add:\n{}{}{}",
      describe(selection), k_nvcc_flags, includes, list_entry("-xcuda"),
      list_entry("--cuda-path=" + toolkit->prefix.string()),
      list_entry("-Wno-unknown-cuda-version"));
}

}  // namespace cudaenv
