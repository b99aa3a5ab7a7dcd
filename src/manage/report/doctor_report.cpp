#include "cudaenv/diagnose/phrase.hpp"
#include "cudaenv/machine/machine_file.hpp"
#include "cudaenv/machine/pasted_machine.hpp"
#include "cudaenv/manage/report/doctor.hpp"

namespace cudaenv {
namespace {

/// Only in paths and addresses, since users are also called root, nvidia and cuda.
std::string without_name(std::string text, const std::string& name) {
  const std::string stand_in = "USER";
  for (auto at = text.find(name); !name.empty() && at != text.npos; at = text.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    const std::size_t word = text.find_last_of(" \n", at) + 1;
    const bool is_in_path = text.find_first_of("/@", word) < text.find_first_of(" \n", end);
    if (is_in_path && (at == 0 || !is_letter(text[at - 1])) && !is_letter(text[end])) {
      text.replace(at, name.size(), stand_in);
      at += stand_in.size() - 1;
    }
  }
  return text;
}

std::string anonymous(std::string text, const Variables& variables) {
  const Path home = unless_failing([&] { return (home_directory(variables) / "").parent_path(); });
  for (const Path& each : {real_path(home), home}) {
    if (each.has_filename()) {
      for (const std::string after : {"/", ":", " ", "\n", ")"}) {
        text = replace_all(text, each.string() + after, "~" + after);
      }
    }
  }
  for (const std::string& name :
       {value_of(variables, "USER"), value_of(variables, "LOGNAME"), home.filename().string()}) {
    text = without_name(text, name);
  }
  return text;
}

std::vector<Strings> selection_rows(const World& world) {
  std::vector<Strings> rows;
  const Selection selection = select(world);
  for (const Choice* choice : selection.choices()) {
    if (choice->scope != Scope::fallback) {
      rows.push_back({"selected", fmt::format("{} (set by {})",
                                              choice->install ? choice->install->title()
                                                              : choice->request.title(),
                                              printable(choice->origin))});
    }
  }
  return rows;
}

}  // namespace

std::string write_report(const std::string& version, const std::string& findings,
                         const World& world) {
  std::vector<Strings> rows = unless_failing([&] { return selection_rows(world); });
  const Strings installs = collect(world.root.all_installs(), &Install::title);
  rows.push_back({"installed", installs.empty() ? "nothing" : join(installs, ", ")});
  rows.push_back(
      {"nvcc", printable(find_program("nvcc", world.variables).value_or("none").string())});
  for (const char* name : {"SHELL", "CUDA_HOME", "CUDACXX", "CUDA_VISIBLE_DEVICES", "CC", "CXX",
                           "LD_LIBRARY_PATH", "VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (world.variables.contains(name)) {
      rows.push_back({name, printable(world.variables.at(name))});
    }
  }
  const Machine machine = unless_failing([&] {
                            return std::optional(make_judge(world).machines().front());
                          }).value_or(Machine());
  return fmt::format("```text\n{}, version {}\n{}\n{}\n```", k_report_heading, version,
                     anonymous(tabulate(rows) + "\n\n" + findings + "\n", world.variables),
                     machine_to_json(machine));
}

}  // namespace cudaenv
