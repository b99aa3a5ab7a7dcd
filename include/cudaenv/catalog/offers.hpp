#pragma once

#include "cudaenv/catalog/source.hpp"

namespace cudaenv {

struct Listing {
  std::string source;
  std::vector<Release> releases;
};

/// No Error, so that nothing takes it for a source's answer.
struct NeedsSource : std::exception {};

/// What can be fetched. This class stands for being offline: it answers that a source is needed.
class Offers {
 public:
  Offers() = default;
  Offers(const Offers&) = delete;
  Offers& operator=(const Offers&) = delete;
  virtual ~Offers() = default;

  /// The names of the sources that may be asked.
  virtual Strings order() const { throw NeedsSource(); }
  virtual bool carries(const Package& /*package*/) const { throw NeedsSource(); }
  /// With no source in reach, the last list that one gave, and a warning.
  virtual Listing list(const Package& /*package*/) { throw NeedsSource(); }
  /// Without `fall_back`, only the first source that carries the package is asked.
  virtual Plan plan(const Want& /*want*/, bool /*fall_back*/) { throw NeedsSource(); }
  /// The source of an install. A suffix names it whatever the settings say; without one, this
  /// throws if they leave it out.
  virtual Source& source_of(const InstallName& /*name*/) const { throw NeedsSource(); }
  virtual std::string title_for(const Package& /*package*/) const { throw NeedsSource(); }
};

}  // namespace cudaenv
