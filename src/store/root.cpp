#include "cudaenv/store/root.hpp"

#include <tuple>

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/store/file_versions.hpp"
#include "cudaenv/store/settings.hpp"
#include "cudaenv/store/venv.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_arrival_file = ".cudaenv/arrival";

// conda has no release numbers, so toolkits compete by series before their origin counts.
auto rank(const Install& install) {
  const InstallName& name = install.name;
  return std::tuple(
      install.package->traits().is_cuda_release ? name.version.series() : name.version,
      name.provenance, name.version, name.cuda);
}

/// How the names of a request's matches start, so that a shim parses no others.
std::string name_prefix(const Request& request) {
  const Version& version = request.version();
  // cuQuantum's second number may have a leading zero.
  return version.size() >= 2 && request.package().traits().is_cuda_release
             ? fmt::format("{}.{}", version.part(0), version.part(1))
         : version.empty() ? ""
                           : std::to_string(version.part(0));
}

std::string versions_of(const Root& root, const Package& package) {
  return name_in(root.path().native(), "versions/" + package.name);
}

Install with_original(Install install) {
  const bool may_point = !k_own_system.is_posix && install.name.origin().is_adopted;
  if (const Strings lines =
          may_point ? split(read_or_empty(install.prefix / k_original_file), '\n') : Strings();
      lines.size() > 1 && lines[0] == "schema 1") {
    install.pointer = std::exchange(install.prefix, lines[1]);
  }
  return install;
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

std::string Install::change_of_original() const {
  if (!name.origin().is_adopted) {
    return {};
  }
  const Path library = prefix / "lib" / ("lib" + package->file_stem() + ".so");
  if (package->kind == Kind::library && !is_file(library) && is_link(library)) {
    return "gone";
  }
  // pip and apt put a later release in the same files.
  auto now = package->traits().is_cuda_release
                 ? header_version(prefix / "include")
                 : library_header_version(*package, prefix / "include");
  if (!now && package->kind == Kind::library) {
    now = version_of_wheel_with(*package, real_path(library));
  }
  return now && !now->agrees_with(name.version) ? "now " + now->str() : "";
}

void Arrival::write(const Path& tree) const {
  replace_file(tree / k_arrival_file,
               fmt::format("schema 1\n{} {}\n", is_automatic ? "automatic" : "named", number));
}

Arrival Install::arrival() const {
  const auto lines = parse_lines(shared ? "" : read_or_empty(folder() / k_arrival_file));
  return lines.empty() ? Arrival()
                       : Arrival{parse_number(lines.back().value).value_or(0),
                                 lines.back().key == "automatic"};
}

std::string Install::shortcoming() const {
  if (const std::string change = change_of_original(); !change.empty()) {
    return "the linked original is " + change;
  }
  if (!is_runtime_only()) {
    return {};
  }
  return lost_nvcc().empty() ? "runtime only" : "the linked original is gone";
}

Root::Root(const Path& path) : m_path((absolute_path(path) / "").lexically_normal().parent_path()) {
  if (contains(m_path.native(), k_list_separator) || contains(m_path.native(), '\n')) {
    throw Error(k_bad_setting,
                "cudaenv's folder {} contains a {} or a line break, so it cannot go on PATH",
                excerpt(m_path.string()), k_list_separator_name)
        .with_hint("set CUDAENV_ROOT to another folder");
  }
}

Root Root::own(const Variables& variables) {
  const std::string given = value_of(variables, "CUDAENV_ROOT");
  if (given.empty()) {
    return Root(home_directory(variables) / default_root_name(variables));
  }
  return Root(given.starts_with("~/") ? home_directory(variables) / given.substr(2) : Path(given));
}

Root Root::locate(const Variables& variables) { return own(variables).with_sites(variables); }

Root Root::with_sites(const Variables& variables) const {
  Root root = *this;
  root.m_sites.clear();
  root.m_config_text = std::make_shared<std::optional<std::string>>();
  const Setting setting = site_setting(root, variables);
  for (const std::string& folder : split(setting.value, k_list_separator)) {
    if (!folder.empty() && !Path(folder).is_absolute()) {
      throw with_setting_origin(
          Error(k_bad_setting, "the site root {} is not an absolute path", excerpt(folder))
              .with_hint("start it with {}, and separate several with {}s",
                         k_own_system.absolute_path_start, k_list_separator_name),
          setting);
    }
    if (!folder.empty() && Root(folder).path() != m_path) {
      root.m_sites.emplace_back(folder);
    }
  }
  return root;
}

std::vector<Error> Root::absent_sites() const {
  std::vector<Error> warnings;
  for (const Root& site : m_sites) {
    if (!is_folder(site.path() / "versions")) {
      warnings.push_back(
          Error(k_bad_setting, "the site root {} {}", site.path().string(),
                is_folder(site.path()) ? "has no installs" : "is missing or cannot be read")
              .with_hint("mount it, or stop using it: unset CUDAENV_SITE_ROOTS, or run `cudaenv "
                         "config unset site-roots`"));
    }
  }
  return warnings;
}

const std::string& Root::config_text() const {
  if (!*m_config_text) {
    try {
      *m_config_text = read_typed_file(config_file()).value_or("");
    } catch (const Error& error) {
      // Another user's is private where it holds a password, and their shims must still work.
      const auto entry = entry_at(config_file());
      if (error.is(k_bad_file) || !entry || entry->is_this_users) {
        throw;
      }
      m_config_text->emplace();
    }
  }
  return **m_config_text;
}

std::vector<Path> Root::version_files() const {
  std::vector<Path> files{version_file()};
  std::ranges::transform(m_sites, std::back_inserter(files), &Root::version_file);
  return files;
}

Path Root::shims_for_path() const {
  const auto has_shims = [](const Root& root) {
    return is_file(root.shims() / k_own_system.shim_binary);
  };
  const Root* site = find_first(m_sites, has_shims);
  return site == nullptr || has_shims(*this) ? shims() : site->shims();
}

std::optional<Install> Root::find(const Package& package, const InstallName& name) const {
  const std::vector<Install> all = installs(package, name.str());
  const Install* found = find_by(all, name, &Install::name);
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

Install Root::install(const Package& package, const InstallName& name) const {
  return {&package, name, name_in(versions_of(*this, package), name.str())};
}

std::vector<Install> Root::installs(const Package& package, std::string_view prefix) const {
  std::vector<Install> found;
  for (const std::string& folder : list_directory(versions_of(*this, package), prefix)) {
    if (const auto name = InstallName::parse(folder)) {
      found.push_back(with_original(install(package, *name)));
    }
  }
  for (const Root& site : m_sites) {
    for (Install& offered : site.installs(package, prefix)) {
      if (!contains(found, offered.name, &Install::name)) {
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
    append(all, installs(package));
  }
  return all;
}

std::vector<Install> Root::matching(const Request& request) const {
  std::vector<Install> found = installs(request.package(), name_prefix(request));
  std::erase_if(found, [&](const Install& each) { return !request.matches(each.name); });
  if (found.size() > 1) {
    std::map<Path, Arrival> arrivals;
    const auto number_of = [&](const Install& each) {
      const Arrival& arrival = arrivals[each.prefix] = each.arrival();
      // The libraries for a prebuilt program have no claim on a request.
      return arrival.is_automatic && each.is_runtime_only() ? UINT64_MAX : arrival.number;
    };
    const std::uint64_t first = std::ranges::min(collect(found, number_of));
    for (Install& each : found) {
      each.yields = arrivals[each.prefix].is_automatic &&
                    (arrivals[each.prefix].number > first || each.is_runtime_only());
    }
    std::ranges::stable_sort(found, {}, [&](auto& each) {
      return std::pair(each.yields && each.is_runtime_only(),
                       each.yields ? arrivals[each.prefix].number : 0);
    });
  }
  // A full name selects exactly, whatever else it matches.
  std::ranges::stable_partition(
      found, [&](const Install& each) { return each.name == request.pattern(); });
  return found;
}

Error suggesting_an_install(const Error& error, const Request& request,
                            const std::vector<Install>& installs) {
  const auto versions = collect(installs, [](const Install& each) { return each.name.version; });
  const auto meant = nearest_version(request.version(), versions);
  return meant ? error.with_hint("did you mean `{}`?", request.package().spec(meant->str()))
               : error;
}

Strings names_of(const std::vector<Install>& installs) {
  return collect(installs, [](const Install& install) { return install.name.str(); });
}

bool is_shim(const Path& program) {
  const Path real = real_path(program);
  return real.filename() == k_own_system.shim_binary ||
         is_alias(real, real.parent_path() / k_own_system.shim_binary);
}

std::string Situation::display(const Path& path) const {
  const std::string home = Path(value_of(variables, k_home_variable));
  std::string_view rest = path.native();
  const bool is_at_home = home.size() > 1 && consume(rest, home + "/");
  return printable(native_text((is_at_home ? "~/" : "") + std::string(rest)));
}

Path home_directory(const Variables& variables) {
  if (std::string home = value_of(variables, k_home_variable); !home.empty()) {
    return home;
  }
  if (const auto home = recorded_home()) {
    return *home;
  }
  throw Error(k_bad_setting, "{} is not set", k_home_variable)
      .with_hint("set {}, or set CUDAENV_ROOT to cudaenv's folder", k_home_variable);
}

}  // namespace cudaenv
