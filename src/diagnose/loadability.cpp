#include "cudaenv/diagnose/binary.hpp"
#include "cudaenv/diagnose/loader.hpp"

namespace cudaenv {
namespace {

Strings versions_in(const Path& file) {
  return unless_failing([&] { return read_binary(file).runtime_versions; });
}

Strings versions_of_host(const Strings& sonames, Variables variables) {
  variables.erase("CUDAENV_SYSROOT");
  const Loader loader(variables);
  Strings versions;
  for (const std::string& soname : sonames) {
    const auto file = loader.resolve(soname);
    append(versions, file ? versions_in(*file) : Strings());
  }
  return versions;
}

}  // namespace

std::string why_it_cannot_load(const Path& tree, const Variables& variables) {
  if (!is_native_linux(detect_platform(variables))) {
    return {};
  }
  const Strings of_glibc = versions_of_host({"libc.so.6", "libm.so.6"}, variables);
  const Strings of_libstdcxx = versions_of_host({"libstdc++.so.6"}, variables);
  for (const std::string& name : list_directory(tree / "lib")) {
    const bool is_shared = matches_glob(name, "lib*.so*") && !is_link(tree / "lib" / name);
    for (const std::string& needed : is_shared ? versions_in(tree / "lib" / name) : Strings()) {
      const bool is_glibc = needed.starts_with("GLIBC_");
      const Strings& held = is_glibc ? of_glibc : of_libstdcxx;
      if (!held.empty() && !contains(held, needed)) {
        return fmt::format("{} needs {}, which this machine's {} lacks", name, needed,
                           is_glibc ? "glibc" : "libstdc++");
      }
    }
  }
  return {};
}

}  // namespace cudaenv
