#include "cudaenv/shell/modulefile.hpp"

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

}  // namespace

std::string render_modulefile(const Install& install, const Environment& environment,
                              const std::string& toolkit_module, ModuleFormat format) {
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
  return text;
}

}  // namespace cudaenv
