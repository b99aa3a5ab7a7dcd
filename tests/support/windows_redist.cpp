#include "support/windows_redist.hpp"

#include "cudaenv/model/version.hpp"

namespace cudaenv::test {

Components windows_components(const std::string& version, const std::string& program) {
  const Version release(version);
  const std::string major = release.first(1).str();
  const std::string dlls = release.part(0) >= 13   ? "bin/x64/"
                           : release.part(0) == 12 ? "bin/"
                                                   : "lib/";
  return {
      {"cuda_nvcc",
       {{"bin/nvcc.exe", program},
        {"bin/nvcc.exe.says", "nvcc " + version},
        {"bin/nvcc.profile", ""},
        {"bin/ptxas.exe", program},
        {"include/crt/host_config.h", "\n#if __GNUC__ > 4\n#error unsupported GNU version\n"}}},
      {"cuda_cudart",
       {{"include/cuda_runtime.h", ""},
        {"include/cuda.h", fmt::format("#define CUDA_VERSION {}\r\n",
                                       (release.part(0) * 1000) + (release.part(1) * 10))},
        {dlls + "cudart64_" + major + ".dll", version},
        {"lib/x64/cudart.lib", ""},
        {"lib/x64/cudart_static.lib", ""}}},
      {"libcublas", {{dlls + "cublas64_" + major + ".dll", ""}, {"lib/cublas.lib", ""}}},
      {"cuda_nvrtc", {{"lib/x64/nvrtc.lib", ""}, {"lib/x64/nvrtc_static.lib", ""}}},
      {"visual_studio_integration",
       {{"visual_studio_integration/MSBuildExtensions/CUDA " + release.series().str() + ".props",
         ""}}}};
}

Entries windows_cudnn_files(const std::string& version) {
  const Version release(version);
  return {
      {"include/cudnn.h",
       fmt::format(
           "#define CUDNN_MAJOR {}\r\n#define CUDNN_MINOR {}\r\n#define CUDNN_PATCHLEVEL {}\r\n",
           release.part(0), release.part(1), release.part(2))},
      {"lib/x64/cudnn.lib", ""},
      {fmt::format("bin/{}cudnn64_{}.dll", release >= Version("9.18") ? "x64/" : "",
                   release.part(0)),
       version}};
}

}  // namespace cudaenv::test
