#include "cudaenv/binary/site_scan.hpp"

#include "cudaenv/base/parallel.hpp"
#include "cudaenv/model/library_name.hpp"
#include "cudaenv/model/python_packages.hpp"
#include "cudaenv/store/link_folder.hpp"

namespace cudaenv {
namespace {

bool is_bundled_library(const std::string& name) {
  // auditwheel puts a hash into the name: libcudnn-74a4c495.so.9.1.0.
  return is_nvidia_library(name) &&
         !read_library_name(name.substr(0, name.find_first_of("-.")) + ".so").owner.empty();
}

void find_libraries(const Path& site, const std::string& folder, Strings& found) {
  constexpr std::ptrdiff_t k_deepest = 16;
  for (const auto& [name, type] : list_entries(site / folder)) {
    const bool is_package =
        folder.empty() && type == FolderEntry::Type::link && is_folder(site / name);
    if (name.find_first_of("\t\n") != name.npos) {
      continue;
    }
    if (type != FolderEntry::Type::folder && !is_package) {
      if (name.ends_with(".so") || contains_text(name, ".so.")) {
        found.push_back(folder + name);
      }
    } else if (name != "__pycache__" && name != "include" && !name.ends_with("-info") &&
               std::ranges::count(folder, '/') < k_deepest &&
               !contains(k_wheel_folders, folder + name) && folder + name != "nvidia") {
      find_libraries(site, folder + name + "/", found);
    }
  }
}

SiteScan read_site(const Path& site) {
  Strings paths;
  find_libraries(site, "", paths);
  std::vector<FileNeeds> files(paths.size());
  in_parallel(paths.size(), available_cores(), [&](std::size_t index) {
    const std::string& path = paths[index];
    const PythonModule* module = module_in(path.substr(0, path.find('/')));
    look_into_elf(is_bundled_library(Path(path).filename()) ? Path() : site / path,
                  [&](const Elf& elf) {
                    files[index] = FileNeeds::of(elf, module != nullptr && module->is_self_contained
                                                          ? Strings()
                                                          : names_opened_by(elf));
                  });
  });
  SiteScan scan;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    if (!files[index].empty() || is_bundled_library(Path(paths[index]).filename())) {
      scan.emplace(paths[index], std::move(files[index]));
    }
  }
  return scan;
}

/// A line for each file, with tabs between its fields. The last are each a library and its symbols.
std::string text_of(const SiteScan& scan) {
  std::string text;
  for (const auto& [path, file] : scan) {
    Strings fields{join(file.linkage.needed, " "), join(file.opened, " "),
                   join(file.linkage.rpath, ":"), join(file.linkage.runpath, ":")};
    for (const auto& [library, symbols] : file.imports) {
      fields.push_back(library + " " + join({symbols.begin(), symbols.end()}, " "));
    }
    text += path + "\t" + join(collect(fields, printable), "\t") + "\n";
  }
  return text;
}

SiteScan parse_scan(std::string_view text) {
  SiteScan scan;
  for (const std::string_view line : split_at_any(text, "\n")) {
    Strings fields = split(line, '\t');
    fields.resize(std::max<std::size_t>(fields.size(), 5));
    FileNeeds& file =
        scan[fields[0]] = {{split_words(fields[1]), split(fields[3], ':'), split(fields[4], ':')},
                           split_words(fields[2])};
    for (const std::string& field : std::span(fields).subspan(5)) {
      if (const Strings words = split_words(field); !words.empty()) {
        file.imports[words.front()] = {words.begin() + 1, words.end()};
      }
    }
  }
  return scan;
}

/// Every installer makes a package's records anew, which changes the site's own time.
std::string header_for(const Path& site) {
  const FileIdentity identity = identify_file(site);
  return fmt::format("schema 1\n{} {} {} {}\n", identity.marks[1], identity.marks[2],
                     identity.marks[3], fingerprint(join(list_directory(site), "/")));
}

}  // namespace

SiteScan scan_site(const Path& site, const Situation& situation) {
  const std::vector<Path> folders = writable_folders(situation);
  if (folders.empty()) {
    return read_site(site);
  }
  const Path cache = folders.front() / "cache/sources" / (fingerprint(site.string()) + "-site");
  const std::string header = header_for(site);
  const std::string earlier = read_or_empty(cache);
  if (std::string_view text = earlier; consume(text, header)) {
    return parse_scan(text);
  }
  SiteScan scan = read_site(site);
  unless_failing([&] {
    make_directories(cache.parent_path());
    replace_file(cache, header + text_of(scan));
  });
  return scan;
}

}  // namespace cudaenv
