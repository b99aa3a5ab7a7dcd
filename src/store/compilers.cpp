#include "cudaenv/store/compilers.hpp"

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/store/file_versions.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

std::optional<std::uint64_t> number_after(std::string_view line, std::string_view lead) {
  const std::size_t at = line.find(lead);
  if (at == std::string_view::npos) {
    return std::nullopt;
  }
  line.remove_prefix(at + lead.size());
  return parse_number(line.substr(0, line.find_first_not_of("0123456789")));
}

Version gcc_limit(std::string_view condition) {
  const auto major = number_after(condition, "__GNUC__ > ");
  const auto minor = number_after(condition, "__GNUC_MINOR__ > ");
  return !major ? Version()
                : Version(minor ? fmt::format("{}.{}", *major, *minor) : std::to_string(*major));
}

/// From the `#if` lines that guard the header's last `#error` about each compiler.
CompilerLimits limits_in(std::string_view header) {
  const auto line_at = [&](std::size_t start) {
    return header.substr(start, header.find('\n', start) - start);
  };
  std::string_view gcc_condition;
  std::string_view clang_condition;
  std::size_t guard = 0;
  // Every shim reads this, and one pass from `#` to `#` is the quickest.
  for (auto at = header.find('#', 1); at != header.npos; at = header.find('#', at + 1)) {
    const std::string_view directive = header.substr(at - 1);
    if (directive.starts_with("\n#if")) {
      guard = at;
    } else if (directive.starts_with("\n#error")) {
      const std::string_view error = line_at(at);
      const auto complaint = error.substr(std::min(error.find("unsupported "), error.size()));
      if (complaint.starts_with("unsupported GNU")) {
        gcc_condition = line_at(guard);
      } else if (complaint.starts_with("unsupported clang")) {
        clang_condition = line_at(guard);
      }
    }
  }
  const auto too_new = number_after(clang_condition, "__clang_major__ >= ");
  return {gcc_limit(gcc_condition), too_new ? Version(std::to_string(*too_new - 1)) : Version()};
}

/// gcc keeps its own files in <prefix>/lib/gcc/<target>/<version>.
std::vector<Version> versions_beside(const Path& program) {
  std::vector<Version> versions;
  const Path folder = program.parent_path().parent_path() / "lib/gcc";
  for (const std::string& target : list_directory(folder)) {
    for (const std::string& name : list_directory(folder / target)) {
      if (const auto version = Version::parse(name)) {
        add_unique(versions, *version);
      }
    }
  }
  return versions;
}

std::optional<Version> number_in_name(const Path& program) {
  const std::string name = program.filename();
  return Version::parse(name.substr(name.rfind('-') + 1));
}

/// The file behind a program's links, or the first link if that says enough, as g++-12 does.
/// Nothing if there is none, or it is only a compiler cache.
std::optional<Path> real_compiler(const std::string& name) {
  if (!is_program(name)) {
    return std::nullopt;
  }
  const Path program = name;

  const Path first = link_target(program);
  Path real = first.empty() ? program : program.parent_path() / first;
  if (!first.empty() && !number_in_name(real)) {
    real = follow_links(real);
  }
  return real.filename() == "ccache" ? std::nullopt : std::optional(std::move(real));
}

/// Told from the files around the program where possible, so that a shim starts no process.
std::optional<Version> gcc_version(const Path& program, const Path& real,
                                   const Variables& variables) {
  if (auto numbered = number_in_name(real)) {
    return numbered;
  }
  if (const auto beside = versions_beside(real_path(real)); beside.size() == 1) {
    return beside.front();
  }
  return ask_version(program, variables);
}

/// The folder that cudaenv puts on PATH, where something has kept it from taking it off again.
bool is_stand_in(const std::string& folder) {
  return folder.ends_with("/toolchain/bin") && is_file(folder + "/../include/bits/mathcalls.h");
}

void add_gccs_in(const Path& folder, const Variables& variables, std::vector<Compiler>& found) {
  for (const std::string& name : list_directory(folder, "g++")) {
    if (name == "g++" || matches_glob(name, "g++-[0-9]*")) {
      const auto real = real_compiler(folder / name);
      if (const auto version = real ? gcc_version(folder / name, *real, variables) : std::nullopt) {
        found.push_back({folder / name, *version});
      }
    }
  }
}

std::optional<NamedCompiler> users_own_compiler(const Variables& variables) {
  for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    const Strings words = split_words(replace_all(value_of(variables, name), "=", " "));
    for (std::size_t index = 0; index + 1 < words.size(); ++index) {
      if (words[index] == "-ccbin" || words[index] == "--compiler-bindir") {
        return NamedCompiler{words[index + 1], false, name};
      }
    }
  }
  for (const char* name : {"CUDAHOSTCXX", "NVCC_CCBIN"}) {
    if (const std::string value = value_of(variables, name); !value.empty()) {
      return NamedCompiler{value, false, name};
    }
  }
  return std::nullopt;
}

}  // namespace

