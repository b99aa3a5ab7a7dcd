#include "cudaenv/install/tree_shape.hpp"
#include "cudaenv/store/file_versions.hpp"
#include "cudaenv/store/toolchain_folder.hpp"

namespace cudaenv {
namespace {

void rewrite(const Path& file, std::string (*edit)(const std::string&)) {
  if (const auto content = is_link(file) ? std::nullopt : read_file(file)) {
    write_file(file, edit(*content));
  }
}

std::string relocatable_pkg_config(const std::string& content) {
  Strings lines = split(content, '\n');
  const auto is_root = [](const std::string& line) { return line.starts_with("cudaroot="); };
  std::ranges::replace_if(lines, is_root, "cudaroot=${pcfiledir}/../../../..");
  return join(lines, "\n");
}

/// The shallowest program called `name` below `folder`.
std::optional<Path> find_tool(const Path& folder, const std::string& name) {
  std::vector<Path> level{folder};
  for (int depth = 0; depth < 4; ++depth) {
    std::vector<Path> below;
    for (const Path& each : level) {
      if (is_program(each / name)) {
        return each / name;
      }
      for (const std::string& entry : list_directory(each)) {
        if (is_real_folder(each / entry)) {
          below.push_back(each / entry);
        }
      }
    }
    level = std::move(below);
  }
  return std::nullopt;
}

/// Some tools live in folders of their own, and NVIDIA's installer is what puts them in bin.
void link_tools(const Path& tree) {
  for (const std::string& folder : list_directory(tree)) {
    if (!matches_any(lowercase(folder), {"*sanitizer", "nsight*"})) {
      continue;
    }
    for (const char* name : {"compute-sanitizer", "ncu", "ncu-ui", "nsys", "nsys-ui"}) {
      if (const auto tool = find_tool(tree / folder, name)) {
        link_within(tree, Path("bin") / name, tool->lexically_relative(tree));
      }
    }
  }
}

/// Runfiles leave these to their installer.
void write_missing_pkg_config(const Path& lib, const Version& release, const std::string& target) {
  const std::string series = release.series().str();
  for (const std::string folder : {"", "/stubs"}) {
    for (const std::string& name : list_directory(lib.string() + folder)) {
      if (!matches_glob(name, "lib*.so")) {
        continue;
      }
      const std::string library = Path(name.substr(3)).stem();
      const Path file = lib / "pkgconfig" / fmt::format("{}-{}.pc", library, series);
      if (!is_present(file)) {
        make_directories(file.parent_path());
        write_file(file, fmt::format("cudaroot=\nlibdir=${{cudaroot}}/targets/{0}/lib\n"
                                     "includedir=${{cudaroot}}/targets/{0}/include\n\n"
                                     "Name: {1}\nDescription: lib{1} of CUDA {2}\nVersion: {2}\n"
                                     "Libs: -L${{libdir}}{3} -l{1}\nCflags: -I${{includedir}}\n",
                                     target, library, series, folder));
      }
    }
  }
}

/// What is only done to a tree's own files, never through links to an adopted toolkit's.
void mend_unpacked_files(const Path& tree, const Path& target, const Plan& plan) {
  if (is_file(tree / target / "include/cupti.h")) {
    link_within(tree, "extras/CUPTI/include", target / "include");
  }
  if (is_present(tree / target / "lib/libcupti.so")) {
    link_within(tree, "extras/CUPTI/lib64", target / "lib");
  }
  link_tools(tree);
  if (const Path cicc = tree / "nvvm/bin/cicc"; is_file(cicc) && !is_program(cicc)) {
    make_program(cicc);
  }
  if (plan.name.origin().patches_nvcc_profile) {
    rewrite(tree / "bin/nvcc.profile", unpatch_nvcc_profile);
  }
}

}  // namespace

void complete_toolkit(const Path& tree, const Plan& plan, const Platform& platform) {
  if (platform.is_windows()) {
    return;
  }
  const Path target = Path("targets") / platform.target;
  make_directories(tree / target / "include");
  make_directories(tree / target / "lib");
  link_within(tree, "include", target / "include");
  link_within(tree, "lib64", target / "lib");
  link_within(tree, "lib", target / "lib");
  const Path include = tree / target / "include";
  if (needs_glibc_overlay(plan.name.version) && !is_present(include / "bits") &&
      (is_file(include / "crt/math_functions.h") || is_file(include / "math_functions.h"))) {
    write_glibc_overlay(include);
  }
  const bool adopted = plan.name.origin().is_adopted;
  if (!adopted) {
    mend_unpacked_files(tree, target, plan);
  }
  if (adopted || plan.archives.front().packaging == Packaging::runfile) {
    write_missing_pkg_config(tree / target / "lib", plan.name.version, platform.target);
  }
  for (const std::string& name : list_directory(tree / target / "lib/pkgconfig")) {
    rewrite(tree / target / "lib/pkgconfig" / name, relocatable_pkg_config);
  }
}

void link_newest_libraries(const Path& lib) {
  for (const std::string& name : list_directory(lib)) {
    const std::size_t mark = name.find(".so");
    if (mark == std::string::npos || !is_link(lib / name)) {
      continue;
    }
    const std::string library = name.substr(0, mark);
    const Version newest = newest_library_version(lib, library);
    const std::string file = fmt::format("{}.so.{}", library, newest.str());
    const Version soname = version_after(name, ".so.", 1).value_or(Version());
    if (file != name && newest.starts_with(soname.first(1)) && is_file(lib / file) &&
        !is_link(lib / file)) {
      fs::remove(lib / ".link");
      make_link(file, lib / ".link");
      move_path(lib / ".link", lib / name);
    }
  }
}

void link_within(const Path& tree, const Path& link, const Path& target) {
  if (!is_present(tree / link) && !is_link(tree / link.parent_path())) {
    make_directories((tree / link).parent_path());
    make_link(target.lexically_relative(link.parent_path()), tree / link);
  }
}

std::string unpatch_nvcc_profile(const std::string& profile) {
  const std::map<std::string, std::string> original{
      {"TOP", "TOP = $(_HERE_)/.."},
      {"PATH", "PATH += $(TOP)/nvvm/bin:$(_HERE_):"},
      {"INCLUDES", R"(INCLUDES += "-I$(TOP)/$(_TARGET_DIR_)/include" $(_SPACE_))"},
      {"SYSTEM_INCLUDES",
       R"(SYSTEM_INCLUDES += "-isystem" "$(TOP)/$(_TARGET_DIR_)/include/cccl" $(_SPACE_))"},
      {"LIBRARIES",
       R"x(LIBRARIES =+ $(_SPACE_) "-L$(TOP)/$(_TARGET_DIR_)/lib$(_TARGET_SIZE_)/stubs")x"
       R"x( "-L$(TOP)/$(_TARGET_DIR_)/lib$(_TARGET_SIZE_)")x"}};
  Strings lines = split(profile, '\n');
  for (std::string& line : lines) {
    const auto replacement = original.find(line.substr(0, line.find_first_of(" \t+=")));
    line = replacement != original.end() ? replacement->second
                                         : replace_all(line, "$(TOP)/../../", "$(TOP)/");
  }
  return join(lines, "\n");
}

}  // namespace cudaenv
