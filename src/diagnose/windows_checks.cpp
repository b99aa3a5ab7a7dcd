#include "cudaenv/base/os/profile.hpp"
#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/store/windows_folders.hpp"

namespace cudaenv {
namespace {

// Windows puts the machine's PATH before the user's, where `setup` has put the shims.
Findings check_machines_path(const DoctorInput& input) {
  const auto nvcc = find_program("nvcc", {{"PATH", as_list(machines_stored_path())}});
  const auto& toolkit = input.selection.toolkit.install;
  if (!nvcc || !toolkit || is_shim(*nvcc) || lies_in(*nvcc, toolkit->prefix)) {
    return {};
  }
  return {{"path-machine-nvcc", Verdict::limited,
           fmt::format("{} is on the machine's PATH, which comes before yours, so cmd and editors "
                       "run it instead of cudaenv's shims",
                       native_text(*nvcc)),
           "ask an administrator to take its folders off the system's Path; to keep using that "
           "toolkit, run `cudaenv link`"}};
}

Findings check_zlib(const DoctorInput& input) {
  const Install* cudnn = input.selection.install_of(require_package("cudnn"));
  const Variables& variables = input.situation.variables;
  if (cudnn == nullptr || cudnn->name.version < Version("8.3") || cudnn->name.version.part(0) > 8) {
    return {};
  }
  Strings folders = list_in(variables, "PATH");
  append(folders, dll_folders(cudnn->prefix));
  if (std::ranges::any_of(folders,
                          [](const Path& each) { return is_file(each / "zlibwapi.dll"); })) {
    return {};
  }
  return {{"cudnn-needs-zlib", Verdict::unknown,
           fmt::format("{} may need zlibwapi.dll, which NVIDIA does not ship and is not on PATH",
                       cudnn->title()),
           "if a program asks for it, put the 64-bit one in a folder on PATH, or use cuDNN 9.2 or "
           "later"}};
}

}  // namespace

Findings check_windows(const DoctorInput& input) {
  Findings findings = check_machines_path(input);
  append(findings, check_zlib(input));
  return findings;
}

}  // namespace cudaenv
