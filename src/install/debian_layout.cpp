#include "cudaenv/install/tree_shape.hpp"

namespace cudaenv {
namespace {

// Debian's `gcc` and `g++` here are scripts that choose among the system's compilers.
Placement from_home(std::string_view path) {
  if (path == "bin/cicc" || path.starts_with("libdevice/")) {
    return "nvvm/" + std::string(path);
  }
  return path == "bin/nvcc" || path.starts_with("bin/crt/") ? Placement(path) : std::nullopt;
}

}  // namespace

std::optional<Path> debian_usr(const Path& folder) {
  for (const Path& usr : {folder, folder / "usr"}) {
    if (is_folder(usr / k_debian_home)) {
      return usr;
    }
  }
  return std::nullopt;
}

Placement from_debian(const std::string& path, const Platform& platform) {
  if (std::string_view inner = path; consume(inner, k_debian_home) && consume(inner, "/")) {
    return from_home(inner);
  }
  const std::string flat = replace_all(path, "/" + platform.debian_triplet + "/", "/");
  const Head head(flat);
  const std::string entry = head.first + "/" + Head(head.tail()).first;
  const bool is_in_usual_folder =
      head.first == "bin" || head.first == "include" || (head.first == "lib" && flat != path);
  // The nvcc in usr/bin is a script that calls the system's.
  const bool is_cuda = entry == "lib/stubs" || (owner_of(entry) != nullptr && flat != "bin/nvcc");
  return is_in_usual_folder && is_cuda ? Placement(flat) : std::nullopt;
}

void write_debian_profile(const Path& tree) {
  make_directories(tree / "bin");
  replace_file(tree / "bin/nvcc.profile",
               unpatch_nvcc_profile("TOP\nNVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice\nPATH\n"
                                    "INCLUDES\nLIBRARIES\n"));
}

}  // namespace cudaenv
