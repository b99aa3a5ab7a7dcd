#include "cudaenv/select/host_compiler.hpp"

#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/compilers.hpp"
#include "cudaenv/store/toolchain_folder.hpp"

namespace cudaenv {
namespace {

Variables users_variables(const Situation& situation) {
  Variables users = deactivate(situation.variables);
  if (!is_set(users, "PATH")) {
    users["PATH"] = k_default_path;
  }
  return users;
}

void put_first(Environment& environment, const Path& folder) {
  Strings& path = environment.leading_entries["PATH"];
  std::erase(path, folder.string());
  path.insert(path.begin(), folder);
}

void tell_nvcc(Environment& environment, const std::string& cxx, const Install& toolkit,
               const Situation& situation) {
  environment.values["CUDAHOSTCXX"] = cxx;
  // NVCC_PREPEND_FLAGS came with 11.5, and is split at blanks.
  if (toolkit.name.version < Version("11.5") || split_words(cxx).size() > 1) {
    // Only then do the shims go first, because only they can add an argument.
    environment.ccbin = cxx;
    Strings& path = environment.leading_entries["PATH"];
    std::iter_swap(path.end() - 2, path.end() - 1);
  } else {
    const std::string flags = value_of(deactivate(situation.variables), "NVCC_PREPEND_FLAGS");
    environment.values["NVCC_PREPEND_FLAGS"] = trim("-ccbin=" + cxx + " " + flags);
  }
}

/// A tree may lack the overlay, and not be this user's to change.
void add_missing_overlay(Environment& environment, const Install& toolkit, const Root& root) {
  const auto glibc = Version::parse(glibc_version());
  if (needs_glibc_overlay(toolkit.name.version) && (!glibc || *glibc >= Version("2.41")) &&
      !is_file(name_in(name_in(toolkit.prefix.native(), "include"), k_glibc_overlay)) &&
      is_file(toolkit.prefix / "include/math_functions.h")) {
    if (const Path folder = find_toolchain_folder(root); !folder.empty()) {
      environment.leading_entries["CPATH"].push_back(folder / "include");
    }
  }
}

}  // namespace

CompilerChoice choose_compiler(const Version& limit, const Install* selected_gcc,
                               const Situation& situation) {
  const Variables users = users_variables(situation);
  const auto named = named_compiler(situation.root, users);
  const auto selected =
      selected_gcc != nullptr ? std::optional(selected_gcc->name.version) : std::nullopt;
  const auto find = [&](GccRank rank) { return find_gccs(rank, situation.root, users); };
  const auto usual_fits = [&] {
    const auto fits = [&](const Version& gcc) { return is_admitted(gcc, limit); };
    return selected ? fits(*selected)
                    : std::ranges::any_of(find(GccRank::usual), fits, &Compiler::version);
  };
  if (named && (named->name.empty() || named->origin.ends_with("_FLAGS"))) {
    return {limit};
  }
  const bool names_gcc = named && !limit.empty() && find_gcc(named->name, users);
  if (named && !named->is_setting) {
    // Only CMake reads CUDAHOSTCXX, and only a recent nvcc NVCC_CCBIN.
    return {limit, names_gcc && !usual_fits() ? named->name : ""};
  }
  const Path setting = named ? named->name : "";
  if (limit.empty() || (named && !names_gcc)) {
    return {limit, setting};
  }
  const auto chosen = choose_gcc(limit, selected, find);
  if (!chosen || chosen->first == GccRank::usual) {
    return {limit, chosen ? "" : setting, false, !chosen};
  }
  return {limit, chosen->second.program, chosen->first != GccRank::setting || !usual_fits()};
}

void add_gcc(Environment& environment, const Path& cxx, const Situation& situation) {
  const Variables users = users_variables(situation);
  const Path cc = c_compiler_beside(cxx);
  for (const auto& [name, program] : {std::pair("CC", cc), {"CXX", cxx}}) {
    // make would split a path at its blanks; PATH leads to the same program.
    if (value_of(users, name).empty() && !program.empty()) {
      environment.values[name] = split_words(program.string()).size() == 1 ? program.string()
                                 : name == std::string_view("CC")          ? "gcc"
                                                                           : "g++";
    }
  }
  const Path tree = cxx.parent_path().parent_path();
  if (is_folder(tree / "binutils")) {
    if (!find_program("ar", users)) {
      put_first(environment, tree / "binutils");
    }
    put_first(environment, cxx.parent_path());
  } else if (const Path folder = find_toolchain_folder(situation.root); !folder.empty()) {
    environment.values["CUDAENV_CC"] = cc.empty() ? cxx : cc;
    environment.values["CUDAENV_CXX"] = cxx;
    put_first(environment, folder / "bin");
  }
}

void add_toolchain(Environment& environment, const Selection& selection,
                   const Situation& situation) {
  const Install& toolkit = selection.toolkit.install.value();
  const CompilerChoice choice =
      selection.compiler ? *selection.compiler
                         : choose_compiler(read_compiler_limits(toolkit.prefix).gcc,
                                           selection.install_of(gcc_package()), situation);
  if (!choice.cxx.empty()) {
    tell_nvcc(environment, choice.cxx, toolkit, situation);
  }
  if (choice.is_for_all) {
    add_gcc(environment, choice.cxx, situation);
  }
  if (!choice.limit.empty()) {
    add_missing_overlay(environment, toolkit, situation.root);
  }
}

}  // namespace cudaenv
