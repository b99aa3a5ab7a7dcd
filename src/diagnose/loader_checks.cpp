#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/machine/gpu_names.hpp"

namespace cudaenv {
namespace {

std::string take_off(const Path& folder) {
  return fmt::format("take {} off LD_LIBRARY_PATH in your start-up files", folder.string());
}

void check_entries(const DoctorInput& input, Findings& findings) {
  const Strings entries = list_in(input.situation.variables, "LD_LIBRARY_PATH");
  if (contains(entries, "")) {
    findings.push_back(
        {"loader-empty-entry", Verdict::limited,
         "LD_LIBRARY_PATH has an empty entry, so libraries load from whatever folder you are in",
         "in your start-up files write LD_LIBRARY_PATH=/new${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"});
  }
  for (const std::string& entry : entries) {
    if ((Path(entry) / "").parent_path().filename() == "stubs") {
      findings.push_back(
          {"loader-stubs", Verdict::limited,
           fmt::format("{} is on LD_LIBRARY_PATH; stubs are for linking only, and cause error 34",
                       entry),
           take_off(entry)});
    }
  }
}

void check_driver_library(const DoctorInput& input, Findings& findings) {
  const Machine& machine = input.machine;
  const auto library = input.loader.resolve("libcuda.so.1");
  if (!library) {
    return;
  }
  const Path folder = library->parent_path();
  const auto version =
      Version::parse(replace_all(real_path(*library).filename().string(), "libcuda.so.", ""));
  const Path windows_folder = system_root(input.situation.variables) / "usr/lib/wsl/lib";
  if (machine.os == System::wsl && !lies_in(*library, windows_folder)) {
    findings.push_back({"loader-wsl-driver", Verdict::limited,
                        fmt::format("{} hides the driver that Windows provides", library->string()),
                        "remove the Linux driver's packages; WSL takes its driver from Windows"});
  }
  // A cuda-compat of cudaenv's own is judged with the selection.
  if (!contains_text(folder.string(), "compat") || lies_in(folder, input.situation.root.path()) ||
      machine.jetson) {
    return;
  }
  const bool not_newer = version && version->size() > 1 && machine.driver &&
                         version->first(machine.driver->size()) < *machine.driver;
  const bool not_eligible = std::ranges::any_of(
      machine.gpus, [](const Gpu& gpu) { return is_data_centre_gpu(gpu) == false; });
  if (not_newer || not_eligible) {
    findings.push_back({"loader-wrong-compat", Verdict::limited,
                        fmt::format("{} is a forward-compatible driver {}", library->string(),
                                    not_newer ? "older than the loaded one (error 803)"
                                              : "for data-centre GPUs only (error 804)"),
                        take_off(folder)});
  }
}

/// The selected install that has a library of this name.
const Install* selected_owner(const std::string& soname, const Selection& selection) {
  for (const Choice* choice : selection.choices()) {
    if (choice->install && is_file(choice->install->prefix / "lib64" / soname)) {
      return &*choice->install;
    }
  }
  return nullptr;
}

void check_library(const std::string& soname, const DoctorInput& input, Findings& findings) {
  const auto file = input.loader.resolve(soname);
  const Install* owner =
      input.selection.library_path ? selected_owner(soname, input.selection) : nullptr;
  if (!file) {
    return;
  }
  if (owner != nullptr && real_path(*file) != real_path(owner->prefix / "lib64" / soname)) {
    findings.push_back({"loader-other-library", Verdict::limited,
                        fmt::format("{} would load from {}, not from {}", soname,
                                    file->parent_path().string(), owner->title()),
                        fmt::format("run `cudaenv use {}`, which puts it first", owner->spec())});
  } else {
    findings.push_back({"loader-resolves", Verdict::ok,
                        fmt::format("{} loads from {}", soname, file->parent_path().string())});
  }
}

/// cuDNN opens its parts by their bare names, so each is looked up anew.
void check_cudnn_parts(const std::string& soname, const DoctorInput& input, Findings& findings) {
  const auto main = input.loader.resolve(soname);
  const std::string suffix = soname.substr(soname.find(".so"));
  for (const char* part :
       {"ops_infer", "ops_train", "cnn_infer", "cnn_train", "adv_infer", "adv_train", "graph",
        "ops", "cnn", "adv", "heuristic", "engines_precompiled", "engines_runtime_compiled"}) {
    const auto file = input.loader.resolve(fmt::format("libcudnn_{}{}", part, suffix));
    if (main && file && real_path(*file).parent_path() != real_path(*main).parent_path()) {
      findings.push_back({"loader-mixed-cudnn", Verdict::limited,
                          fmt::format("cuDNN would be put together from two installs: {} and {}",
                                      main->string(), file->string()),
                          "select one complete cuDNN with `cudaenv use cudnn VERSION`, and take "
                          "the others off LD_LIBRARY_PATH"});
      return;
    }
  }
}

}  // namespace

Findings check_loader(const DoctorInput& input) {
  Findings findings;
  check_entries(input, findings);
  check_driver_library(input, findings);
  for (const char* library : {"libcudart.so", "libcublas.so", "libcudnn.so"}) {
    for (const std::string& soname : input.loader.sonames(library)) {
      check_library(soname, input, findings);
    }
  }
  for (const std::string& soname : input.loader.sonames("libcudnn.so")) {
    check_cudnn_parts(soname, input, findings);
  }
  return findings;
}

}  // namespace cudaenv
