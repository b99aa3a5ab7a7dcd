#pragma once

#include "cudaenv/store/root.hpp"

namespace cudaenv {

struct Setting {
  std::string value;
  std::string origin;  ///< The variable, or the file and line, for messages.
};

/// The root's `config` file, each key overruled by its variable: `mirror` by CUDAENV_MIRROR.
class Settings {
 public:
  Settings(const Root& root, const Variables& variables);

  std::optional<Setting> get(const std::string& key) const;

 private:
  std::map<std::string, Setting> m_settings;
};

}  // namespace cudaenv
