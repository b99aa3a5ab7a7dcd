#include "cudaenv/resolve/runtime.hpp"

#include "cudaenv/model/library_name.hpp"

namespace cudaenv {
namespace {

std::string stem_of_library(const std::string& name) { return name.substr(0, name.find(".so")); }

Version major_or_series(const Version& cuda) { return cuda.first(cuda.part(0) >= 11 ? 1 : 2); }

bool is_for(const LibraryNeed& need, const Version& cuda) {
  return need.toolkits.empty() ||
         std::ranges::any_of(need.toolkits, [&](auto& each) { return each.agrees_with(cuda); });
}

/// "libnvrtc.so.11.2" for nvrtc and 11.
std::string soname_of(const std::string& stem, const Version& cuda) {
  const Component& component = *component_meant_by(stem);
  const std::string* entry = find_first(component.sonames, [&](const std::string& each) {
    return contains(toolkits_with(component, leading_version(each)), cuda);
  });
  return fmt::format("lib{}.so.{}", stem,
                     (entry != nullptr ? leading_version(*entry) : cuda).str());
}

/// A folder that may have a library.
struct Supplier {
  std::string title;
  Path file;
  std::optional<Install> install{};
};

class RuntimeFinder {
 public:
  explicit RuntimeFinder(const RuntimeInput& input)
      : m_input(&input),
        m_wheels(input.python ? wheel_libraries(*input.python) : std::map<std::string, Path>()) {
    for (const auto& [name, file] : m_wheels) {
      if (name.starts_with("libcudart.so.")) {
        m_wheels_cuda = major_or_series(read_library_name(name).number);
      }
    }
  }

  RuntimeLibraries find_all() {
    RuntimeLibraries all;
    for (const std::string& user : distinct(m_input->needs, &LibraryNeed::user)) {
      const LibraryNeeds needs =
          filtered(m_input->needs, [&](auto& each) { return each.user == user; });
      append(all, one_of_each(find_for(needs, choose_cuda(needs))));
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
      for (const RuntimeLibrary& companion : companions_of(RuntimeLibrary(all[index]))) {
        const auto is_same = [&](const RuntimeLibrary& each) {
          return each.need.name == companion.need.name && each.need.user == companion.need.user &&
                 each.need.kind <= companion.need.kind &&
                 (!each.supplier.empty() || companion.supplier.empty());
        };
        all.insert(all.end(), std::ranges::any_of(all, is_same) ? 0 : 1, companion);
      }
    }
    return all;
  }

 private:
  const Loader& loader_for(const LibraryNeed& need) {
    return m_loaders.try_emplace(need.origin, m_input->situation.variables, need.origin)
        .first->second;
  }

  const std::vector<Install>& installs() {
    return m_installs ? *m_installs : m_installs.emplace(m_input->situation.root.all_installs());
  }

  bool runs(const Version& cuda, const std::optional<Version>& cudnn = {}) const {
    return cuda.empty() ||
           obstacles_to_running(cuda, cudnn, m_input->selection, m_input->judge()).empty();
  }

  std::vector<Supplier> suppliers_of(const LibraryNeed& need, const Version& cuda) {
    std::vector<Supplier> suppliers;
    for (const Install& install : installs()) {
      const Path file = install.prefix / "lib64" / need.name;
      const bool is_toolkit = install.package == &toolkit_package();
      const Version& served = is_toolkit ? install.name.version : install.name.cuda;
      if (is_file(file) && (m_input->selection.selects(install) ||
                            (served.agrees_with(cuda) && (install.package->name != "cudnn" ||
                                                          runs(cuda, install.name.version))))) {
        suppliers.push_back({install.title(), file, install});
      }
    }
    const auto others = std::ranges::stable_partition(
        suppliers, [&](const Supplier& each) { return m_input->selection.selects(*each.install); });
    // One process holds one library of a name, so a package has to share that of the wheels.
    if (m_wheels.contains(need.name) && (need.is_pythons || m_wheels_cuda.agrees_with(cuda) ||
                                         toolkits_with(need.name).size() == 1)) {
      suppliers.insert(need.is_pythons ? suppliers.begin() : others.begin(),
                       {"the wheels in " + m_input->situation.display(m_input->python->prefix),
                        m_wheels.at(need.name)});
    }
    return suppliers;
  }

