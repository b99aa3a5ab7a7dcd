#include "cudaenv/select/python_path.hpp"

#include <set>

#include "cudaenv/model/library_name.hpp"
#include "cudaenv/model/python_packages.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv {
namespace {

using Libraries = std::map<std::string, Path>;

/// A link to itself. The loader gives up LD_LIBRARY_PATH there, and goes on with the wheel's own
/// RUNPATH. So one link serves every venv of an interpreter, and names no file of any.
void skip_library_path(Links& links, const Python& python, const std::string& library) {
  links[path_for_python(python.origin(), library)] = library;
}

/// A link that does the same once `folder` exists, because no name in it can be that long.
std::string skipping_if_present(const Path& folder) {
  constexpr std::size_t k_too_long = 256;
  return folder / std::string(k_too_long, '_');
}

/// Empty for one that no framework brings.
std::string usual_wheel_folder(const std::string& library) {
  const auto [owner, number] = read_library_name(library);
  const Component* component = find_by(known_components(), owner, &Component::name);
  if (number.empty() || number.size() > 2 || owner.empty()) {
    return {};
  }
  if (component == nullptr) {
    return owner;
  }
  const std::vector<Version> toolkits = toolkits_with(*component, number);
  const bool shares_a_folder = !toolkits.empty() && toolkits.front().part(0) >= 13;
  return shares_a_folder && !component->wheel_folder.empty()
             ? "cu" + toolkits.front().first(1).str()
             : component->wheel_folder;
}

bool loads_the_toolkit(const Python& python) {
  return std::ranges::any_of(known_modules(), [&](const PythonModule& module) {
    return module.is_without_wheels && std::ranges::any_of(module.folders, [&](auto& folder) {
             return !python.find(folder).empty();
           });
  });
}

/// Where a venv is likely to be made; empty outside a Python project.
Path future_venv(const Path& directory) {
  for (Path folder = directory; folder.has_filename(); folder = folder.parent_path()) {
    for (const char* name : {"pyproject.toml", "requirements.txt", "setup.py"}) {
      if (is_file(folder / name)) {
        return folder / ".venv";
      }
    }
    if (is_present(folder / ".git") || is_present(folder / k_pin_name)) {
      break;
    }
  }
  return {};
}

/// Decides what each interpreter finds before the selection.
class WheelLinks {
 public:
  WheelLinks(Strings folders, const Situation& situation)
      : m_folders(std::move(folders)), m_situation(&situation) {}

  /// The others leave their wheels to themselves. So does `own`, unless it has its interpreter to
  /// itself and may be trusted: then a package that does not know of the wheels finds them too.
  Links for_installed(const std::optional<Python>& own, bool is_trusted, bool is_alone) {
    Links links;
    const Libraries owns = own ? wheel_libraries(*own) : Libraries();
    bool is_shared = false;
    for (const Python& other : other_pythons(*m_situation)) {
      const bool shares = own && other.origin() == own->origin();
      if (shares && (is_alone || (other.prefix == own->prefix && other.version == own->version))) {
        continue;
      }
      const Strings hidden = hidden_among(wheel_libraries(other));
      const bool yields = shares && !hidden.empty() && loads_the_toolkit(*own);
      for (const std::string& name : hidden) {
        if (!yields || owns.contains(name)) {
          skip_library_path(links, other, name);
          is_shared = is_shared || shares;
        }
      }
    }
    if (own) {
      add_own(links, *own, owns, is_trusted && !is_shared);
    }
    prefer_users_folders(links);
    return links;
  }

  /// For wheels that may be installed in `site` before cudaenv looks again.
  void expect(Links& links, const Python& python, const Path& site) {
    for (const std::string& name : selected()) {
      if (const std::string folder = usual_wheel_folder(name); !folder.empty()) {
        links.emplace(path_for_python(python.origin(), name),
                      skipping_if_present(site / "nvidia" / folder));
      }
    }
  }

