#pragma once

#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/select/pin.hpp"

namespace cudaenv {

/// Changes the requests and components in a pin file, and keeps its other lines and comments.
class PinEditor {
 public:
  explicit PinEditor(Path file);

  void set(const Request& request);
  void remove(const Package& package);
  /// Sets the profile, if there is one, and adds to what `with` names.
  void add(const ComponentChoice& components);
  /// Turns the package's request into a comment, so that it is dropped but not lost.
  void comment_out(const Request& request, const std::string& reason);

  /// Throws if a line that was kept is faulty.
  Pin result() const;
  /// Makes the changes to the file as it is by now, and removes it if nothing at all is left.
  void save() const;

 private:
  struct Edit {
    const Package* package;
    std::optional<Request> replacement{};
    std::string comment{};
  };

  void apply(const Edit& edit);
  /// Puts `value` after the key in the last line that has it, or else in a new one.
  void rewrite(const std::string& key, const std::function<std::string(const std::string&)>& value);
  /// Puts `replacement` in place of the package's request; returns whether there was one.
  bool replace(const Package& package, const std::optional<Request>& replacement);

  Path m_file;
  TypedLines m_content;
  std::vector<Edit> m_edits;
  ComponentChoice m_added;
};

}  // namespace cudaenv
