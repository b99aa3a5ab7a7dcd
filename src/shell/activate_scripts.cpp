#include "cudaenv/shell/activate_scripts.hpp"

#include <fmt/core.h>

#include "cudaenv/shell/shell.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_header =
    "# Source this file to select {} in this shell; `cudaenv_deactivate` lets go.\n"
    "# Written by cudaenv (schema 1). After moving the root, run `cudaenv rehash`.\n";

constexpr const char* k_sh_body = R"sh(cudaenv_deactivate() {{ eval "$({0} deactivate sh)"; }}
eval "$({0} activate sh {1} || echo false)"
)sh";

constexpr const char* k_fish_body = R"(function cudaenv_deactivate
    {0} deactivate fish | source
end
{0} activate fish {1} | source
test $pipestatus[1] -eq 0
)";

constexpr const char* k_csh_body = R"(set _cudaenv_shim = {0}
alias _cudaenv_call '$_cudaenv_shim:q \!*'
alias cudaenv_deactivate 'eval "`_cudaenv_call deactivate tcsh`"'
eval "`_cudaenv_call activate tcsh {1} || echo false`"
)";

}  // namespace

void write_activate_scripts(const Path& tree, const Install& install, const Root& root) {
  const auto write = [&](const char* name, Shell shell, const char* body) {
    const std::string shim = quote(shell, (root.shims() / k_shim_binary).string());
    const std::string script = fmt::format(k_header, install.title()) +
                               fmt::format(fmt::runtime(body), shim, install.spec());
    if (read_file(tree / name) != script) {
      (tree == install.prefix ? replace_file(tree / name, script)
                              : write_file(tree / name, script));
    }
  };
  write("activate", Shell::sh, k_sh_body);
  write("activate.fish", Shell::fish, k_fish_body);
  write("activate.csh", Shell::tcsh, k_csh_body);
}

}  // namespace cudaenv
