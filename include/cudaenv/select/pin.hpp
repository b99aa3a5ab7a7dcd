#pragma once

#include "cudaenv/base/files.hpp"
#include "cudaenv/model/component_choice.hpp"
#include "cudaenv/model/request.hpp"

namespace cudaenv {

inline constexpr std::string_view k_pin_name = ".cuda-version";

/// A `.cuda-version` or a root's `version` file. It is untrusted, so it can hold nothing but
/// versions, component names and fixed words.
struct Pin {
  Path file;
  Specs requests;
  ComponentChoice components;
  bool library_path = true;
};

/// Where a project file could stand for `directory`, the nearest first.
std::vector<Path> pin_candidates(const Path& directory);

/// Errors name the file and the line.
Pin parse_pin(std::string_view text, const Path& file);
std::optional<Pin> read_pin(const Path& file);

/// Changes the requests in a pin file and keeps its other lines and comments.
class PinEditor {
 public:
  explicit PinEditor(Path file);

  void set(const Request& request);
  void remove(const Package& package);
  /// Turns the package's request into a comment, so that it is dropped but not lost.
  void comment_out(const Request& request, const std::string& reason);

  /// Throws if a line that was kept is faulty.
  Pin result() const;
  /// Writes the file, or removes it if nothing at all is left.
  void save() const;

 private:
  /// Puts `replacement` in place of the package's request; returns whether there was one.
  bool replace(const Package& package, const std::optional<Request>& replacement);
  std::string text() const;

  Path m_file;
  Strings m_lines;
  std::string m_line_end = "\n";
};

}  // namespace cudaenv