  RuntimeLibrary find(const LibraryNeed& need, const Version& cuda) {
    RuntimeLibrary library{need, is_driver_library(need.name) ? Version() : cuda};
    const Loader& loader = loader_for(need);
    const bool is_in_wheels = need.is_pythons && m_wheels.contains(need.name);
    if (const auto file = is_in_wheels ? loader.resolve_on_paths(need.name, need.paths)
                                       : loader.resolve(need.name, need.paths)) {
      const Path real = real_path(*file);
      library.file = is_in_wheels && real == real_path(m_wheels.at(need.name))
                         ? m_wheels.at(need.name)
                         : *file;
      library.lacking = symbols_lacking_in(real, need.symbols);
      return library;
    }
    // WSL and containers have only the driver's name with a number.
    if (const auto driver =
            need.name == "libcuda.so" ? loader.resolve("libcuda.so.1") : std::nullopt) {
      return {need, {}, *driver, "the driver"};
    }
    const std::vector<Supplier> suppliers =
        is_driver_library(need.name) ? std::vector<Supplier>() : suppliers_of(need, cuda);
    for (const auto& [title, file, install] : suppliers) {
      if (Symbols lacking = symbols_lacking_in(file, need.symbols);
          lacking.empty() || is_in_wheels) {
        library = {need, cuda, file, title, install, std::move(lacking)};
        // Such a package has its own way to its wheels.
        const PythonModule* module = is_in_wheels ? module_in(need.user) : nullptr;
        library.need.kind =
            module != nullptr && module->is_self_contained ? NeedKind::optional : need.kind;
        return library;
      }
    }
    if (!suppliers.empty()) {
      const auto& [title, file, install] = suppliers.front();
      library = m_input->takes_any ? RuntimeLibrary{need, cuda, file, title, install} : library;
      library.lacking = symbols_lacking_in(file, need.symbols);
    }
    return library;
  }

  RuntimeLibraries find_for(const LibraryNeeds& needs, const Version& cuda) {
    RuntimeLibraries libraries;
    for (const LibraryNeed& need : needs) {
      if (is_for(need, cuda)) {
        libraries.push_back(find(need, cuda));
      } else if (need.kind == NeedKind::at_start) {
        libraries.push_back(find(need, major_or_series(need.toolkits.back())));
      }
    }
    return libraries;
  }

  /// Two majors in one process can break a program that tries the newer first.
  Version choose_cuda(const LibraryNeeds& needs) {
    const auto is_telling = [](const LibraryNeed& each) { return !each.toolkits.empty(); };
    const LibraryNeeds telling = filtered(needs, is_telling);
    const auto& toolkit = m_input->selection.toolkit.install;
    Version preferred = !m_wheels_cuda.empty() && needs.front().is_pythons ? m_wheels_cuda
                        : toolkit ? major_or_series(toolkit->name.version)
                                  : m_wheels_cuda;
    if (telling.empty()) {
      return preferred;
    }
    const NeedKind firmest = std::ranges::min(telling, {}, &LibraryNeed::kind).kind;
    std::vector<Version> majors;
    for (const LibraryNeed& need :
         filtered(telling, [&](auto& each) { return each.kind == firmest; })) {
      append(majors, collect(need.toolkits, major_or_series));
    }
    majors = distinct(majors);
    const auto merit = [&](const Version& cuda) {
      const RuntimeLibraries found =
          find_for(filtered(telling, [&](auto& each) { return each.kind == firmest; }), cuda);
      const bool fits =
          firmest != NeedKind::at_start ||
          std::ranges::all_of(found, [&](auto& each) { return is_for(each.need, cuda); });
      return std::tuple(
          fits, runs(cuda),
          std::ranges::all_of(found,
                              [](auto& each) {
                                return is_driver_library(each.need.name) ||
                                       (!each.file.empty() && each.supplier.empty());
                              }),
          std::ranges::none_of(
              found,
              [](auto& each) { return !is_driver_library(each.need.name) && each.file.empty(); }),
          cuda == preferred, cuda);
    };
    return majors.size() == 1 ? majors.front()
                              : std::get<Version>(std::ranges::max(collect(majors, merit)));
  }

