#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/store/file_versions.hpp"

namespace cudaenv {
namespace {

struct WheelLibrary {
  Path file;
  Version version;  ///< Empty if the wheel's records do not tell.
};

/// A wheel's libraries carry only their soname; the version is the distribution's.
Version distribution_version(const Path& packages, const Strings& records,
                             const std::string& folder, const std::string& name) {
  for (const std::string& entry : records) {
    const Strings parts = split(entry, '-');
    // From CUDA 13 all wheels share one folder, and only their records tell whose a file is.
    const bool owns =
        matches_glob(folder, "cu[0-9]*")
            ? contains_text(read_file(packages / entry / "RECORD").value_or(""), "/" + name + ",")
            : matches_glob(parts[0], "nvidia_" + folder + "_cu[0-9]*");
    if (owns) {
      return Version::parse(replace_all(parts[1], ".dist", "")).value_or(Version());
    }
  }
  return {};
}

WheelLibrary with_version(const Path& file) {
  const Path folder = file.parent_path().parent_path();
  const Path packages = folder.parent_path().parent_path();
  const Strings records = filtered(list_directory(packages, "nvidia_"),
                                   [](auto& each) { return each.ends_with(".dist-info"); });
  return {file, distribution_version(packages, records, folder.filename(), file.filename())};
}

/// An older library lacks symbols; the parts of cuBLAS and of cuDNN work only with their own
/// release.
bool is_harmful(const Path& shadow, const WheelLibrary& wheel) {
  const std::string name = real_path(shadow).filename();
  const Version version = contains_text(name, ".so.")
                              ? leading_version(name.substr(name.find(".so.") + 4)).first(3)
                              : Version();
  if (version.size() < 3 || wheel.version.empty()) {
    return true;
  }
  return matches_any(name, {"libcudnn*", "libcublas*"}) ? version != wheel.version.first(3)
                                                        : version < wheel.version.first(3);
}

/// XLA reads no CUDA_HOME: it has a flag and a list of fixed places.
std::vector<Path> xla_roots(const Situation& situation) {
  const Variables& variables = situation.variables;
  std::vector<Path> roots{system_root(variables) / "usr/local/cuda",
                          system_root(variables) / "opt/cuda", value_of(variables, "CONDA_PREFIX")};
  for (const std::string& flag : split_words(value_of(variables, "XLA_FLAGS"))) {
    if (std::string_view folder = flag; consume(folder, "--xla_gpu_cuda_data_dir=")) {
      roots.emplace_back(folder);
    }
  }
  for (const Path& packages : site_packages(situation)) {
    roots.insert(roots.end(), {packages / "nvidia/cuda_nvcc", packages / "nvidia/cu13"});
  }
  return roots;
}

void check_libdevice(const DoctorInput& input, Findings& findings) {
  const Variables& variables = input.situation.variables;
  const auto has_libdevice = [](const Path& root) {
    return !root.empty() && is_folder(root / "nvvm/libdevice");
  };
  const bool needed = installed_framework("tensorflow", input.situation) ||
                      (installed_framework("jax", input.situation) &&
                       !has_libdevice(value_of(variables, "CUDA_ROOT")));
  if (needed && !input.toolkit.empty() &&
      std::ranges::none_of(xla_roots(input.situation), has_libdevice)) {
    findings.push_back(
        {"python-libdevice", Verdict::limited,
         "XLA looks for libdevice in fixed places, and it is in none of them",
         has_libdevice(input.toolkit)
             ? fmt::format("export XLA_FLAGS=--xla_gpu_cuda_data_dir={}", input.toolkit.string())
             : "libdevice comes with the compiler: install the toolkit with `--profile minimal`"});
  }
}

}  // namespace

Findings check_wheel_shadowing(const Situation& situation) {
  return k_own_system.is_posix
             ? check_wheel_shadowing(current_python(situation), situation.variables)
             : Findings();
}

Findings check_wheel_shadowing(const std::optional<Python>& python, const Variables& variables,
                               const std::vector<Path>& excused) {
  Findings findings;
  const Loader loader(variables, python ? python->origin() : Path());
  for (const auto& [name, file] :
       python ? wheel_libraries(*python) : std::map<std::string, Path>()) {
    const auto shadow = loader.resolve_on_paths(name, {});
    // One of cuDNN's parts speaks for all.
    if (!shadow || real_path(*shadow) == real_path(file) || name.starts_with("libcudnn_") ||
        name.ends_with(".so") || contains(excused, shadow->parent_path())) {
      continue;
    }
    if (const WheelLibrary wheel = with_version(file); is_harmful(*shadow, wheel)) {
      findings.push_back(
          {"python-shadowed-wheel", Verdict::limited,
           fmt::format("{} would load in place of the wheel's {}{}", real_path(*shadow).string(),
                       file.string(),
                       wheel.version.empty() ? "" : " (" + wheel.version.str() + ")"),
           "take `library-path on` out of .cuda-version, or that folder off LD_LIBRARY_PATH"});
    }
  }
  // The way out is the same for all.
  for (std::size_t index = 1; index < findings.size(); ++index) {
    findings[index - 1].hint.clear();
  }
  return findings;
}

Findings check_torch(const Situation& situation, const Path& toolkit) {
  const auto torch = installed_framework("torch", situation);
  const auto cuda = toolkit.empty() || !torch ? std::nullopt : header_version(toolkit / "include");
  if (!torch || !cuda || torch->cuda.empty() || torch->cuda.part(0) == cuda->part(0)) {
    return {};
  }
  return {
      {"python-torch-major", Verdict::limited,
       fmt::format("torch {} was built for CUDA {}, and refuses to compile extensions with CUDA {}",
                   torch->version.str(), torch->cuda.str(), cuda->str()),
       fmt::format("run `cudaenv install {0} && cudaenv use {0}`", torch->cuda.str())}};
}

Findings check_python(const DoctorInput& input) {
  Findings findings = check_wheel_shadowing(input.situation);
  append(findings, check_torch(input.situation, input.toolkit));
  check_libdevice(input, findings);
  return findings;
}

}  // namespace cudaenv
