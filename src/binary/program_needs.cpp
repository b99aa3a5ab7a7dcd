#include "cudaenv/binary/library_needs.hpp"
#include "cudaenv/model/library_name.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_most_files = 2000;

bool is_c_runtime(const std::string& name) {
  const std::string stem = name.substr(0, name.find('.'));
  return stem.starts_with("ld-linux") ||
         contains(std::array{"libc", "libm", "libdl", "librt", "libpthread", "libstdc++",
                             "libgcc_s", "libgomp", "libz"},
                  stem);
}

bool is_the_systems(const Path& file) {
  return matches_any(file, {"/usr/lib*", "/lib*", "/usr/bin/*", "/bin/*"});
}

/// "ggml" for libggml-base.so.0.
std::string family_of(const Path& file) {
  const std::string name = file.filename();
  const std::size_t start = name.starts_with("lib") ? 3 : 0;
  return name.substr(start, name.find_first_of("-_.") - start);
}

/// Follows a program's libraries as the loader would, and then looks for its plug-ins.
class ProgramReader {
 public:
  ProgramReader(LibraryNeed base, const Variables& variables)
      : m_base(std::move(base)), m_loader(variables, m_base.origin) {}

  void read(const Path& file, NeedKind kind, const std::vector<Path>& inherited) {
    if (m_read.size() >= k_most_files || !m_read.insert(real_path(file)).second) {
      return;
    }
    look_into_elf(file, [&](const Elf& elf) {
      const Linkage linkage = linkage_of(elf);
      // The system's MPI and codecs name CUDA's libraries, and do without them.
      const Strings opened = is_the_systems(file) ? Strings() : names_opened_by(elf);
      LibraryNeed base = m_base;
      base.kind = kind;
      base.file = file;
      base.paths = search_paths_of(file, linkage, inherited);
      add_needs(m_needs, FileNeeds::of(elf, opened), base);
      if (kind == NeedKind::at_start) {
        note_own(file, base.paths, opened);
      }
      for (const std::string& name : linkage.needed) {
        const bool is_followed =
            !is_c_runtime(name) && !is_driver_library(name) &&
            (!is_nvidia_library(name) || read_library_name(name).owner.empty());
        if (const auto library = is_followed ? m_loader.resolve(name, base.paths) : std::nullopt) {
          read(*library, kind, base.paths.rpath);
        }
      }
    });
  }

  void read_plug_ins(const Path& program) {
    for (const Path& folder : std::vector(m_folders)) {
      read_plug_ins_in(folder, false, 0);
    }
    for (const std::string& name : distinct(Strings{program.filename(), family_of(program)})) {
      read_plug_ins_in(m_base.origin.parent_path() / "lib" / name, true, 0);
    }
  }

  /// `takes_all` in a folder that is there for plug-ins; elsewhere the name has to tell.
  void read_plug_ins_in(const Path& folder, bool takes_all, int depth) {
    constexpr int k_deepest = 6;
    for (const auto& [name, type] : list_entries(folder)) {
      if (type == FolderEntry::Type::folder) {
        if (depth < k_deepest &&
            (takes_all || matches_any(lowercase(name), {"plugin*", "backend*", "runtimes"}))) {
          read_plug_ins_in(folder / name, true, depth + 1);
        }
      } else if (is_plug_in(name, takes_all)) {
        // It may have been given its own folder to find its libraries in.
        std::vector<Path> inherited = m_rpath;
        inherited.insert(inherited.end(), takes_all ? 1 : 0, folder);
        read(folder / name, contains_text(name, "tensorrt") ? NeedKind::optional : NeedKind::linked,
             inherited);
      }
    }
  }

  const LibraryNeeds& needs() const { return m_needs; }

 private:
  void note_own(const Path& file, const SearchPaths& paths, const Strings& opened) {
    if (m_read.size() == 1) {
      m_rpath = paths.rpath;
    }
    if (is_the_systems(file)) {
      return;
    }
    add_unique(m_families, family_of(file));
    m_opened.insert(opened.begin(), opened.end());
    std::vector<Path> folders = paths.runpath.empty() ? paths.rpath : paths.runpath;
    folders.push_back(file.parent_path());
    for (const Path& folder : collect(folders, real_path)) {
      if (!folder.empty() && !is_the_systems(folder)) {
        add_unique(m_folders, folder);
      }
    }
  }

  bool is_plug_in(const std::string& name, bool takes_all) const {
    if ((!contains_text(name, ".so") && !name.ends_with(".node")) ||
        (is_nvidia_library(name) && !read_library_name(name).owner.empty())) {
      return false;
    }
    const bool is_for_gpus =
        matches_any(lowercase(name), {"*cuda*", "*cublas*", "*cudnn*", "*gpu*"});
    return takes_all || m_opened.contains(name) ||
           (is_for_gpus && contains(m_families, family_of(name)));
  }

  LibraryNeed m_base;
  Loader m_loader;
  LibraryNeeds m_needs;
  std::set<Path> m_read;
  std::set<std::string> m_opened;
  Strings m_families;
  std::vector<Path> m_folders;
  std::vector<Path> m_rpath;
};

}  // namespace

LibraryNeeds needs_of_program(const Path& program, const std::string& title,
                              const Variables& variables) {
  const Path real = real_path(program);
  ProgramReader reader(
      {.name = "", .kind = {}, .user = title, .file = {}, .origin = real.parent_path()}, variables);
  reader.read(real, NeedKind::at_start, {});
  reader.read_plug_ins(real);
  return reader.needs();
}

LibraryNeeds needs_of_node_modules(const Situation& situation) {
  Path folder = situation.directory;
  while (folder.has_filename() && !is_folder(folder / "node_modules")) {
    folder = folder.parent_path();
  }
  folder = folder / "node_modules";
  Strings names = list_directory(folder);
  for (const std::string& scope : list_directory(folder, "@")) {
    append(names,
           collect(list_directory(folder / scope), [&](auto& each) { return scope + "/" + each; }));
  }
  LibraryNeeds needs;
  for (const std::string& name : names) {
    if (matches_any(name, {"*cuda", "*-gpu", "onnxruntime-node"})) {
      ProgramReader reader({.name = "", .kind = {}, .user = printable(name), .file = {}},
                           situation.variables);
      reader.read_plug_ins_in(folder / name, true, 0);
      append(needs, reader.needs());
    }
  }
  return needs;
}

}  // namespace cudaenv
