#pragma once

#include "cudaenv/base/files.hpp"

namespace cudaenv {

/// Something that a front, or the path map, has done or seen. `run` reports it after its command.
struct Event {
  /// The journal has the letter.
  enum class Kind : char {
    mapped = 'p',          ///< A standard path.
    retargeted = 't',      ///< What the call asked for, which would not have run.
    dropped = 'd',         ///< A target that the toolkit lacks.
    not_retargeted = 'u',  ///< A source that does not compile for the GPU.
    old_source = 's',      ///< The virtual architecture that old code has got.
    compiler = 'c',        ///< A `-ccbin` that has given way.
    header = 'h',
    option = 'o',
    run_path = 'r',
    installed = 'i',      ///< A component.
    not_installed = 'n',  ///< One that could not be had.
    lacked = 'l',         ///< The same, where a call has failed for it that was no mere test.
    other_nvcc = 'x',
    unmapped = 'm',  ///< The nvcc at a standard path, where no path map was loaded.
    failed = 'f',    ///< The errors of a call.
  };

  Kind kind;
  std::string text;

  bool operator==(const Event&) const = default;
};
using Events = std::vector<Event>;

/// One write, so that parallel calls do not mix. It never fails, and an empty path is no journal.
void add_to_journal(const Path& journal, const Events& events);
Events read_journal(const Path& journal);
/// Where the events of installs go. Every call reads those, and no others.
inline Path supply_journal(const Path& journal) {
  return journal.empty() ? journal : Path(journal.string() + ".supply");
}
/// Each text once, in the order in which they came.
Strings texts_of(const Events& events, Event::Kind kind);

}  // namespace cudaenv