 private:
  const std::set<std::string>& selected() {
    if (!m_selected) {
      m_selected.emplace();
      for (const std::string& folder : m_folders) {
        const Strings names = filtered(list_directory(folder), is_nvidia_library);
        m_selected->insert(names.begin(), names.end());
      }
    }
    return *m_selected;
  }

  Strings hidden_among(const Libraries& wheels) {
    return filtered(collect(wheels, [](auto& each) { return each.first; }),
                    [&](const std::string& name) { return selected().contains(name); });
  }

  void add_own(Links& links, const Python& python, const Libraries& wheels, bool may_link) {
    for (const std::string& name : hidden_among(wheels)) {
      const Path folder = wheels.at(name).parent_path();
      if (!may_link || folder.parent_path().filename() == "torch") {
        skip_library_path(links, python, name);
        continue;
      }
      // A library that is loaded through a link looks for those that it needs beside the link.
      for (const auto& [other, file] : wheels) {
        if (file.parent_path() == folder ||
            (!name.starts_with("libcudart") &&
             matches_any(other, {"libcublas*", "libcusparse.*", "libnvJitLink*", "libnvrtc*"}))) {
          links.emplace(path_for_python(python.origin(), other), file);
        }
      }
    }
  }

  /// A whole toolkit on the user's own path is there for every program, and names nothing.
  void prefer_users_folders(Links& links) const {
    const Strings folders = filtered(
        links.empty() ? Strings() : list_in(deactivate(m_situation->variables), "LD_LIBRARY_PATH"),
        [](const std::string& each) {
          return each.starts_with('/') && !is_present(Path(each) / "libcudart.so");
        });
    for (auto& [path, target] : links) {
      const Path name = Path(path).filename();
      if (const auto* folder =
              find_first(folders, [&](auto& each) { return is_file(each / name); })) {
        target = *folder / name;
      }
    }
  }

  Strings m_folders;
  const Situation* m_situation;
  std::optional<std::set<std::string>> m_selected;
};

/// One link has one target, so each place that is to be watched takes an entry of its own.
std::vector<Links> links_for(const Strings& folders, const Purpose& purpose,
                             const Situation& situation) {
  const auto own = purpose.python ? purpose.python : current_python(situation);
  WheelLinks wheels(folders, situation);
  std::vector<Links> all{wheels.for_installed(
      own, own && (!own->is_projects || purpose.runs_a_command), purpose.python.has_value())};
  if (own && own->is_venv) {
    if (!is_folder(own->sites.front() / "nvidia")) {
      wheels.expect(all.front(), *own, own->sites.front());
    }
  } else if (const Path venv = future_venv(situation.directory); !venv.empty()) {
    for (const Python& base : filtered(base_pythons(situation), std::not_fn(&Python::is_venv))) {
      wheels.expect(all.front(), base, venv / "lib" / base.version / "site-packages");
      // The user's site, and the interpreter's own.
      for (std::size_t index = 0;
           purpose.is_for_later && index < std::min<std::size_t>(2, base.sites.size()); ++index) {
        all.resize(3);
        wheels.expect(all[index + 1], base, base.sites[index]);
      }
    }
  }
  return filtered(all, [](const Links& each) { return !each.empty(); });
}

/// A wheel's RPATH comes before LD_LIBRARY_PATH, and would give it half of each.
void preload(Environment& environment, const Install& library,
             const std::optional<Python>& python) {
  for (const auto& [name, file] : python ? wheel_libraries(*python) : Libraries()) {
    if (name.starts_with("lib" + library.package->file_stem() + ".so") &&
        is_file(library.prefix / "lib64" / name)) {
      // By itself it would bring the system's libstdc++, where conda's Python has a newer one.
      add_unique(environment.leading_entries["LD_PRELOAD"], std::string("libstdc++.so.6"));
      add_unique(environment.leading_entries["LD_PRELOAD"], name);
    }
  }
}

bool is_for_python(const std::string& entry) { return entry.ends_with("$ORIGIN"); }

void put_before(Environment& environment, Strings folders, const Purpose& purpose,
                const Situation& situation) {
  std::erase_if(folders, is_for_python);
  try {
    Strings entries;
    for (const Links& links : links_for(folders, purpose, situation)) {
      append(entries, entries_for_python(links, situation));
    }
    Strings& path = environment.leading_entries.at("LD_LIBRARY_PATH");
    std::erase_if(path, is_for_python);
    path.insert(path.begin(), entries.begin(), entries.end());
  } catch (const Error& error) {
    environment.warnings.push_back(
        error.in("Python may load the selected libraries instead of those in its wheels"));
  }
}

}  // namespace

