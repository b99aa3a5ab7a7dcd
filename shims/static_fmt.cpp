// Distributions ship fmt only as a shared library. This puts its code into the static shim.

#define FMT_HEADER_ONLY
// Locales would be a third of the shim. fmt 11.1 has renamed the switch.
#define FMT_STATIC_THOUSANDS_SEPARATOR ','
#define FMT_USE_LOCALE 0
#include <fmt/format.h>

namespace {

[[gnu::used]] std::string (*const k_keep_vformat)(fmt::string_view,
                                                  fmt::format_args) = &fmt::vformat;

}  // namespace
