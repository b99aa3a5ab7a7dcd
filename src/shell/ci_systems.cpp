#include "cudaenv/shell/ci_systems.hpp"

#include "cudaenv/select/activation.hpp"
#include "cudaenv/shell/shell_code.hpp"

namespace cudaenv {
namespace {

bool has_line_break(const std::string& text) { return text.find_first_of("\r\n") != text.npos; }

std::string github_assignment(const std::string& name, const std::string& value) {
  if (!has_line_break(value)) {
    return fmt::format("{}={}\n", name, value);
  }
  std::string delimiter = "cudaenv_" + fingerprint(value);
  while (contains_text(value, delimiter)) {
    delimiter += '_';
  }
  return fmt::format("{0}<<{1}\n{2}\n{1}\n", name, delimiter, value);
}

// On GitHub and Azure the last entry given ends up first, and nothing can be unset.
std::vector<CiOutput> for_github(const CiExport& exported) {
  CiOutput variables{"GITHUB_ENV", ""};
  CiOutput path{"GITHUB_PATH", ""};
  CiOutput outputs{"GITHUB_OUTPUT", ""};
  for (const auto& [name, value] : exported.variables) {
    variables.text += github_assignment(name, value.value_or(""));
  }
  for (const std::string& entry : exported.path_entries) {
    path.text.insert(0, entry + "\n");
  }
  for (const auto& [name, value] : exported.outputs) {
    outputs.text += github_assignment(name, value);
  }
  return {variables, path, outputs};
}

std::string azure_command(const std::string& command, const std::string& value) {
  const std::string escaped =
      replace_all(replace_all(replace_all(value, "%", "%AZP25"), "\r", "%0D"), "\n", "%0A");
  return fmt::format("##vso[task.{}]{}\n", command, escaped);
}

std::string for_azure(const CiExport& exported) {
  std::string text;
  for (const std::string& entry : exported.path_entries) {
    text.insert(0, azure_command("prependpath", entry));
  }
  for (const auto& [name, value] : exported.variables) {
    text += azure_command("setvariable variable=" + name, value.value_or(""));
  }
  for (const auto& [name, value] : exported.outputs) {
    text += azure_command(
        fmt::format("setvariable variable={};isoutput=true", replace_all(name, "-", "_")), value);
  }
  return text;
}

/// For sh or PowerShell. Every nested bash reads BASH_ENV again, so PATH must not grow each time.
std::string as_code(Shell shell, const CiExport& exported) {
  ShellCode code(shell);
  code.change(exported.variables);
  const std::string entries = as_list(exported.path_entries);
  if (!exported.path_entries.empty()) {
    code.append(
        shell == Shell::sh
            ? fmt::format("case \"$PATH\" in {0}:*) ;; *) export PATH={0}:\"$PATH\" ;; esac\n",
                          quote(shell, entries))
            : fmt::format("$env:PATH = {} + $env:PATH;\n",
                          quote(shell, entries + k_list_separator)));
  }
  return code.str();
}

/// For formats that have one line for a variable, and cannot unset one.
Variables single_lines(const CiExport& exported, const char* format) {
  Variables variables;
  for (const auto& [name, value] : exported.variables) {
    if (value && name != k_undo_variable) {
      if (has_line_break(*value)) {
        throw Error(k_unsupported, "{} contains a line break, which {} cannot hold", name, format)
            .with_hint("use `--format sh`");
      }
      variables[name] = *value;
    }
  }
  return variables;
}

// GitLab keeps quotes as part of a value, and the next job may have another PATH.
std::string as_dotenv(const CiExport& exported) {
  std::string text;
  for (const auto& [name, value] : single_lines(exported, "a dotenv file")) {
    Strings entries;
    for (const std::string& entry : split(value, ':')) {
      entries.push_back(entry);
      // GitLab expands the first and keeps the second; other readers keep the first.
      if (entry.ends_with("/$ORIGIN")) {
        entries.push_back(replace_all(entry, "/$ORIGIN", "/$$ORIGIN"));
      }
    }
    text += fmt::format("{}={}\n", name, join(entries, ":"));
  }
  return text;
}

std::string as_dockerfile(CiExport exported) {
  if (!k_own_system.is_posix) {
    throw Error(k_unsupported, "a Dockerfile for Windows cannot add to PATH with ENV")
        .with_hint("start the image's commands with `cudaenv exec`");
  }
  if (!exported.path_entries.empty()) {
    exported.variables["PATH"] = as_list(exported.path_entries);
  }
  std::string text;
  for (auto [name, value] : single_lines(exported, "a Dockerfile")) {
    for (const std::string special : {"\\", "\"", "$"}) {
      value = replace_all(value, special, "\\" + special);
    }
    text += fmt::format("ENV {}=\"{}{}\"\n", name, value, name == "PATH" ? ":${PATH}" : "");
  }
  return text;
}

}  // namespace

CiFormat choose_ci_format(const std::string& name, const Variables& variables) {
  if (name.empty()) {
    for (const auto& [sign, format] : {std::pair("GITHUB_ACTIONS", CiFormat::github),
                                       {"TF_BUILD", CiFormat::azure},
                                       {"CIRCLECI", CiFormat::circleci}}) {
      if (lowercase(value_of(variables, sign)) == "true") {
        return format;
      }
    }
  }
  return parse_named<CiFormat>(
      "format", name.empty() ? k_own_system.usual_shell : name,
      {"github", "azure", "circleci", "sh", "dotenv", "docker", "powershell"});
}

std::vector<CiOutput> ci_outputs(const CiExport& exported, CiFormat format) {
  switch (format) {
    case CiFormat::github: return for_github(exported);
    case CiFormat::azure: return {{"", for_azure(exported)}};
    case CiFormat::circleci: return {{"BASH_ENV", as_code(Shell::sh, exported)}};
    case CiFormat::dotenv: return {{"", as_dotenv(exported)}};
    case CiFormat::docker: return {{"", as_dockerfile(exported)}};
    case CiFormat::powershell: return {{"", as_code(Shell::powershell, exported)}};
    case CiFormat::sh: break;
  }
  return {{"", as_code(Shell::sh, exported)}};
}

}  // namespace cudaenv
