#include "cudaenv/select/root.hpp"

#include <unistd.h>

#include <tuple>

#include "cudaenv/base/error.hpp"
#include "cudaenv/select/platform.hpp"

namespace cudaenv {
namespace {

// conda has no release numbers, so toolkits compete by series before their origin counts.
auto rank(const Install& install) {
  const InstallName& name = install.name;
  return std::tuple(install.package->is_toolkit() ? name.version.series() : name.version,
                    name.provenance, name.version, name.cuda);
}

// Read directly because a static program cannot load the name-service modules.
std::optional<Path> home_from_password_file(uid_t user) {
  for (const std::string& line : split(read_file("/etc/passwd").value_or(""), '\n')) {
    const Strings fields = split(line, ':');
    if (fields.size() > 5 && fields[2] == std::to_string(user)) {
      return fields[5];
    }
  }
  return std::nullopt;
}

}  // namespace

std::string Install::shortcoming() const {
  if (!is_runtime_only()) {
    return {};
  }
  return fs::is_symlink(nvcc()) ? "its original is gone" : "runtime only";
}

Root::Root(const Path& path) : m_path((fs::absolute(path) / "").lexically_normal().parent_path()) {
  if (m_path.string().find_first_of(":\n") != std::string::npos) {
    throw Error("the root {} holds a colon or a line break, so it cannot go on PATH",
                excerpt(m_path.string()))
        .with_hint("set CUDAENV_ROOT to another folder");
  }
}

Root Root::locate(const Variables& variables) {
  const std::string given = value_of(variables, "CUDAENV_ROOT");
  if (given.starts_with("~/")) {
    return Root(home_directory(variables) / given.substr(2));
  }
  if (!given.empty()) {
    return Root(given);
  }
  const Platform platform = detect_platform(variables);
  return Root(home_directory(variables) /
              (platform.is_x86_64() ? ".cudaenv" : ".cudaenv-" + platform.name));
}

Install Root::install(const Package& package, const InstallName& name) const {
  return {&package, name, m_path / "versions" / package.name / name.str()};
}

std::vector<Install> Root::installs(const Package& package) const {
  std::vector<Install> found;
  for (const std::string& folder : list_directory(m_path / "versions" / package.name)) {
    if (const auto name = InstallName::parse(folder)) {
      found.push_back(install(package, *name));
    }
  }
  std::ranges::sort(found, std::greater(), rank);
  return found;
}

std::vector<Install> Root::all_installs() const {
  std::vector<Install> all;
  for (const Package& package : all_packages()) {
    std::ranges::move(installs(package), std::back_inserter(all));
  }
  return all;
}

std::vector<Install> Root::matching(const Request& request) const {
  std::vector<Install> found = installs(request.package());
  std::erase_if(found, [&](const Install& each) { return !request.matches(each.name); });
  // A full name selects exactly, whatever else it matches.
  std::ranges::stable_partition(
      found, [&](const Install& each) { return each.name == request.pattern(); });
  return found;
}

Path home_directory(const Variables& variables) {
  if (std::string home = value_of(variables, "HOME"); !home.empty()) {
    return home;
  }
  if (const auto home = home_from_password_file(::getuid())) {
    return *home;
  }
  throw Error("HOME is not set").with_hint("set HOME, or set CUDAENV_ROOT to cudaenv's folder");
}

}  // namespace cudaenv
