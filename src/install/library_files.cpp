#include "cudaenv/install/library_files.hpp"

#include "cudaenv/install/tree_shape.hpp"
#include "cudaenv/store/windows_folders.hpp"

namespace cudaenv {
namespace {

bool is_header(const std::string& name) { return name.ends_with(".h") || name.ends_with(".hpp"); }

bool is_library(const std::string& name) {
  static const Strings k_patterns = split_words(k_own_system.library_patterns);
  return matches_any(name, k_patterns);
}

/// `cudnn_v7.h` gives `cudnn.h`, and `libcudnn_static_v7.a` gives `libcudnn_static.a`.
std::optional<std::string> without_major_suffix(const std::string& name) {
  const std::string stem = Path(name).stem();
  const std::size_t mark = stem.rfind("_v");
  if (mark == std::string::npos || !parse_number(stem.substr(mark + 2))) {
    return std::nullopt;
  }
  return stem.substr(0, mark) + Path(name).extension().string();
}

bool is_usual_folder(const std::string& name) {
  return contains(Strings{"include", "lib", "lib64", "bin", "share", "targets"}, name);
}

/// lib/12/ and Debian's lib/libcutensor/12/ hold the build for one CUDA. Nothing for another's.
Placement without_variant_folder(Strings parts, const Package& library, const Version& cuda) {
  const bool is_named = parts.size() > 3 && contains_text(lowercase(parts[1]), library.name);
  const std::size_t at = is_named ? 2 : 1;
  if (const auto built_for = parts.size() > at + 1 ? Version::parse(parts[at]) : std::nullopt) {
    if (*built_for != cuda && !(cuda.empty() && parts[0] == "include")) {
      return std::nullopt;
    }
    parts.erase(parts.begin() + 1, parts.begin() + static_cast<std::ptrdiff_t>(at) + 1);
  }
  return join(parts, "/");
}

/// `parts` is a path from the library's root.
Placement place_in_library(Strings parts, const Package& library, const Version& cuda) {
  if (parts.front() == "targets") {
    parts.erase(parts.begin(), parts.begin() + std::min<std::ptrdiff_t>(2, std::ssize(parts)));
  }
  if (parts.size() > 2 && matches_glob(parts[1], "*-linux-gnu")) {
    parts.erase(parts.begin() + 1);
  }
  if (parts.empty() ||
      matches_any(join(parts, "/"), {"info/*", "etc/*", "bin/.*", ".cudaenv*", "activate*",
                                     "*__init__.py", "*__pycache__/*"})) {
    return std::nullopt;
  }
  if (parts.front() == "lib64" || contains(library.driver_folders, parts.front())) {
    parts.front() = "lib";
  }
  if (parts.size() == 1 && (is_header(parts[0]) || is_library(parts[0]))) {
    parts.insert(parts.begin(), is_header(parts[0]) ? "include" : "lib");
  }
  return contains(Strings{"include", "lib", "bin"}, parts[0])
             ? without_variant_folder(parts, library, cuda)
             : join(parts, "/");
}

std::string relocatable(const std::string& pkg_config) {
  Strings lines = split(pkg_config, '\n');
  for (std::string& line : lines) {
    for (const auto& [key, value] : {std::pair("prefix=", ""),
                                     {"exec_prefix=", ""},
                                     {"libdir=", "/lib"},
                                     {"includedir=", "/include"}}) {
      line = line.starts_with(key) ? fmt::format("{}${{pcfiledir}}/../..{}", key, value) : line;
    }
  }
  return join(lines, "\n");
}

void complete_pkg_config(const Path& tree, const Plan& plan) {
  const Path folder = tree / "lib/pkgconfig";
  for (const std::string& name : is_link(folder) ? Strings() : list_directory(folder)) {
    write_file(folder / name, relocatable(read_file(folder / name).value_or("")));
  }
  const Package& library = *plan.package;
  if (const Path own = folder / (library.name + ".pc");
      !is_present(own) && !is_link(folder) && library.kind == Kind::library) {
    make_directories(folder);
    write_file(own, relocatable(fmt::format(
                        "libdir=\nincludedir=\n\nName: {0}\nDescription: {0}\nVersion: {1}\n"
                        "Libs: -L${{libdir}} -l{2}\nCflags: -I${{includedir}}\n",
                        library.title, plan.name.version.str(), library.file_stem())));
  }
}

}  // namespace

// The longest name wins: libcutensornet is cuQuantum's.
const Package* library_owning(const std::string& file_name) {
  const Package* owner = nullptr;
  std::size_t longest = 0;
  for (const Package& package : all_packages()) {
    for (const std::string& stem : package.file_stems) {
      if (stem.size() > longest &&
          ((is_header(file_name) && file_name.starts_with(stem)) ||
           (is_library(file_name) && file_name.starts_with(k_own_system.library_prefix + stem)))) {
        owner = &package;
        longest = stem.size();
      }
    }
  }
  return owner;
}

std::string library_root_in(const Path& folder, const Package& library) {
  std::map<std::string, int> files_below{{"", 0}};
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    Strings parts = split(Path(entry.path().lexically_relative(folder)).string(), '/');
    if (library_owning(parts.back()) == &library && !contains_text(join(parts, "/"), "samples")) {
      parts.erase(std::find_if(parts.begin(), parts.end() - 1, is_usual_folder), parts.end());
      ++files_below[join(parts, "/") + (parts.empty() ? "" : "/")];
    }
  }
  return std::ranges::max_element(files_below, {}, [](const auto& root) { return root.second; })
      ->first;
}

