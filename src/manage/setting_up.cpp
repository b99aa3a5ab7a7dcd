#include "cudaenv/manage/setting_up.hpp"

#include "cudaenv/manage/switching.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/shell/integration.hpp"
#include "cudaenv/shell/shell_code.hpp"
#include "cudaenv/shell/startup_files.hpp"

namespace cudaenv {
namespace {

/// The shims stay on PATH whatever is selected, behind any active toolkit.
Variables with_shims(Variables variables, const Root& root) {
  variables = deactivate(std::move(variables));
  Strings path =
      split(variables.contains("PATH") ? variables["PATH"] : k_default_path, k_list_separator);
  std::erase(path, root.shims_for_path().string());
  path.insert(path.begin(), root.shims_for_path());
  variables["PATH"] = as_list(path);
  return variables;
}

/// Set only where a new terminal would not find the root by itself.
std::optional<Path> root_to_record(const World& world) {
  Variables plain = world.variables;
  plain.erase("CUDAENV_ROOT");
  const bool is_default = Root::locate(plain).path() == world.root.path();
  return is_default ? std::nullopt : std::optional(world.root.path());
}

std::vector<Path> files_that_may_load(const std::optional<Shell>& shell,
                                      const Variables& variables) {
  const Path home = home_directory(variables);
  std::vector<Path> files;
  for (const Dialect& dialect : shell ? std::span(&dialect_of(*shell), 1) : all_dialects()) {
    if (dialect.startup_files != nullptr) {
      append(files, dialect.startup_files(home, variables));
      append(files, collect(split_words(dialect.other_startup_files),
                            [&](auto& name) { return home / name; }));
    }
  }
  return distinct(files);
}

}  // namespace

std::string start_shell(const World& world) {
  const Shell shell = world.shell.value();
  ShellCode code(shell);
  if (world.variables.contains("CUDAENV_ROOT")) {
    // It may be relative, or set for this one command only.
    code.change({{"CUDAENV_ROOT", world.root.path().string()}});
  }
  code.change({{"CUDAENV_SHELL", to_string(shell)}});
  code.append(integration_code(shell, world.own));
  return code.str() + update_shell(with_shims(world.variables, world.root),
                                   {.reapply = true, .said = ""}, world);
}

void set_up_shell(Shell shell, bool dry_run, const World& world) {
  const std::string block = startup_block(shell, world.own.program, root_to_record(world));
  bool changed = false;
  for (const Path& file :
       dialect_of(shell).startup_files(home_directory(world.variables), world.variables)) {
    const std::string content = read_file(file).value_or("");
    const std::string updated = with_startup_block(content, block);
    if (updated == content) {
      world.reporter.note(fmt::format("{} already loads cudaenv.", world.display(file)));
      continue;
    }
    if (!dry_run) {
      make_directories(file.parent_path());
      save_users_file(file, updated);
      changed = true;
    }
    world.reporter.note_lines(fmt::format("{} to {}:\n\n{}", dry_run ? "Would add" : "Added",
                                          world.display(file), block));
  }
  if (changed) {
    world.reporter.note(fmt::format("Open a new terminal, or run `exec {} -l`.", to_string(shell)));
  }
}

void undo_setup(const std::optional<Shell>& shell, bool dry_run, const World& world) {
  bool found = false;
  bool is_still_loaded = false;
  for (const Path& file : files_that_may_load(shell, world.variables)) {
    const auto [rest, blocks] = split_off_startup_blocks(read_file(file).value_or(""));
    if (!blocks.empty()) {
      found = true;
      if (!dry_run) {
        save_users_file(file, rest);
      }
      world.reporter.note_lines(fmt::format(
          "{} from {}:\n\n{}", dry_run ? "Would remove" : "Removed", world.display(file), blocks));
    }
    if (calls_init(rest)) {
      is_still_loaded = true;
      world.reporter.warn(Error(k_refused,
                                "{} runs `cudaenv init` outside the lines that setup marks",
                                world.display(file))
                              .with_hint("remove that line yourself"));
    }
  }
  if (!is_still_loaded && (!found || !dry_run)) {
    world.reporter.note(found ? "New terminals start without cudaenv. What it has installed stays."
                              : "No start-up file has lines from `cudaenv setup`.");
  }
}

}  // namespace cudaenv
