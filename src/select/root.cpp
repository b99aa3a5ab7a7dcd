#include "cudaenv/select/root.hpp"

#include <unistd.h>

#include <tuple>

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/select/platform.hpp"
#include "cudaenv/select/settings.hpp"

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

/// How the names of a request's matches start, so that a shim parses no others.
std::string name_prefix(const Version& version) {
  return version.size() >= 2 ? fmt::format("{}.{}", version.part(0), version.part(1))
         : version.empty()   ? ""
                             : std::to_string(version.part(0));
}

Path root_path(const Variables& variables) {
  const std::string given = value_of(variables, "CUDAENV_ROOT");
  if (!given.empty()) {
    return given.starts_with("~/") ? home_directory(variables) / given.substr(2) : Path(given);
  }
  const Platform platform = detect_platform(variables);
  return home_directory(variables) /
         (platform.is_x86_64() ? ".cudaenv" : ".cudaenv-" + platform.name);
}

Setting site_setting(const Root& root, const Variables& variables) {
  try {
    return Settings(root, variables).get("site-roots").value_or(Setting());
  } catch (const Error&) {
    // Whatever needs the settings, or might have found a toolkit through them, names the fault.
    return {value_of(variables, "CUDAENV_SITE_ROOTS"), "CUDAENV_SITE_ROOTS"};
  }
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
  return Root(root_path(variables)).with_sites(variables);
}

Root Root::with_sites(const Variables& variables) const {
  Root root(m_path);
  const Setting setting = site_setting(root, variables);
  for (const std::string& folder : split(setting.value, ':')) {
    if (!folder.empty() && !folder.starts_with('/')) {
      throw Error("the site root {} is not an absolute path", excerpt(folder))
          .with_hint("start it with /, and separate several with colons")
          .in(setting.origin);
    }
    if (!folder.empty() && Root(folder).path() != m_path) {
      root.m_sites.emplace_back(folder);
    }
  }
  return root;
}

const std::string& Root::config_text() const {
  if (!*m_config_text) {
    *m_config_text = read_typed_file(config_file()).value_or("");
  }
  return **m_config_text;
}

std::vector<Path> Root::version_files() const {
  std::vector<Path> files{version_file()};
  std::ranges::transform(m_sites, std::back_inserter(files), &Root::version_file);
  return files;
}

Path Root::shims_for_path() const {
  const auto has_shims = [](const Root& root) { return is_file(root.shims() / k_shim_binary); };
  const auto site = std::ranges::find_if(m_sites, has_shims);
  return site == m_sites.end() || has_shims(*this) ? shims() : site->shims();
}

std::optional<Install> Root::find(const Package& package, const InstallName& name) const {
  const std::vector<Install> all = installs(package);
  const auto found = std::ranges::find(all, name, &Install::name);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

Install Root::install(const Package& package, const InstallName& name) const {
  return {&package, name, m_path / "versions" / package.name / name.str()};
}

std::vector<Install> Root::installs(const Package& package, std::string_view prefix) const {
  std::vector<Install> found;
  for (const std::string& folder : list_directory(m_path / "versions" / package.name, prefix)) {
    if (const auto name = InstallName::parse(folder)) {
      found.push_back(install(package, *name));
    }
  }
  for (const Root& site : m_sites) {
    for (Install& offered : site.installs(package, prefix)) {
      if (std::ranges::find(found, offered.name, &Install::name) == found.end()) {
        offered.shared = true;
        found.push_back(offered);
      }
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
  std::vector<Install> found = installs(request.package(), name_prefix(request.version()));
  std::erase_if(found, [&](const Install& each) { return !request.matches(each.name); });
  // A full name selects exactly, whatever else it matches.
  std::ranges::stable_partition(
      found, [&](const Install& each) { return each.name == request.pattern(); });
  return found;
}

Error suggesting_an_install(const Error& error, const Request& request,
                            const std::vector<Install>& installs) {
  std::vector<Version> versions;
  for (const Install& install : installs) {
    versions.push_back(install.name.version);
  }
  const auto meant = nearest_version(request.version(), versions);
  return meant ? error.with_hint("did you mean `{}`?", request.package().spec(meant->str()))
               : error;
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