Layout library_layout(const Package& library, const Version& cuda,
                      const std::optional<std::string>& root) {
  return [&library, cuda, root](const std::string& member) -> Placement {
    const std::string name = Path(member).filename();
    if ((is_licence_name(name) || name == "copyright") && !is_header(name)) {
      return matches_any(member, {"info/recipe/*", "*/samples/*"})
                 ? std::nullopt
                 : Placement(licence_path(library.name, name));
    }
    std::string_view path = member;
    const Head head(member);
    const bool has_top = !head.rest.empty() && !is_usual_folder(head.first);
    if (!consume(path, root.value_or(has_top ? head.first + "/" : "")) || path.empty()) {
      return std::nullopt;
    }
    return place_in_library(split(path, '/'), library, cuda);
  };
}

void add_plain_names(const Path& tree, const Path& folder) {
  for (const std::string& name : list_directory(tree / folder)) {
    if (const std::size_t mark = name.find(".so."); mark != std::string::npos) {
      link_within(tree, folder / name.substr(0, mark + 3), folder / name);
    }
  }
}

void complete_library(const Path& tree, const Plan& plan) {
  for (const Path folder : {"include", "lib"}) {
    make_directories(tree / folder);
    for (const std::string& name : list_directory(tree / folder)) {
      if (const auto plain = without_major_suffix(name)) {
        link_within(tree, folder / *plain, folder / name);
      }
    }
  }
  add_plain_names(tree, "lib");
  link_within(tree, "lib64", "lib");
  complete_pkg_config(tree, plan);
}

bool has_shared_library(const Path& tree) {
  if (k_own_system.uses_dlls) {
    return !dll_folders(tree).empty();
  }
  return std::ranges::any_of(list_directory(tree / "lib"), [&](const std::string& name) {
    return !name.ends_with(".a") && is_file(tree / "lib" / name);
  });
}

Version served_toolkits(const Package& library, const Version& version, const Version& cuda) {
  if (cuda == Version("10")) {
    return Version("10.2");
  }
  const bool whole_major = cuda.part(0) >= 11 && version >= library.one_series_before;
  return cuda.first(whole_major ? 1 : 2);
}

}  // namespace cudaenv
