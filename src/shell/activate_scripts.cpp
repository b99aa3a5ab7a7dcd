#include "cudaenv/shell/activate_scripts.hpp"

#include "cudaenv/shell/shell.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_header =
    "# Source this file to select {} in this shell; `cudaenv_deactivate` lets go.\n"
    "# Written by cudaenv (schema 1). After moving the root, run `cudaenv rehash`.\n";

}  // namespace

void write_activate_scripts(const Path& tree, const Install& install, const Root& root) {
  for (const Dialect& dialect : all_dialects()) {
    const Path file = tree / dialect.activate_name;
    const std::string script =
        fmt::format(k_header, install.title()) +
        fmt::format(fmt::runtime(dialect.activation),
                    dialect.quote((root.shims() / k_shim_binary).string()), install.spec());
    if (!dialect.activation.empty() && read_file(file) != script) {
      (tree == install.prefix ? replace_file(file, script) : write_file(file, script));
    }
  }
}

}  // namespace cudaenv
