#pragma once

#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// What a shim starts.
struct ShimTarget {
  std::string program;
  std::string ccbin;  ///< As in an Environment.
  Variables variables;
};

/// Keeps a shim's target with every lookup that led to it. It trusts no time stamp: the target
/// counts only while each of those lookups, made again, has the same answer.
class ShimCache {
 public:
  /// For the program `name`, called in `directory` through `executable`, a shim of `root`.
  ShimCache(const Root& root, const Path& executable, const std::string& name,
            const Path& directory);

  /// The kept target, or else the one that `choose` returns.
  ShimTarget target(Variables variables,
                    const std::function<ShimTarget(const Variables&)>& choose) const;

 private:
  std::string header_for(std::string_view body) const;
  std::optional<ShimTarget> load(Variables& variables) const;
  void save(const ShimTarget& target, const Variables& before, const std::string& lookups) const;

  const Root* m_root;
  std::size_t m_key;
  std::string m_file;
};

}  // namespace cudaenv
