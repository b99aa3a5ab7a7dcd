#pragma once

#include <unordered_set>

#include "cudaenv/base/files.hpp"

namespace cudaenv {

/// The source files that an earlier `run` found to have no include that matters. One that has not
/// changed since need not be read again.
class PlainSources {
 public:
  /// With no `cache`, nothing is known or kept. `context` is all else that decides what matters.
  PlainSources(Path cache, const std::string& context);

  /// Calls `read` unless the file is known to be plain. That returns whether it is.
  void read_unless_known(const std::string& file, const std::function<bool()>& read);
  /// Writes only what has changed, and never fails.
  void save() const;

 private:
  Path m_cache;
  std::string m_heading;
  std::string m_earlier;
  std::unordered_set<std::string_view> m_known;  ///< The lines of `m_earlier`.
  std::string m_found;
};

}  // namespace cudaenv
