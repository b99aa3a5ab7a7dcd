#include "cudaenv/model/platform.hpp"

namespace cudaenv {
namespace {

const std::vector<Platform>& all_platforms() {
  static const std::vector<Platform> k_all{
      {"linux-x86_64", "x86_64", "x86_64-linux", "linux-64", "x86_64-linux-gnu", ".cudaenv"},
      {"linux-sbsa", "sbsa", "sbsa-linux", "linux-aarch64", "aarch64-linux-gnu",
       ".cudaenv-linux-sbsa"},
      {"linux-aarch64", "jetson", "aarch64-linux", "", "aarch64-linux-gnu",
       ".cudaenv-linux-aarch64"},
      {"linux-ppc64le", "ppc64le", "ppc64le-linux", "linux-ppc64le", "powerpc64le-linux-gnu",
       ".cudaenv-linux-ppc64le"},
      {"windows-x86_64", "windows", "", "", "", ".cudaenv-windows"}};
  return k_all;
}

}  // namespace

Strings platform_names() { return collect(all_platforms(), &Platform::short_name); }

const Platform* find_platform(const std::string& typed) {
  const std::string name = replace_all(typed, "linux-", "");
  return find_first(all_platforms(), [&](const Platform& each) {
    return each.short_name == name || each.name == typed || each.name == "linux-" + name;
  });
}

}  // namespace cudaenv
