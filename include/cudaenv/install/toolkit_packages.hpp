#pragma once

#include "cudaenv/install/layouts.hpp"
#include "cudaenv/install/local_pieces.hpp"

namespace cudaenv {

/// One toolkit, put together from any number of wheels, .debs or .rpms, NVIDIA's or Debian's.
class ToolkitPackages {
 public:
  ToolkitPackages(const Plan& wanted, const Path& tree, const Platform& platform);

  /// Where a package's member goes in the package's own folder, if it is a part of a toolkit.
  Placement place(const std::string& member) const;
  /// Takes what `place` has put into `folder`. Returns whether there was anything.
  bool take(const Path& folder);
  /// Nothing if no package had a part. Throws if they make no toolkit.
  std::optional<Piece> finish(const Path& first_file);

 private:
  Piece m_piece;
  MemberFilter m_filter;
  Platform m_platform;
  Layout m_layout;
};

}  // namespace cudaenv
