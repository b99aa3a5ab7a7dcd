#include "cudaenv/project/pip_command.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/project/dependencies.hpp"
#include "cudaenv/project/needs.hpp"
#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

const Strings& index_option_names() {
  static const Strings k_names{"-i",      "--index-url",    "--extra-index-url",
                               "-f",      "--find-links",   "--no-index",
                               "--index", "--default-index"};
  return k_names;
}

bool takes_a_value(const std::string& option) {
  static const Strings k_others = split_words(
      "-r --requirement --requirements -c --constraint --constraints -e --editable -t --target "
      "--prefix --root -p --python --python-version --python-platform --platform -C "
      "--config-setting --config-settings --torch-backend --no-binary --only-binary --cache-dir "
      "--upgrade-strategy --global-option --build-option -w --wheel-dir --src --extra --group "
      "--override --overrides --index-strategy --link-mode -P --upgrade-package "
      "--reinstall-package --no-build-isolation-package --proxy --trusted-host --log "
      "--progress-bar --timeout --retries --config-file --exclude-newer --prerelease");
  return contains(k_others, option) ||
         (option != "--no-index" && contains(index_option_names(), option));
}

std::string text_if_readable(const Path& file) {
  return unless_failing([&] {
    return is_file(file) ? decode_text(read_file(file, k_largest_project_file).value_or(""), file)
                         : "";
  });
}

bool names_an_index(const Node& uv) {
  return std::ranges::any_of(
      std::array{"index", "index-url", "extra-index-url", "find-links", "no-index",
                 "torch-backend"},
      [&](const char* key) { return !uv[key].key.empty() || !uv["pip"][key].key.empty(); });
}

/// Adds what a command's words, and the files that they name, ask for.
class PipReader {
 public:
  PipReader(PipCommand& command, const Situation& situation)
      : m_command(&command), m_survey{Project(situation)}, m_situation(&situation) {}

  void add_words(std::span<const std::string> words, const Path& folder, const Path& directory) {
    for (std::size_t index = 0; index < words.size(); ++index) {
      const std::string& word = words[index];
      const std::size_t end = word.starts_with("--")             ? word.find('=')
                              : takes_a_value(word.substr(0, 2)) ? 2
                                                                 : word.npos;
      const std::string option = word.substr(0, end);
      if (!word.starts_with('-')) {
        add_target(word, directory);
      } else if (end < word.size()) {
        add_option(option, word.substr(end + (word[end] == '=' ? 1 : 0)), folder, directory);
      } else {
        add_option(option, takes_a_value(option) && index + 1 < words.size() ? words[++index] : "",
                   folder, directory);
      }
    }
  }

  void add_list(const Path& file, const Path& directory) {
    constexpr std::size_t k_most_lists = 64;
    if (m_lists.size() >= k_most_lists || !m_lists.insert(real_path(file)).second) {
      return;
    }
    if (file.filename() == "pyproject.toml") {
      add_dependencies(toml_in(file));
      return;
    }
    for_each_statement(text_if_readable(file), [&](const Statement& line) {
      if (line.text.starts_with('-')) {
        add_words(split_words(line.text), file.parent_path(), directory);
      } else {
        add_target(line.text, directory);
      }
    });
  }

  void add_folder(const Path& folder) {
    m_command->folders.push_back(folder);
    const Node pyproject = toml_in(folder / "pyproject.toml");
    add_dependencies(pyproject);
    TorchExtension own;
    bool needs_torch = false;
    for (const Node& entry : pyproject["build-system"]["requires"].children) {
      const auto requirement = requirement_here(entry.text);
      needs_torch = needs_torch || (requirement && requirement->name == "torch");
      own.builds_with.insert(own.builds_with.end(), requirement ? 1 : 0, entry.text);
    }
    const std::string setup = text_if_readable(folder / "setup.py");
    if (needs_torch || contains_text(setup, "import torch") || contains_text(setup, "from torch")) {
      add_extension(&own);
      add_extension(find_extension(lowercase(real_path(folder).filename().string())));
      for (const char* name : {"packaging", "numpy", "psutil"}) {
        if (contains_text(setup, fmt::format("import {}", name)) ||
            contains_text(setup, fmt::format("from {}", name))) {
          add_unique(m_command->extension->builds_with, std::string(name));
        }
      }
    }
  }

  /// uv's own settings, in the files and variables that it reads.
  void add_uv_settings(const Path& directory) {
    const Variables& variables = m_situation->variables;
    const Path own = value_of(variables, "XDG_CONFIG_HOME");
    std::vector<Path> files{
        value_of(variables, "UV_CONFIG_FILE"), system_root(variables) / "etc/uv/uv.toml",
        (own.empty() ? Path(value_of(variables, k_home_variable)) / ".config" : own) /
            "uv/uv.toml"};
    for (Path folder = directory; folder.has_filename(); folder = folder.parent_path()) {
      files.insert(files.end(), {folder / "uv.toml", folder / "pyproject.toml"});
    }
    for (const Path& file : files) {
      add_settings(toml_in(file));
    }
    for (const char* name : {"UV_TORCH_BACKEND", "UV_INDEX", "UV_INDEX_URL", "UV_DEFAULT_INDEX",
                             "UV_EXTRA_INDEX_URL", "UV_FIND_LINKS"}) {
      m_command->chooses_torch |= !value_of(variables, name).empty();
    }
  }

 private:
  Node toml_in(const Path& file) {
    const std::string text = text_if_readable(file);
    return unless_failing([&] {
      return parse_toml({m_survey, m_survey.project.folders().front(), file.filename(), text});
    });
  }

  void add_settings(const Node& file) {
    const Node& uv = file["tool"]["uv"];
    m_command->chooses_torch |=
        names_an_index(file) || names_an_index(uv) || !uv["sources"]["torch"].key.empty();
  }

