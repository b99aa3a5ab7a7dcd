#include "cudaenv/manage/switch/config.hpp"

#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/net/url.hpp"
#include "cudaenv/store/compilers.hpp"

namespace cudaenv {
namespace {

std::string known_key(const std::string& typed) {
  std::string key = setting_key(typed);
  if (!contains(setting_keys(), key)) {
    const Error error = no_such("setting", typed, setting_keys()).suggesting(key, setting_keys());
    throw key == "root" ? error.with_hint("to move cudaenv's folder, set the variable CUDAENV_ROOT")
                        : error;
  }
  return key;
}

/// A path has to mean the same from any other folder.
std::string in_full(const std::string& key, const std::string& value, const World& world) {
  const auto absolute = [&](const std::string& path) -> std::string {
    return path.starts_with("~/") ? home_directory(world.variables) / path.substr(2)
                                  : (world.directory / path).lexically_normal();
  };
  if (key == "site-roots") {
    return as_list(collect(
        filtered(split(value, k_list_separator), std::not_fn(&std::string::empty)), absolute));
  }
  if (key == "mirror" && is_folder(absolute(value))) {
    return file_url(absolute(value));
  }
  const bool is_a_path = key == "machine" ? is_file(absolute(value))
                                          : key == "host-compiler" && Path(value).has_parent_path();
  return is_a_path ? absolute(value) : value;
}

/// Has every reader of a setting read this one alone.
void try_out(const std::string& key, const std::string& value, const World& world) {
  World trial{{Root(k_nowhere), {}, world.directory}, world.reporter, world.own};
  for (const char* name : {k_home_variable, "PATH", "CUDAENV_PLATFORM", "CUDAENV_SYSROOT"}) {
    trial.variables[name] = value_of(world.variables, name);
  }
  const std::string variable = setting_variable(key);
  trial.variables[variable] = value;
  try {
    world.warn_of(trial.root.with_sites(trial.variables).absent_sites());
    const Catalog catalog(trial, "", world.reporter);
    quick_judge(trial);
    named_compiler(trial.root, trial.variables);
    is_auto_gcc_on(trial);
  } catch (const Error& error) {
    Error refusal(k_usage, "{}", replace_all(error.what(), variable + ": ", ""));
    for (const std::string& hint : error.hints()) {
      refusal = contains_text(hint, variable) ? refusal : refusal.with_hint("{}", hint);
    }
    throw refusal;
  }
}

void mention_variable(const std::string& key, const World& world) {
  if (const std::string variable = setting_variable(key);
      !value_of(world.variables, variable).empty()) {
    world.reporter.warn(
        Error(k_bad_setting, "{} is set in this shell, and overrides that setting", variable));
  }
}

}  // namespace

std::vector<Setting> list_settings(const World& world) {
  const Settings settings(world.root, world.variables);
  return collect(k_known_settings, [&](const KnownSetting& known) {
    Setting setting =
        settings.get(known.key).value_or(Setting{known.by_default, "default", known.key});
    if (setting.key == "source" && setting.origin == "default" && settings.get("mirror")) {
      setting.value = origin_of(Provenance::nvidia).name;
    }
    setting.value = setting.key == "mirror" ? settings.mirror().redacted() : setting.value;
    return setting;
  });
}

Setting get_setting(const std::string& key, const World& world) {
  const std::vector<Setting> settings = list_settings(world);
  return *find_by(settings, known_key(key), &Setting::key);
}

void set_setting(const std::string& key, const std::string& value, const World& world) {
  const std::string known = known_key(key);
  if (trim(value).empty()) {
    throw Error(k_usage, "{} needs a value", known)
        .with_hint(
            "give one, as in `cudaenv config set {0} {1}`, or remove the setting with `cudaenv "
            "config unset {0}`",
            known, find_by(k_known_settings, known, &KnownSetting::key)->example);
  }
  const std::string stored = in_full(known, std::string(trim(value)), world);
  try_out(known, stored, world);
  write_setting(world.root, known, stored);
  world.reporter.note(fmt::format("Set {} to {} in {}", known,
                                  known == "mirror" ? Url(stored).redacted() : stored,
                                  world.display(world.root.config_file())));
  mention_variable(known, world);
}

void unset_setting(const std::string& key, const World& world) {
  const std::string file = world.display(world.root.config_file());
  const bool was_there = is_file(world.root.config_file()) &&
                         write_setting(world.root, setting_key(key), std::nullopt);
  world.reporter.note(was_there ? fmt::format("Removed {} from {}", setting_key(key), file)
                                : fmt::format("{} is not set in {}", known_key(key), file));
  mention_variable(setting_key(key), world);
}

}  // namespace cudaenv
