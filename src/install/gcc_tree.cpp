#include <embedded/managed_gcc.hpp>

#include "cudaenv/install/tree_shape.hpp"
#include "cudaenv/store/compilers.hpp"

namespace cudaenv {
namespace {

bool is_left_out(const std::string& path) {
  const bool is_unused = matches_any(
      path, {"info/*", "share/*", "include/*", "lib/pkgconfig/*", "lib/cmake/*", "bin/zstd*",
             "bin/*zstd", "*/cc1obj*", "*/plugin/*", "*/usr/lib64/locale/*", "*/usr/share/*",
             "*/usr/lib64/gconv/*", "*/sbin/*", "*/usr/bin/*"});
  // `specs` would give every program an RPATH into the tree.
  const bool ties_programs = matches_any(
      Path(path).filename().string(),
      {"specs", "*.specs", "libstdc++.so*", "libgcc_s.so*", "libgomp.so*", "lib*san.so*",
       "libatomic.so*", "libquadmath.so*", "libitm.so*", "libz.so", "libzstd.so", "libzstd.a"});
  return is_unused || ties_programs;
}

/// The linker takes a text file for a library, and follows what it says.
void write_link_files(const Path& folder, const Platform& platform) {
  for (const auto& [name, text] : std::initializer_list<std::pair<const char*, std::string>>{
           {"shared/libstdc++.so", "INPUT(libstdc++.so.6)\n"},
           {"shared/libgcc_s.so", "GROUP(libgcc_s.so.1 -lgcc)\n"},
           {"openmp/libgomp.so", "INPUT(libgomp.so.1)\n"},
           {"static/libgcc_s.so", "GROUP(-lgcc -lgcc_eh)\n"},
           {"system.specs", fmt::format("*link:\n+ -rpath-link /usr/lib/{}:/usr/lib64\n\n",
                                        platform.debian_triplet)},
           // CUDA's libraries need some of the system's, which the sysroot hides.
           {"own.specs", "*link:\n+ --allow-shlib-undefined\n\n*lib:\n+ -lpthread -ldl\n\n"}}) {
    make_directories((folder / name).parent_path());
    write_file(folder / name, text);
  }
}

}  // namespace

Layout gcc_layout(const Archive& archive) {
  return [package = archive.component](const std::string& path) -> Placement {
    if (std::string_view licence = path; consume(licence, "info/licenses/")) {
      return licence_path(package, std::string(licence));
    }
    return is_left_out(path) ? std::nullopt : Placement("conda/" + path);
  };
}

void complete_gcc(const Path& tree, const Plan& plan, const Platform& platform) {
  const std::string prefix = replace_all(platform.debian_triplet, "-linux", "-conda-linux") + "-";
  const std::string script =
      replace_all(replace_all(embedded::k_managed_gcc, "@TRIPLET@", platform.debian_triplet),
                  "@LIBSTDCXX@", std::to_string(libstdcxx_of_gcc(plan.name.version.part(0))));
  make_directories(tree / "bin");
  for (const auto& [name, real] :
       {std::pair("gcc", "gcc"), {"cc", "gcc"}, {"g++", "g++"}, {"c++", "g++"}}) {
    replace_file(tree / "bin" / name, replace_all(script, "@PROGRAM@", prefix + real), true);
  }
  for (const char* name :
       {"ar", "as", "ld", "nm", "objcopy", "objdump", "ranlib", "readelf", "strip"}) {
    link_within(tree, Path("binutils") / name, "conda/bin/" + prefix + name);
  }
  write_link_files(tree / "link", platform);
}

}  // namespace cudaenv
