// Distributions ship fmt only as a shared library. This puts its code into the static shim.

#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace {

[[gnu::used]] std::string (*const k_keep_vformat)(fmt::string_view,
                                                  fmt::format_args) = &fmt::vformat;

}  // namespace
