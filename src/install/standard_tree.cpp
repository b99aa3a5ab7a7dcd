#include "cudaenv/install/standard_tree.hpp"

#include <map>

namespace cudaenv {
namespace {

void link_within(const Path& tree, const Path& link, const Path& target) {
  if (!is_present(tree / link) && !fs::is_symlink(tree / link.parent_path())) {
    make_directories((tree / link).parent_path());
    fs::create_symlink(target.lexically_relative(link.parent_path()), tree / link);
  }
}

/// A file may be a hard link into conda's cache, so it is replaced and never written to.
void rewrite(const Path& file, std::string (*edit)(const std::string&)) {
  if (const auto content = fs::is_symlink(file) ? std::nullopt : read_file(file)) {
    replace_file(file, edit(*content));
  }
}

std::string relocatable_pkg_config(const std::string& content) {
  Strings lines = split(content, '\n');
  for (std::string& line : lines) {
    if (line.starts_with("cudaroot=")) {
      line = "cudaroot=${pcfiledir}/../../../..";
    }
  }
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
    if (!matches_glob(lowercase(folder), "*sanitizer") &&
        !lowercase(folder).starts_with("nsight")) {
      continue;
    }
    for (const char* name : {"compute-sanitizer", "ncu", "ncu-ui", "nsys", "nsys-ui"}) {
      if (const auto tool = find_tool(tree / folder, name)) {
        link_within(tree, Path("bin") / name, tool->lexically_relative(tree));
      }
    }
  }
}

void complete_toolkit(const Path& tree, const Plan& plan, const Platform& platform) {
  const Path target = Path("targets") / platform.target;
  make_directories(tree / target / "include");
  make_directories(tree / target / "lib");
  link_within(tree, "include", target / "include");
  link_within(tree, "lib64", target / "lib");
  link_within(tree, "lib", target / "lib");
  if (is_file(tree / target / "include/cupti.h")) {
    link_within(tree, "extras/CUPTI/include", target / "include");
    link_within(tree, "extras/CUPTI/lib64", target / "lib");
  }
  link_tools(tree);
  if (const Path cicc = tree / "nvvm/bin/cicc"; is_file(cicc) && !is_program(cicc)) {
    fs::permissions(cicc, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  }
  for (const std::string& name : list_directory(tree / target / "lib/pkgconfig")) {
    rewrite(tree / target / "lib/pkgconfig" / name, relocatable_pkg_config);
  }
  if (plan.name.provenance == Provenance::conda) {
    rewrite(tree / "bin/nvcc.profile", unpatch_nvcc_profile);
  }
}

}  // namespace

void complete_tree(const Path& tree, const Plan& plan, const Platform& platform) {
  if (plan.package->is_toolkit()) {
    complete_toolkit(tree, plan, platform);
  } else {
    make_directories(tree / "include");
    make_directories(tree / "lib");
    link_within(tree, "lib64", "lib");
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
