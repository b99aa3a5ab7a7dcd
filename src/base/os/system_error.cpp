#include "cudaenv/base/lookups.hpp"
#include "cudaenv/base/os/file.hpp"

namespace cudaenv {

Error system_error(const char* action, const std::string& subject, const std::error_code& cause) {
  LookupLog::note_unrepeatable();
  const Error error(k_system, "cannot {} {}: {}", action, subject, trim(cause.message()));
  if (means_no_room(cause)) {
    return error.as(k_storage).with_hint(
        "free some disk space, for example with `cudaenv clean` or `cudaenv uninstall`, and run "
        "this again");
  }
  using enum std::errc;
  const bool is_denied = cause == permission_denied || cause == operation_not_permitted ||
                         cause == read_only_file_system;
  return is_denied ? error.as(k_storage).with_hint(
                         "{}", k_is_windows
                                   ? "close the programs that use it, and check who may write there"
                                   : "check its owner and its permissions")
                   : error;
}

}  // namespace cudaenv