CompilerLimits read_compiler_limits(const Path& toolkit_prefix) {
  // The header is the same there, but nvcc takes only Visual Studio's compiler.
  if (!k_own_system.uses_gcc) {
    return {};
  }
  auto header = read_file(name_in(toolkit_prefix.native(), "include/crt/host_config.h"));
  if (!header) {
    header = read_file(toolkit_prefix / "include/host_config.h");
  }
  return header ? limits_in(*header) : CompilerLimits();
}

std::optional<Compiler> find_gcc(const std::string& name, const Variables& variables) {
  for (const std::string& folder : contains(name, '/') ? Strings{""} : list_in(variables, "PATH")) {
    const std::string program = name_in(folder, name);

    if (const auto real = is_stand_in(folder) ? std::nullopt : real_compiler(program)) {
      const bool is_clang = contains_text(real->filename().string(), "clang");
      const auto version = is_clang ? std::nullopt : gcc_version(program, *real, variables);
      return version ? std::optional(Compiler{program, *version}) : std::nullopt;
    }
  }
  return std::nullopt;
}

Path c_compiler_beside(const Path& cxx) {
  const Path real = follow_links(cxx);
  // Beside a plain g++, gcc may be a link to another version.
  for (const Path& known : {cxx.filename() == "g++" ? real : cxx, real}) {
    const std::string name = known.filename();
    Path cc = known.parent_path() / replace_all(replace_all(name, "g++", "gcc"), "c++", "cc");
    if (cc != known && is_program(cc)) {
      return cc;
    }
  }
  return {};
}

std::uint32_t libstdcxx_of_gcc(std::uint32_t major) {
  constexpr std::array<std::uint32_t, 7> k_from_7{24, 25, 28, 28, 29, 30, 32};
  return major > 13 ? major + 19 : k_from_7.at(std::max(major, 7U) - 7);
}

std::optional<std::uint32_t> gcc_of_system_libstdcxx(const Platform& platform) {
  Version newest;
  for (const Path& folder :
       {Path("/usr/lib") / platform.debian_triplet, Path("/usr/lib64"), Path("/usr/lib")}) {
    newest = std::max(newest, newest_library_version(folder, "libstdc++"));
  }
  std::uint32_t major = 6;
  while (libstdcxx_of_gcc(major + 1) <= std::min(newest.part(2), 99U)) {
    ++major;
  }
  return newest.size() == 3 && is_native_linux(platform) ? std::optional(major) : std::nullopt;
}

std::vector<Compiler> installed_gccs(const Variables& variables) {
  std::vector<Compiler> found;
  std::vector<Path> searched;
  for (const std::string& folder : list_in(variables, "PATH")) {
    // /bin is /usr/bin on most systems, and among the largest folders there are.
    const Path real = folder.starts_with('/') ? real_path(folder) : Path();
    if (!real.empty() && !contains(searched, real) && !is_stand_in(folder)) {
      searched.push_back(real);
      add_gccs_in(folder, variables, found);
    }
  }
  const Path toolsets = system_root(variables) / "opt/rh";
  for (const std::string& toolset : list_directory(toolsets)) {
    add_gccs_in(toolsets / toolset / "root/usr/bin", variables, found);
  }
  std::ranges::stable_sort(found, std::greater(), &Compiler::version);
  return found;
}

std::vector<Compiler> find_gccs(GccRank rank, const Root& root, const Variables& variables) {
  std::optional<Compiler> found;
  switch (rank) {
    case GccRank::setting:
      if (const auto named = named_compiler(root, variables); named && named->is_setting) {
        found = find_gcc(named->name, variables);
      }
      break;
    case GccRank::usual:
      // nvcc compiles with gcc, and links with g++.
      if (const auto cxx = find_gcc("g++", variables), cc = find_gcc("gcc", variables); cxx && cc) {
        found = {cxx->program, std::max(cxx->version, cc->version)};
      }
      break;
    case GccRank::cxx: found = find_gcc(value_of(variables, "CXX"), variables); break;
    case GccRank::other: return installed_gccs(variables);
    case GccRank::managed:
      return collect(root.matching({gcc_package(), "latest"}), [](const Install& gcc) {
        return Compiler{gcc.prefix / "bin/g++", gcc.name.version};
      });
  }
  return found && (rank != GccRank::cxx || found->program.is_absolute()) ? std::vector{*found}
                                                                         : std::vector<Compiler>();
}

std::optional<NamedCompiler> named_compiler(const Root& root, const Variables& variables) {
  if (auto own = users_own_compiler(variables)) {
    return own;
  }
  const auto setting = Settings(root, variables).get("host-compiler");
  if (!setting || setting->value == "off") {
    return setting ? std::optional(NamedCompiler{"", true}) : std::nullopt;
  }
  const auto program = find_program(setting->value, variables);
  if (!program || !program->is_absolute()) {
    throw with_setting_origin(
        Error(k_bad_setting, "there is no compiler {}", excerpt(setting->value))
            .with_hint("give host-compiler a name on PATH, a full path, or `off`"),
        *setting);
  }
  return NamedCompiler{*program, true, setting->origin};
}

std::optional<Version> ask_version(const Path& compiler, const Variables& variables) {
  const Command question{
      {compiler, "-dumpfullversion", "-dumpversion"}, variables, std::chrono::seconds(5)};
  return unless_failing([&] { return Version::parse(trim(run_process(question).output)); });
}

}  // namespace cudaenv
