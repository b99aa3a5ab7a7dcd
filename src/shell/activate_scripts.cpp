#include "cudaenv/shell/activate_scripts.hpp"

#include "cudaenv/shell/shell.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_header =
    "# Source this file to select {} in this shell; `cudaenv_deactivate` undoes it.\n"
    "# Written by cudaenv (schema 1). After moving its folder, run `cudaenv rehash`.\n";

std::string script_for(const Dialect& dialect, const Install& install, const Root& root) {
  return fmt::format(k_header, install.title()) +
         fmt::format(fmt::runtime(dialect.activation),
                     dialect.quote((root.shims() / k_shim_binary).string()), install.spec());
}

}  // namespace

void write_activate_scripts(const Path& tree, const Install& install, const Root& root) {
  for (const Dialect& dialect : all_dialects()) {
    const Path file = tree / dialect.activate_name;
    const std::string script = script_for(dialect, install, root);
    if (!dialect.activation.empty() && read_file(file) != script) {
      (tree == install.prefix ? replace_file(file, script) : write_file(file, script));
    }
  }
}

// The script may name the root by way of a link, so its text is not compared.
bool has_stale_activate_scripts(const Install& install, const Root& root) {
  const std::string script =
      read_file(install.prefix / dialect_of(Shell::sh).activate_name).value_or("");
  const std::size_t start = script.find("$('");
  const std::size_t end = script.find("' deactivate ");
  if (start >= end || end == std::string::npos) {
    return true;
  }
  const Path shim = replace_all(script.substr(start + 3, end - start - 3), "'\\''", "'");
  return real_path(shim.parent_path()) != real_path(root.shims());
}

}  // namespace cudaenv
