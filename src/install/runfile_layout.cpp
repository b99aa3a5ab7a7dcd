#include "cudaenv/archive/runfile.hpp"
#include "cudaenv/install/layouts.hpp"

namespace cudaenv {
namespace {

/// A path from the toolkit's root, and its component where the runfile says.
struct RootPath {
  std::string path;
  std::string component{};
};

using ToRoot = std::optional<RootPath> (*)(const std::string&);

bool is_installer_part(const std::string& path) {
  const std::string name = Path(path).filename();
  return name.ends_with("-linux.pl") || name == "InstallUtils.pm" || name == "cuda-uninstaller" ||
         name.starts_with("uninstall_cuda") || name.starts_with(".uninstall_manifest");
}

/// Up to 10.0 the nested toolkit's payload is the root. Its `lib` is for 32-bit programs.
std::optional<RootPath> from_toolkit(const std::string& path) {
  return Head(path).first == "lib" ? std::nullopt : std::optional(RootPath{path});
}

std::optional<RootPath> from_samples(const std::string& path) {
  const Head head(path);
  return head.rest.empty() ? std::nullopt : std::optional(RootPath{"samples" + head.rest});
}

/// From 10.1 each folder of builds/ is a slice of the root, with a few exceptions.
std::optional<RootPath> from_builds(const Head& build) {
  if (build.rest.empty()) {
    const bool kept = is_licence_name(build.first) || build.first.starts_with("version.");
    return kept ? std::optional(RootPath{build.first}) : std::nullopt;
  }
  const Component* known = recognise_component(build.first);
  if (build.first == "bin" || build.first == "integration" ||
      (known != nullptr && known->role == Role::driver)) {
    return std::nullopt;
  }
  const std::string component = known != nullptr ? known->name : "";
  if (component == "cuda_samples") {
    return RootPath{"samples" + build.rest, component};
  }
  if (component.starts_with("nsight_")) {
    return RootPath{replace_all(component, "_", "-") + build.rest, component};
  }
  return RootPath{build.tail(), component};
}

/// No source shows a patch's tree, so its root is wherever the folders of a toolkit begin.
std::optional<RootPath> from_patch(const std::string& path) {
  static const Strings k_root_folders{
      "bin",       "include", "lib64", "targets", "nvvm",    "extras", "doc", "jre",
      "libnsight", "libnvvp", "nvml",  "open64",  "samples", "share",  "src", "tools"};
  Head head(path);
  for (int depth = 0; depth < 4 && !head.rest.empty(); ++depth) {
    if (contains(k_root_folders, head.first)) {
      return RootPath{head.first + head.rest};
    }
    head = Head(head.tail());
  }
  return std::nullopt;
}

std::optional<RootPath> from_outer(const std::string& path) {
  const Head head(path);
  return head.first == "builds" ? from_builds(Head(head.tail())) : from_patch(path);
}

/// The links `include` and `lib64` come with every component and are made once, at the end. The
/// ones inside the folders that they lead to are broken.
bool is_redundant_link(const std::string& flat) {
  return flat == "include" || flat == "lib" || flat == "include/include" || flat == "lib/lib64";
}

Placement place(const RootPath& file, MemberFilter& filter, const Platform& platform) {
  const std::string name = Path(file.path).filename();
  if (is_licence_name(name) && (file.path == name || file.path == "doc/" + name)) {
    return licence_path(file.component.empty() ? "cuda" : file.component, name);
  }
  // CUPTI's libraries join the others, as they do from every other source.
  const Placement placed =
      place_in_toolkit(replace_all(file.path, "extras/CUPTI/lib64/", "lib64/"), platform);
  if (!placed || is_installer_part(*placed)) {
    return std::nullopt;
  }
  std::string_view flat = *placed;
  consume(flat, "targets/" + platform.target + "/");
  if (is_redundant_link(std::string(flat))) {
    return std::nullopt;
  }
  std::string component = file.component;
  if (component.empty()) {
    const Component* owner = file.path.starts_with("extras/CUPTI/") ? recognise_component("cupti")
                                                                    : owner_of(std::string(flat));
    component = owner != nullptr           ? owner->name
                : flat.starts_with("bin/") ? "cuda_nvcc"
                                           : "cuda_cudart";
  }
  return filter.admits(*placed, component) ? placed : std::nullopt;
}

Layout layout_from(ToRoot to_root, MemberFilter& filter, const Platform& platform) {
  return [to_root, &filter, platform](const std::string& path) -> Placement {
    const auto file = to_root(path);
    return file ? place(*file, filter, platform) : std::nullopt;
  };
}

void unpack_nested(ByteSource& file, UnpackLimits& limits, TreeWriter& writer,
                   const Layout& layout) {
  for (RunfilePayload payload(file); payload.next_part();) {
    ArchiveReader reader(payload, limits);
    writer.add_all(reader, layout);
  }
}

}  // namespace

Strings unpack_runfile(ByteSource& file, UnpackLimits& limits, TreeWriter& writer,
                       MemberFilter& filter, const Platform& platform) {
  const Layout outer = layout_from(from_outer, filter, platform);
  Strings toolkit_names;
  for (RunfilePayload payload(file); payload.next_part();) {
    ArchiveReader reader(payload, limits);
    while (const auto member = reader.next()) {
      const std::string name = member->kind == Member::Kind::file ? member->path : "";
      if (matches_glob(name, "run_files/cuda-linux*.run")) {
        toolkit_names.push_back(name);
        unpack_nested(reader, limits, writer, layout_from(from_toolkit, filter, platform));
      } else if (!matches_glob(name, "run_files/cuda-samples*.run")) {
        writer.add(*member, reader, outer);
      } else if (filter.admits("samples", "cuda_samples")) {
        unpack_nested(reader, limits, writer, layout_from(from_samples, filter, platform));
      }
    }
  }
  return toolkit_names;
}

Layout toolkit_root_layout(MemberFilter& filter, const Platform& platform) {
  return layout_from([](const std::string& path) { return std::optional(RootPath{path}); }, filter,
                     platform);
}

}  // namespace cudaenv
