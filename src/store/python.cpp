#include "cudaenv/store/python.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/model/library_name.hpp"

namespace cudaenv {
namespace {

bool is_interpreter(const Path& program) {
  return matches_any(program.filename(), {"python", "python[23]", "python[23].[0-9]*"}) &&
         !contains(program.filename().string(), '-');
}

/// The variable's value, or else a folder below the home folder.
Path folder_in(const Variables& variables, const char* name, const char* usual) {
  const Path named = value_of(variables, name);
  return named.is_absolute() ? named : Path(value_of(variables, k_home_variable)) / usual;
}

Path data_folder(const Variables& variables, const char* name, const char* usual) {
  const Path named = value_of(variables, name);
  return named.is_absolute() ? named
                             : folder_in(variables, "XDG_DATA_HOME", ".local/share") / usual;
}

Path user_base(const Variables& variables) {
  return folder_in(variables, "PYTHONUSERBASE", ".local");
}

std::string small_file(const Path& file) {
  return unless_failing([&] { return read_file(file, k_typed_file_limit).value_or(""); });
}

/// Those of the interpreter itself, and of `pip --user`.
void add_base_sites(Python& python, const Variables& variables) {
  const Path base = python.origin().parent_path();
  if (value_of(variables, "PYTHONNOUSERSITE").empty()) {
    python.sites.push_back(user_base(variables) / "lib" / python.version / "site-packages");
  }
  python.sites.push_back(base / "lib" / python.version / "site-packages");
  if (base.filename() == "usr") {
    for (const Path& site :
         {base / "local/lib" / python.version / "dist-packages",
          base / "local/lib" / python.version / "site-packages",
          base / "local/lib64" / python.version / "site-packages",
          base / "lib64" / python.version / "site-packages", base / "lib/python3/dist-packages"}) {
      python.sites.push_back(site);
    }
  }
}

std::optional<Python> python_at(const Path& program, const Variables& variables) {
  Python python{program.parent_path().parent_path(), real_path(program), "", {}};
  if (python.interpreter.empty() || python.origin().filename() == "shims") {
    return std::nullopt;
  }
  python.version = python.interpreter.filename();
  python.is_venv = is_file(python.prefix / "pyvenv.cfg");
  python.prefix = python.is_venv ? python.prefix : python.origin().parent_path();
  if (!contains(python.version, '.')) {
    const auto own = venv_at(python.prefix);
    python.version =
        own ? own->site_packages.back().parent_path().filename().string() : python.version;
  }
  if (python.is_venv) {
    python.sites = {python.prefix / "lib" / python.version / "site-packages"};
    // Red Hat's keep compiled packages apart.
    if (is_real_folder(python.prefix / "lib64")) {
      python.sites.push_back(python.prefix / "lib64" / python.version / "site-packages");
    }
  }
  if (!python.is_venv || contains_text(small_file(python.prefix / "pyvenv.cfg"),
                                       "include-system-site-packages = true")) {
    add_base_sites(python, variables);
  }
  return python;
}

std::optional<Python> python_in(const Path& prefix, const Variables& variables) {
  const auto python = python_at(prefix / "bin/python", variables);
  return python ? python : python_at(prefix / "bin/python3", variables);
}

/// What one of pyenv's shims starts; the program itself if it is none.
Path behind_pyenv(const Path& program, const Situation& situation) {
  const Path root = program.parent_path().parent_path();
  if (program.parent_path().filename() != "shims" || !is_folder(root / "versions")) {
    return program;
  }
  std::string names = value_of(situation.variables, "PYENV_VERSION");
  for (Path folder = situation.directory; names.empty() && folder.has_filename();
       folder = folder.parent_path()) {
    names = small_file(folder / ".python-version");
  }
  names = names.empty() ? small_file(root / "version") : names;
  for (const std::string_view name : split_at_any(names, ": \t\r\n")) {
    Strings versions = list_directory(root / "versions", std::string(name) + ".");
    std::ranges::sort(versions, std::greater(), leading_version);
    versions.emplace(versions.begin(), name);
    for (const std::string& version : versions) {
      if (Path real = root / "versions" / version / "bin" / program.filename(); is_program(real)) {
        return real;
      }
    }
  }
  const std::vector<Path> all = programs_on_path(program.filename(), situation.variables);
  const Path* system = find_first(all, [&](const Path& each) { return each != program; });
  return system != nullptr ? *system : program;
}

/// pip and uv begin a script with sh where the interpreter's path is long, or may change.
Path interpreter_of_script(const Path& script, const Situation& situation) {
  constexpr std::size_t k_enough = 1024;
  const std::string start =
      unless_failing([&] { return read_file(script, k_enough).value_or(""); });
  if (!start.starts_with("#!")) {
    return {};
  }
  for (const std::string& word : split_words(start.substr(2, start.find('\n') - 2))) {
    if (is_interpreter(word)) {
      return behind_pyenv(find_program(word, situation.variables).value_or(""), situation);
    }
  }
  return contains_text(start, "'exec' ") ? real_path(script).parent_path() / "python" : Path();
}

void add_python(std::vector<Python>& pythons, const std::optional<Python>& python) {
  if (python && !contains(pythons, python->sites, &Python::sites)) {
    pythons.push_back(*python);
  }
}

void add_pythons_below(std::vector<Python>& pythons, const Path& folder,
                       const Variables& variables) {
  for (const std::string& name : list_directory(folder)) {
    add_python(pythons, python_in(folder / name, variables));
  }
}

std::optional<Python> python_of_venv(const std::optional<Venv>& venv, const Variables& variables) {
  auto python = venv ? python_in(absolute_path(venv->prefix), variables) : std::nullopt;
  if (python) {
    python->is_projects = !venv->is_active;
  }
  return python;
}

std::optional<Python> python_on_path(const Situation& situation) {
  const auto program = find_program("python3", situation.variables);
  return program ? python_of_program(*program, situation) : std::nullopt;
}

}  // namespace

Path Python::find(const Path& name) const {
  const Path* site = find_first(sites, [&](const Path& each) { return is_present(each / name); });
  return site != nullptr ? *site / name : Path();
}

std::optional<Python> python_of_program(const Path& program, const Situation& situation) {
  const Path real = behind_pyenv(absolute_path(program), situation);
  const Path interpreter = is_interpreter(real) ? real : interpreter_of_script(real, situation);
  auto python = interpreter.empty()
                    ? std::nullopt
                    : python_at(interpreter.lexically_normal(), situation.variables);
  for (const std::string& entry : python ? list_in(situation.variables, "PYTHONPATH") : Strings()) {
    if (entry.starts_with('/') && is_folder(Path(entry) / "nvidia")) {
      python->sites.emplace(python->sites.begin(), entry);
    }
  }
  return python;
}

std::optional<Python> current_python(const Situation& situation) {
  const auto python = python_of_venv(find_venv(situation), situation.variables);
  return python ? python : python_on_path(situation);
}

std::vector<Python> other_pythons(const Situation& situation) {
  const Variables& variables = situation.variables;
  std::vector<Python> pythons;
  add_python(pythons, python_of_venv(find_venv(situation), variables));
  add_python(pythons, python_of_venv(projects_venv(situation.directory), variables));
  Strings names = list_directory(user_base(variables) / "lib", "python");
  names.emplace_back("python3");
  for (const std::string& name : names) {
    for (const Path& program : programs_on_path(name, variables)) {
      add_python(pythons, python_at(absolute_path(program), variables));
    }
  }
  for (const Path& folder : tool_folders(variables)) {
    add_pythons_below(pythons, folder, variables);
  }
  add_pythons_below(pythons, folder_in(variables, "PYENV_ROOT", ".pyenv") / "versions", variables);
  const Path home = value_of(variables, k_home_variable);
  for (const std::string& line : split(small_file(home / ".conda/environments.txt"), '\n')) {
    add_python(pythons, line.starts_with('/') ? python_in(line, variables) : std::nullopt);
  }
  return pythons;
}

std::vector<Python> base_pythons(const Situation& situation) {
  const Variables& variables = situation.variables;
  std::vector<Python> pythons;
  add_python(pythons, python_on_path(situation));
  add_pythons_below(pythons, data_folder(variables, "UV_PYTHON_INSTALL_DIR", "uv/python"),
                    variables);
  // A later step of a hosted runner's job may put any of these on PATH.
  const Path cache = Path(value_of(variables, "RUNNER_TOOL_CACHE")) / "Python";
  for (const std::string& version : cache.is_absolute() ? list_directory(cache) : Strings()) {
    add_pythons_below(pythons, cache / version, variables);
  }
  return pythons;
}

std::vector<Path> tool_folders(const Variables& variables) {
  return {data_folder(variables, "UV_TOOL_DIR", "uv/tools"),
          data_folder(variables, "PIPX_HOME", "pipx") / "venvs",
          Path(value_of(variables, k_home_variable)) / ".local/pipx/venvs"};
}

std::map<std::string, Path> wheel_libraries(const Python& python) {
  std::map<std::string, Path> libraries;
  for (const Path& site : filtered(python.sites, is_folder)) {
    std::vector<Path> folders = collect(wheel_folders(site), libraries_of_wheel);
    // Older wheels of torch hold them all.
    folders.push_back(site / "torch/lib");
    for (const Path& folder : folders) {
      for (const std::string& name : list_directory(folder)) {
        if ((is_nvidia_library(name) && !is_driver_library(name)) || name.starts_with("nvshmem_")) {
          libraries.emplace(name, folder / name);
        }
      }
    }
  }
  return libraries;
}

}  // namespace cudaenv
