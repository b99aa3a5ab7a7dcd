#pragma once

#include "cudaenv/base/reporter.hpp"
#include "cudaenv/install/file_hashes.hpp"
#include "cudaenv/model/plan.hpp"
#include "cudaenv/model/platform.hpp"

namespace cudaenv {

/// A local file, or one package inside it, unpacked. A toolkit's pieces have the standard layout;
/// a library's keep their own until it is known which build they are.
struct Piece {
  enum class Form : std::uint8_t { toolkit, patch, component, library };

  Form form = Form::library;
  const Package* package = nullptr;
  Path file;  ///< As the user named it.
  Path tree;
  Archive archive{};
  /// Names and texts that may state its version and its CUDA, the most trustworthy first.
  Strings clues{};
  bool is_plain_tar = false;  ///< The form that the catalog has hashes for.
};

/// Unpacks files and folders of any form that cudaenv takes, told by content, below `scratch`.
/// `wanted` says which components to keep. Errors name the file.
std::vector<Piece> unpack_local_files(const std::vector<Path>& files, const Plan& wanted,
                                      const Path& scratch, const Platform& platform,
                                      FileHashes& hashes, Reporter& reporter);

}  // namespace cudaenv