Purpose purpose_of(const Strings& command, const Specs& named, const Situation& situation) {
  const auto program =
      k_own_system.is_posix ? find_program(command.front(), situation.variables) : std::nullopt;
  return {true, program ? python_of_program(*program, situation) : std::nullopt, named};
}

void keep_wheels(Environment& environment, const Purpose& purpose, const Situation& situation) {
  if (environment.leading_entries.contains("LD_LIBRARY_PATH")) {
    put_before(environment, environment.leading_entries.at("LD_LIBRARY_PATH"), purpose, situation);
  }
}

void keep_wheels(Environment& environment, const Selection& selection, const Purpose& purpose,
                 const Situation& situation) {
  if (!environment.leading_entries.contains("LD_LIBRARY_PATH") ||
      selection.insists_on_library_path) {
    return;
  }
  Strings folders = environment.leading_entries.at("LD_LIBRARY_PATH");
  for (const Request& request : purpose.named) {
    if (const Install* library = selection.install_of(request.package());
        library != nullptr && library->package->kind == Kind::library) {
      std::erase(folders, (library->prefix / "lib64").string());
      preload(environment, *library, purpose.python ? purpose.python : current_python(situation));
    }
  }
  put_before(environment, folders, purpose, situation);
}

Environment environment_with_wheels(const Selection& selection, const Situation& situation,
                                    const Purpose& purpose) {
  Environment environment = environment_for(selection, situation);
  const Strings supplied =
      selection.library_path ? list_in(situation.variables, k_run_libraries_variable) : Strings();
  const auto add_supplied = [&](auto is_wanted) {
    for (const std::string& entry : filtered(supplied, is_wanted)) {
      environment.leading_entries["LD_LIBRARY_PATH"].push_back(entry);
    }
  };
  add_supplied(std::not_fn(is_for_python));
  keep_wheels(environment, selection, purpose, situation);
  add_supplied(is_for_python);
  return environment;
}

Strings entries_for_python(Links links, const Situation& situation) {
  // A Makefile that adds to $(LD_LIBRARY_PATH) expands the first entry away. It turns the second
  // into `\$ORIGIN`, and a recipe's shell may then take the backslash.
  links.emplace("\\", ".");
  const Path folder = folder_of_links(links, situation);
  Strings entries{folder / "$ORIGIN", folder / "\\$$ORIGIN"};
  // Each Makefile below it that does so again halves the dollars.
  if (is_file(situation.directory / "Makefile")) {
    append(entries, Strings{folder / "\\$$$$ORIGIN", folder / "\\$$$$$$$$ORIGIN"});
  }
  return entries;
}

std::string path_for_python(const Path& origin, const std::string& library) {
  return origin.relative_path() / library;
}

Strings files_behind_wheels(const Situation& situation) {
  Strings files;
  if (!k_own_system.is_posix) {
    return files;
  }
  for (const Path& folder : tool_folders(situation.variables)) {
    files.push_back(folder / "");
  }
  const auto python = current_python(situation);
  for (const Path& site : python ? python->sites : std::vector<Path>()) {
    files.push_back(site / "nvidia/");
  }
  const Path venv = python && python->is_venv ? python->prefix : future_venv(situation.directory);
  if (!venv.empty()) {
    append(files, Strings{venv / "pyvenv.cfg"});
  }
  return files;
}

}  // namespace cudaenv
