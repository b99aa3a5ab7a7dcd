#include "cudaenv/shell/modulefile.hpp"

#include "cudaenv/shell/shell.hpp"

namespace cudaenv {
namespace {

std::string literal(std::string_view text, ModuleFormat format) {
  const std::string_view special = format == ModuleFormat::lua ? "\\\"" : "\\\"$[]{}";
  std::string quoted = "\"";
  for (const char letter : text) {
    quoted += letter == '\r' || contains(special, letter) ? "\\" : "";
    quoted += letter == '\r' ? 'r' : letter;
  }
  return quoted + "\"";
}

std::string statement(const char* lua, const char* tcl, const Strings& words, ModuleFormat format) {
  const Strings arguments = collect(words, [&](auto& word) { return literal(word, format); });
  return format == ModuleFormat::lua ? fmt::format("{}({})\n", lua, join(arguments, ", "))
                                     : fmt::format("{} {}\n", tcl, join(arguments, " "));
}

/// The entries are kept in a variable, since unloading has to remove the same ones.
std::string lines_for_wheels(const Package& package, const Strings& command, ModuleFormat format) {
  const std::string variable = replace_all(package.selector_variable(), "VERSION", "WHEELS");
  if (format == ModuleFormat::lua) {
    return fmt::format(
        R"(local wheels = mode() == "load" and capture({1}) or os.getenv("{0}") or ""
if wheels ~= "" then
  setenv("{0}", wheels)
  prepend_path("LD_LIBRARY_PATH", wheels)
end
)",
        variable, literal(join(collect(command, dialect_of(Shell::sh).quote), " "), format));
  }
  return fmt::format(
      R"(set wheels ""
if {{[module-info mode load]}} {{
  if {{[catch {{exec {1}}} wheels]}} {{ set wheels "" }}
  # Lmod cannot take a backslash from Tcl.
  set wheels [string map {{{{/\$$}} {{/$$}}}} $wheels]
}} elseif {{[info exists env({0})]}} {{
  set wheels $env({0})
}}
if {{$wheels ne ""}} {{
  setenv {0} $wheels
  prepend-path LD_LIBRARY_PATH $wheels
}}
)",
      variable, join(collect(command, [&](auto& word) { return literal(word, format); }), " "));
}

}  // namespace

std::string render_modulefile(const Install& install, const Environment& environment,
                              const std::string& toolkit_module, const Path& shim,
                              ModuleFormat format) {
  std::string text =
      fmt::format("{} {} (schema 1), which will write over any change.\n",
                  format == ModuleFormat::lua ? "--" : "#%Module1.0\n#", k_module_mark);
  text += statement("whatis", "module-whatis", {install.title()}, format);
  // Lmod swaps modules of one name, and reloads those beneath them, by itself.
  if (format == ModuleFormat::tcl) {
    text += statement("", "conflict", {install.package->name}, format);
    text += toolkit_module.empty() ? "" : statement("", "prereq", {toolkit_module}, format);
  }
  for (const auto& [name, value] : environment.values) {
    text += statement("pushenv", "setenv", {name, value}, format);
  }
  for (const auto& [name, entries] : environment.leading_entries) {
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
      text += statement("prepend_path", "prepend-path", {name, *entry}, format);
    }
  }
  if (contains(std::array{Kind::toolkit, Kind::library}, install.package->kind)) {
    text += lines_for_wheels(*install.package, {shim, "wheels", install.prefix / "lib64"}, format);
  }
  return text;
}

}  // namespace cudaenv
