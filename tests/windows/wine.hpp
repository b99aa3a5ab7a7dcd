#pragma once

#include "support/testing.hpp"
#include "support/windows_redist.hpp"

namespace cudaenv::test {

/// A sandbox whose `cudaenv` is the one from the zip for Windows, under wine. `cudaenv`'s folder
/// has blanks and letters of no one code page in its name. `shim NAME` runs a shim.
class WineBox : public Sandbox {
 public:
  WineBox();

  /// Without wine or the zip, it has reported the test as skipped.
  bool is_ready() const { return !m_stand_in.empty(); }
  Path own_root() const { return home() / "R\u00e9mi & \u65e5\u672c (x86)/.cudaenv"; }
  Path installed(const std::string& folder) const { return own_root() / "versions" / folder; }
  /// The bytes of tests/fixtures/windows/stand_in.cpp.
  const std::string& stand_in() const { return m_stand_in; }

  void offer(const std::string& version, const Components& extra = {}) const;
  void offer_cudnn(const std::string& version) const;
  /// As `output`, in lines without their carriage returns.
  Strings lines(const std::string& script) const;

 private:
  std::string m_stand_in;
};

/// As Windows programs under wine name it.
std::string on_drive(const Path& path);

}  // namespace cudaenv::test
