#pragma once

#include <array>

#include "cudaenv/base/url.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

struct KnownSetting {
  const char* key;
  const char* by_default;  ///< Empty where it then has no value.
  const char* example;
};

inline constexpr std::array k_known_settings{KnownSetting{"mirror", "", "https://HOST/cuda"},
                                             KnownSetting{"source", "nvidia,conda", "conda"},
                                             KnownSetting{"machine", "", "node.json"},
                                             KnownSetting{"site-roots", "", "/opt/cudaenv"},
                                             KnownSetting{"host-compiler", "", "g++-12"},
                                             KnownSetting{"auto-gcc", "on", "off"}};

Strings setting_keys();
/// `site-roots` for that, `site_roots` or CUDAENV_SITE_ROOTS.
std::string setting_key(const std::string& typed);
std::string setting_variable(const std::string& key);

struct Setting {
  std::string value;
  std::string origin;  ///< The variable, or the file and line, for messages.
  std::string key{};
};

/// The root's `config` file, each key overruled by its variable: `mirror` by CUDAENV_MIRROR.
class Settings {
 public:
  Settings(const Root& root, const Variables& variables);

  std::optional<Setting> get(const std::string& key) const;
  /// Empty if there is none.
  Url mirror() const { return get("mirror").value_or(Setting()).value; }

 private:
  std::map<std::string, Setting> m_settings;
};

/// Adds where a faulty setting comes from, and the command that changes it.
Error with_setting_origin(const Error& error, const Setting& setting);

/// Changes one key in `config`, or removes it, and keeps the other lines. Returns whether it was
/// there.
bool write_setting(const Root& root, const std::string& key,
                   const std::optional<std::string>& value);

}  // namespace cudaenv