  /// A file that holds the names of several releases takes the first that it finds.
  static RuntimeLibraries one_of_each(const RuntimeLibraries& libraries) {
    const auto merit = [](const RuntimeLibrary& each) {
      return std::tuple(each.need.kind <= NeedKind::linked, !each.file.empty(),
                        each.supplier.empty(), read_library_name(each.need.name).number);
    };
    return filtered(libraries, [&](const RuntimeLibrary& library) {
      return library.need.kind <= NeedKind::linked || is_driver_library(library.need.name) ||
             std::ranges::none_of(libraries, [&](const RuntimeLibrary& other) {
               return other.need.name != library.need.name &&
                      stem_of_library(other.need.name) == stem_of_library(library.need.name) &&
                      merit(other) > merit(library);
             });
    });
  }

  /// The parts of its own release, and what it loads of other libraries.
  RuntimeLibraries companions_of(const RuntimeLibrary& library) {
    const std::string owner =
        is_driver_library(library.need.name) ? "" : read_library_name(library.need.name).owner;
    const Package* package = find_package(owner);
    const bool is_ours = !library.supplier.empty() || library.is_missing();
    RuntimeLibraries companions;
    const auto add = [&](const std::string& name, NeedKind kind) {
      LibraryNeed need = library.need;
      need.name = name;
      need.kind = std::max(kind, need.kind);
      need.symbols.clear();
      need.paths = {};
      const Path beside = library.file.parent_path() / name;
      companions.push_back(
          !library.supplier.empty() && is_file(beside)
              ? RuntimeLibrary{need, library.cuda, beside, library.supplier, library.install}
              : find(need, library.cuda));
      companions.back().is_companion = true;
    };
    if (package != nullptr && !package->opened_libraries.empty() && library.cuda.part(0) >= 11 &&
        read_library_name(library.need.name).number >= Version(package->opened_libraries.front()) &&
        !library.is_companion) {
      for (const std::string& stem : std::span(package->opened_libraries).subspan(1)) {
        add(soname_of(stem, library.cuda), is_ours ? NeedKind::by_name : NeedKind::optional);
      }
    }
    if (owner.empty() || library.supplier.empty()) {
      return companions;
    }
    look_into_elf(library.file, [&](const Elf& elf) {
      for (const std::string& name : linkage_of(elf).needed) {
        if (is_nvidia_library(name) && !is_driver_library(name)) {
          add(name, NeedKind::at_start);
        }
      }
    });
    // These open their parts by name.
    for (const std::string& name : package != nullptr || owner == "cuda_nvrtc"
                                       ? list_directory(library.file.parent_path(), "lib")
                                       : Strings()) {
      if (const auto [its, number] = read_library_name(name);
          its == owner && !number.empty() &&
          (package != nullptr ? number.size() == 1
                              : number.size() == 2 && contains_text(name, "-builtins.so"))) {
        add(name, NeedKind::by_name);
      }
    }
    return companions;
  }

  const RuntimeInput* m_input;
  std::map<std::string, Path> m_wheels;
  Version m_wheels_cuda;
  std::map<Path, Loader> m_loaders;
  std::optional<std::vector<Install>> m_installs;
};

}  // namespace

bool RuntimeLibrary::is_missing() const {
  return file.empty() && need.kind != NeedKind::optional && !is_driver_library(need.name) &&
         !read_library_name(need.name).owner.empty();
}

RuntimeLibraries find_runtime_libraries(const RuntimeInput& input) {
  return input.needs.empty() ? RuntimeLibraries() : RuntimeFinder(input).find_all();
}

}  // namespace cudaenv
