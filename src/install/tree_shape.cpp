#include "cudaenv/install/tree_shape.hpp"

#include "cudaenv/install/library_files.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

bool holds_the_components(const Plan& receipt, const Path& /*prefix*/, const LocalPlan& local) {
  const auto is_held = [&](const std::string& part) { return contains(receipt.components, part); };
  return std::ranges::all_of(local.plan.archives, [&](const Archive& archive) {
    const Archive* held = receipt.find_archive(archive.component);
    const bool adds_static = held != nullptr && contains(held->left_out, "static") &&
                             !contains(archive.left_out, "static");
    return !adds_static && (archive.packaging == Packaging::runfile
                                ? std::ranges::all_of(archive.parts, is_held)
                                : held != nullptr || is_held(archive.component));
  });
}

bool holds_the_headers(const Plan& /*receipt*/, const Path& prefix, const LocalPlan& local) {
  return list_directory(local.tree / "include").size() <= list_directory(prefix / "include").size();
}

constexpr TreeShape k_toolkit_shape{
    [](const Plan&, const Archive& archive, const Platform& platform) {
      return component_layout(archive, platform);
    },
    [](const Path&) { return true; }, complete_toolkit, write_version_file, holds_the_components};

constexpr TreeShape k_library_shape{
    [](const Plan& plan, const Archive& archive, const Platform&) {
      const bool has_no_top = archive.packaging == Packaging::conda;
      return library_layout(*plan.package, plan.name.cuda,
                            has_no_top ? std::optional<std::string>("") : std::nullopt);
    },
    has_shared_library,
    [](const Path& tree, const Plan& plan, const Platform& platform) {
      if (!platform.is_windows()) {
        complete_library(tree, plan);
      }
    },
    [](const Path&, const Plan&) {}, holds_the_headers};

constexpr TreeShape k_gcc_shape{
    [](const Plan&, const Archive& archive, const Platform&) { return gcc_layout(archive); },
    [](const Path&) { return true; }, complete_gcc, [](const Path&, const Plan&) {},
    holds_the_components};

constexpr TreeShape k_tool_shape{
    [](const Plan&, const Archive& archive, const Platform&) -> Layout {
      return [package = archive.component](const std::string& path) -> Placement {
        if (std::string_view licence = path; consume(licence, "info/licenses/")) {
          return licence_path(package, std::string(licence));
        }
        return path.starts_with("bin/") ? Placement(path) : std::nullopt;
      };
    },
    [](const Path&) { return true; }, [](const Path&, const Plan&, const Platform&) {},
    [](const Path&, const Plan&) {}, holds_the_components};

}  // namespace

TreeShape shape_of(const Package& package) {
  switch (package.kind) {
    case Kind::toolkit: return k_toolkit_shape;
    case Kind::compiler: return k_gcc_shape;
    case Kind::tool: return k_tool_shape;
    case Kind::library:
    case Kind::driver: break;
  }
  return k_library_shape;
}

}  // namespace cudaenv