  void add_dependencies(const Node& pyproject) {
    add_settings(pyproject);
    for (const Node& entry : pyproject["project"]["dependencies"].children) {
      add_package(entry.text);
    }
  }

  void add_option(const std::string& option, const std::string& value, const Path& folder,
                  const Path& directory) {
    const bool is_a_path =
        (option == "-f" || option == "--find-links") && is_present(folder / value);
    m_command->options.emplace_back(option, is_a_path ? (folder / value).string() : value);
    m_command->chooses_torch |=
        contains(index_option_names(), option) || option == "--torch-backend";
    if (option == "-r" || option == "-c" || option.starts_with("--requirement") ||
        option.starts_with("--constraint")) {
      add_list(folder / value, directory);
    } else if (option == "-e" || option == "--editable") {
      add_target(is_folder(directory / value) ? value + "/" : value, directory);
    } else if (option == "--config-file") {
      add_settings(toml_in(directory / value));
    }
  }

  void add_target(const std::string& text, const Path& directory) {
    const std::size_t address = text.find("file://");
    const std::string path = address == std::string::npos
                                 ? text.substr(0, text.find('['))
                                 : text.substr(address + std::string_view("file://").size());
    if ((path.starts_with('.') || contains(path, '/')) && is_folder(directory / path)) {
      add_folder(directory / path);
    } else {
      add_package(text);
    }
  }

  void add_package(const std::string& text) {
    const auto requirement = text.starts_with("git+") ? std::nullopt : requirement_here(text);
    if (requirement) {
      m_command->packages.push_back(*requirement);
      m_command->chooses_torch |=
          requirement->name.starts_with("torch") &&
          (!requirement->build.empty() || contains(text, '/') || contains_text(text, ".whl"));
    }
    if (contains_text(text, ".whl")) {
      return;
    }
    add_extension(requirement ? find_extension(requirement->name) : nullptr);
    // A repository is named after its package.
    for (const std::string_view word :
         split_at_any(contains_text(text, "git+") ? std::string_view(text) : "", "/@#.=")) {
      add_extension(find_extension(replace_all(lowercase(word), "_", "-")));
    }
  }

  void add_extension(const TorchExtension* extension) {
    if (extension != nullptr) {
      TorchExtension& all =
          m_command->extension ? *m_command->extension : m_command->extension.emplace();
      append(all.builds_with, extension->builds_with);
      all.memory = std::max(all.memory, extension->memory);
    }
  }

  PipCommand* m_command;
  Survey m_survey;
  const Situation* m_situation;
  std::set<Path> m_lists;
};

/// With the words that follow `install`.
std::optional<std::pair<PipCommand, Strings>> recognise_installer(const SimpleCommand& command) {
  using enum PipCommand::Tool;
  const Strings& words = command.words;
  const std::string name = command.name();
  const auto verb = std::ranges::find_if(
      words, [](auto& each) { return each == "install" || each == "wheel" || each == "sync"; });
  Strings start(words.begin(), verb);
  if (name.starts_with("python") && words.size() > 1 && Path(words[1]).filename() == "setup.py") {
    return std::pair(PipCommand{setup_py, {command.program, "-m", "pip"}},
                     Strings{(Path(".") / words[1]).parent_path()});
  }
  const bool is_pip =
      matches_any(name, {"pip", "pip[23]*"}) ||
      (name.starts_with("python") && (contains(start, "pip") || contains(start, "-mpip")));
  const bool is_uv = name == "uv" && (contains(start, "pip") || contains(start, "tool"));
  if (verb == words.end() || (!is_pip && !is_uv)) {
    return std::nullopt;
  }
  start.front() = command.program;
  Strings rest(verb + 1, words.end());
  if (*verb == "sync") {
    for (std::string& word : rest) {
      word.insert(0, !word.starts_with('-') && is_file(command.directory / word) ? "-r" : "");
    }
  }
  return std::pair(PipCommand{is_pip ? pip : contains(start, "tool") ? uv_tool : uv, start}, rest);
}

std::optional<Python> python_for(const PipCommand& pip, const SimpleCommand& command,
                                 const Situation& situation) {
  const auto* named = find_first(
      pip.options, [](auto& each) { return each.first == "-p" || each.first == "--python"; });
  if (pip.tool == PipCommand::Tool::uv_tool) {
    return std::nullopt;
  }
  if (named != nullptr && contains(named->second, '/')) {
    const Path path = command.directory / named->second;
    return python_of_program(is_folder(path) ? path / "bin/python" : path, situation);
  }
  return pip.is_uv() ? current_python({situation.root, situation.variables, command.directory})
                     : python_of_program(command.program, situation);
}

}  // namespace

bool PipCommand::has(const Strings& names) const {
  return std::ranges::any_of(options, [&](auto& each) { return contains(names, each.first); });
}

Strings PipCommand::index_options() const {
  Strings words;
  for (const auto& [option, value] : options) {
    if (contains(index_option_names(), option)) {
      append(words, value.empty() ? Strings{option} : Strings{option, value});
    }
  }
  return words;
}

std::optional<PipCommand> read_pip_command(const SimpleCommand& command,
                                           const Situation& situation) {
  auto found = recognise_installer(command);
  if (!found) {
    return std::nullopt;
  }
  auto& [pip, words] = *found;
  PipReader reader(pip, situation);
  reader.add_words(words, command.directory, command.directory);
  if (pip.is_uv()) {
    reader.add_uv_settings(command.directory);
  }
  if (pip.has({"--no-build-isolation"}) && !pip.extension) {
    pip.extension.emplace();
  }
  pip.python = python_for(pip, command, situation);
  return pip;
}

}  // namespace cudaenv
