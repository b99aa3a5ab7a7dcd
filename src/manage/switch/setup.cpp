#include "cudaenv/manage/switch/setup.hpp"

#include "cudaenv/base/os/profile.hpp"
#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/manage/switch/hook.hpp"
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
  const std::string shims = native_text(root.shims_for_path());
  std::erase(path, shims);
  path.insert(path.begin(), shims);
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

/// Windows PowerShell's `>` saves a profile in UTF-16, and it reads marked UTF-8 as well.
std::string text_of_startup_file(const Path& file) {
  const std::string bytes = read_file(file).value_or("");
  return contains(Strings{"\xFF\xFE", "\xFE\xFF"}, bytes.substr(0, 2))
             ? "\uFEFF" + decode_text(bytes, file)
             : bytes;
}

/// Puts cudaenv and the shims on the PATH that the system keeps for the user, or takes them off.
/// That serves cmd and editors. Returns whether there was anything to change.
bool change_stored_path(bool adds, bool dry_run, const World& world) {
  std::optional<Strings> entries = users_stored_path();
  if (!entries) {
    return false;
  }
  Strings changed;
  const Path own = world.own.program.parent_path();
  for (const Path& folder : {own, world.root.shims_for_path()}) {
    if (!adds && folder == own && list_directory(own).size() > 1) {
      continue;  // Other programs need it.
    }
    const auto is_it = [&](const std::string& entry) {
      return lowercase((Path(entry) / "").string()) == lowercase((folder / "").string());
    };
    if (std::ranges::any_of(*entries, is_it) != adds) {
      changed.push_back(world.display(folder));
      std::erase_if(*entries, is_it);
      entries->insert(entries->begin(), adds ? 1 : 0, native_text(folder));
    }
  }
  if (!changed.empty()) {
    if (!dry_run) {
      store_users_path(*entries);
    }
    const char* verb =
        adds ? (dry_run ? "Would add" : "Added") : (dry_run ? "Would remove" : "Removed");
    world.reporter.note(
        fmt::format("{} {} {} your PATH.", verb, enumerate(changed), adds ? "to" : "from"));
  }
  return !changed.empty();
}

std::vector<Path> files_that_may_load(const std::optional<Shell>& shell,
                                      const Variables& variables) {
  const Path home = home_directory(variables);
  std::vector<Path> files;
  for (const Dialect& dialect : shell ? std::span(&dialect_of(*shell), 1) : all_dialects()) {
    if (dialect.startup_files != nullptr && dialect.is_for_this_system()) {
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
    code.change({{"CUDAENV_ROOT", native_text(world.root.path())}});
  }
  code.change({{"CUDAENV_SHELL", to_string(shell)}});
  code.append(integration_code(shell, world.own));
  return code.str() + update_shell(with_shims(world.variables, world.root),
                                   {.reapply = true, .said = ""}, world);
}

void set_up_shell(Shell shell, bool dry_run, const World& world) {
  const std::string block = startup_block(shell, world.own.program, root_to_record(world));
  bool changed = change_stored_path(true, dry_run, world) && !dry_run;
  const auto files = dialect_of(shell).startup_files;
  for (const Path& file : files != nullptr ? files(home_directory(world.variables), world.variables)
                                           : std::vector<Path>()) {
    const std::string content = text_of_startup_file(file);
    const std::string updated = with_startup_block(content, shell, block);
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
    if (file.parent_path().filename() == "WindowsPowerShell") {
      world.reporter.note(
          "If Windows PowerShell says that scripts are disabled, run `Set-ExecutionPolicy -Scope "
          "CurrentUser RemoteSigned`.");
    }
  }
  if (changed && root_to_record(world) && users_stored_path()) {
    world.reporter.note(
        fmt::format("cmd and editors need CUDAENV_ROOT too. To set it permanently, run `setx "
                    "CUDAENV_ROOT \"{}\"`.",
                    native_text(world.root.path())));
  }
  if (changed) {
    world.reporter.note(
        dialect_of(shell).is_for_windows
            ? "Open a new terminal."
            : fmt::format("Open a new terminal, or run `exec {} -l`.", to_string(shell)));
  }
}

void undo_setup(const std::optional<Shell>& shell, bool dry_run, const World& world) {
  bool found = change_stored_path(false, dry_run, world);
  bool is_still_loaded = false;
  for (const Path& file : files_that_may_load(shell, world.variables)) {
    const auto [rest, blocks] = split_off_startup_blocks(text_of_startup_file(file));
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
      world.reporter.warn(
          Error(k_refused, "{} runs `cudaenv init` in a line that `cudaenv setup` did not write",
                world.display(file))
              .with_hint("remove that line yourself"));
    }
  }
  if (!is_still_loaded && (!found || !dry_run)) {
    world.reporter.note(found ? "New terminals start without cudaenv. Your installs are kept."
                              : "No start-up file has lines from `cudaenv setup`.");
  }
}

}  // namespace cudaenv
