#include "support/loading.hpp"

#include <fmt/core.h>

namespace cudaenv::test {
namespace {

Entry loadable(const Sandbox& box, const std::string& name, const std::string& whose,
               const std::string& options = "") {
  build(box, fmt::format("library ~/.made/{} '{}' {}", name, whose, options));
  return {"lib/" + name, read(box.home() / ".made" / name)};
}

}  // namespace

std::string build(const Sandbox& box, const std::string& script) {
  return box.output(
      fmt::format(". '{}/tests/fixtures/loading.bash'\n{}", source_directory().string(), script));
}

void publish_loadable(const Sandbox& box, const std::string& version, const std::string& options) {
  const int major = std::stoi(version);
  const auto library = [&](const char* stem, int number) {
    return loadable(box, fmt::format("lib{}.so.{}", stem, number), version, options);
  };
  Components components = toolkit_components(version);
  std::erase_if(components["cuda_cudart"],
                [](const Entry& each) { return each.path.starts_with("lib/libcudart.so."); });
  components["cuda_cudart"].push_back(library("cudart", major));
  components["libcublas"] = {
      {"include/cublas.h", ""}, library("cublas", major), library("cublasLt", major)};
  components["libcufft"] = {library("cufft", major - 1)};
  components["cuda_nvrtc"] = {library("nvrtc", major)};
  components["libcusparse"] = {{"include/cusparse.h", ""}};
  components["libcusolver"] = {{"include/cusolverDn.h", ""}};
  publish_toolkit(box.mirror(), version, components);
}

void publish_loadable_cudnn(const Sandbox& box, const std::string& version, const Strings& majors) {
  std::map<std::string, Entries> builds;
  for (const std::string& cuda : majors) {
    builds[cuda] = filtered(cudnn_files(version, cuda),
                            [](const Entry& each) { return each.path.starts_with("include"); });
    for (const char* name : {"libcudnn.so.9", "libcudnn_ops.so.9"}) {
      builds[cuda].push_back(loadable(box, name, version + " for " + cuda));
    }
  }
  publish_library(box.mirror(), "cudnn", "cudnn", version, builds);
}

}  // namespace cudaenv::test
