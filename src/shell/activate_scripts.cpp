#include "cudaenv/shell/activate_scripts.hpp"

#include "cudaenv/shell/shell.hpp"

namespace cudaenv {
namespace {

std::string script_for(const Dialect& dialect, const Install& install, const Root& root) {
  return fmt::format(fmt::runtime(dialect.activate_header), install.title()) +
         fmt::format(fmt::runtime(dialect.activation),
                     dialect.quote((root.shims() / k_own_system.shim_binary).string()),
                     install.spec());
}

}  // namespace

void write_activate_scripts(const Path& tree, const Install& install, const Root& root) {
  for (const Dialect& dialect : all_dialects()) {
    if (dialect.activation.empty() || !dialect.is_for_this_system()) {
      continue;
    }
    const Path file = tree / dialect.activate_name;
    if (const std::string script = script_for(dialect, install, root); read_file(file) != script) {
      (tree == install.folder() ? replace_file(file, script) : write_file(file, script));
    }
  }
}

bool has_stale_activate_scripts(const Install& install, const Root& root) {
  const Dialect& dialect = dialect_of(parse_shell(k_own_system.usual_shell));
  const std::string script = read_file(install.folder() / dialect.activate_name).value_or("");
  if (!k_own_system.is_posix) {
    return script != script_for(dialect, install, root);
  }
  // It may name the root by way of a link, so its text is not compared.
  const std::size_t start = script.find("$('");
  const std::size_t end = script.find("' deactivate ");
  if (start >= end || end == std::string::npos) {
    return true;
  }
  const Path shim = replace_all(script.substr(start + 3, end - start - 3), "'\\''", "'");
  return real_path(shim.parent_path()) != real_path(root.shims());
}

}  // namespace cudaenv
