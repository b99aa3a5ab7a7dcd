#include "cudaenv/binary/linkage.hpp"
#include "cudaenv/binary/loader.hpp"

namespace cudaenv {
namespace {

Strings versions_in(const Path& file) {
  Strings versions;
  look_into_elf(file, [&](const Elf& elf) { versions = runtime_versions_of(elf); });
  return versions;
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
  const Path folder = tree / (is_folder(tree / "lib") ? "lib" : "bin");
  for (const std::string& name : list_directory(folder)) {
    for (const std::string& needed :
         is_link(folder / name) ? Strings() : versions_in(folder / name)) {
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
