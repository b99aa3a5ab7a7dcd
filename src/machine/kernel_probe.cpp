#include "cudaenv/machine/gpu_names.hpp"
#include "cudaenv/machine/probe.hpp"

namespace cudaenv {
namespace {

std::string kernel_says(const Path& file) { return std::string(trim(read_or_empty(file))); }

std::optional<Version> loaded_driver(const Path& system) {
  if (auto version = Version::parse(kernel_says(system / "sys/module/nvidia/version"))) {
    return version;
  }
  return parse_driver_banner(kernel_says(system / "proc/driver/nvidia/version"));
}

/// The name that the driver gives a GPU; empty until it has been initialised.
std::string model_at(const Path& system, const std::string& address) {
  for (const std::string& line :
       split(kernel_says(system / "proc/driver/nvidia/gpus" / address / "information"), '\n')) {
    if (std::string_view model = line; consume(model, "Model:") && trim(model) != "Unknown") {
      return std::string(trim(model));
    }
  }
  return {};
}

std::string bound_driver(const Path& device) { return link_target(device / "driver").filename(); }

/// Adds the GPUs, and returns whether nouveau has one.
bool add_pci_gpus(Machine& machine, const Path& system) {
  bool nouveau = false;
  const Path bus = system / "sys/bus/pci/devices";
  for (const std::string& address : list_directory(bus)) {
    const Path device = bus / address;
    if (kernel_says(device / "vendor") != "0x10de" ||
        !matches_glob(kernel_says(device / "class"), "0x030[02]*") ||
        bound_driver(device) == "vfio-pci") {
      continue;
    }
    nouveau = nouveau || bound_driver(device) == "nouveau";
    const std::string id = replace_all(kernel_says(device / "device"), "0x", "");
    const std::string model = model_at(system, address);
    const auto known = gpu_with_pci_id(id);
    Gpu& gpu = machine.gpus.emplace_back(known ? *known : gpu_as_reported(model));
    gpu.name = !model.empty() ? model : known ? known->name : "NVIDIA device " + id;
  }
  return nouveau;
}

void add_gpus(Machine& machine, const Path& system) {
  const bool nouveau = add_pci_gpus(machine, system);
  for (const std::string& address :
       machine.gpus.empty() ? list_directory(system / "proc/driver/nvidia/gpus") : Strings()) {
    machine.gpus.push_back(gpu_as_reported(model_at(system, address)));
  }
  if (!machine.driver) {
    machine.trouble = machine.gpus.empty() ? Trouble::no_gpu
                      : nouveau            ? Trouble::nouveau
                                           : Trouble::not_loaded;
  }
}

void add_library_trouble(Machine& machine, const std::optional<Path>& library) {
  if (!library) {
    // A container sees its host's kernel files even when it has been given no GPU.
    if (machine.container && !machine.gpus.empty()) {
      machine = {.os = machine.os,
                 .trouble = Trouble::not_shared,
                 .container = true,
                 .processor = machine.processor};
    }
    return;
  }
  const std::string name = library->filename();
  const auto version = Version::parse(replace_all(name, "libcuda.so.", ""));
  // 1 and 1.1 are sonames, and a forward-compatible library is meant to differ.
  // A container's runtime may mount that one in the system's folder.
  const bool is_forward =
      contains_text(library->string(), "compat") || (machine.container && version > machine.driver);
  const bool tells_its_driver = version && version->part(0) > 100 && !is_forward;
  if (library->parent_path().filename() == "stubs") {
    machine.trouble = Trouble::stub;
  } else if (tells_its_driver && machine.driver && version != machine.driver) {
    machine.trouble = Trouble::mismatch;
    machine.driver_library = version;
  }
}

void add_jetson(Machine& machine, const Path& system) {
  machine.l4t = l4t_release(system);
  const std::string chips = read_or_empty(system / "proc/device-tree/compatible");
  const std::string model = read_or_empty(system / "proc/device-tree/model");
  for (const auto& [chip, capability] : {std::pair("tegra210", "5.3"),
                                         {"tegra186", "6.2"},
                                         {"tegra194", "7.2"},
                                         {"tegra234", "8.7"},
                                         {"tegra264", "11.0"}}) {
    if (contains_text(chips, chip)) {
      machine.gpus = {{model.substr(0, model.find('\0')), Version(capability)}};
    }
  }
  notice_jetson(machine);
}

}  // namespace

Machine probe_kernel(const Variables& variables) {
  // There only the driver tells.
  if (!k_own_system.has_kernel_files) {
    return {.os = System::windows, .processor = processor_name()};
  }
  const Path system = system_root(variables);
  Machine machine;
  const bool wsl =
      contains_text(lowercase(kernel_says(system / "proc/sys/kernel/osrelease")), "microsoft") ||
      is_present(system / "dev/dxg");
  machine.os = wsl ? System::wsl : System::gnu_linux;
  machine.jetson = is_tegra(system);
  machine.processor = processor_name();
  machine.container =
      is_present(system / ".dockerenv") || is_present(system / "run/.containerenv") ||
      is_present(system / ".singularity.d") || variables.contains("KUBERNETES_SERVICE_HOST");
  // Neither has its GPU on the PCI bus, or a kernel driver with the usual numbers.
  if (machine.jetson) {
    add_jetson(machine, system);
  } else if (!wsl) {
    machine.driver = loaded_driver(system);
    add_gpus(machine, system);
    add_library_trouble(machine, find_driver_library("libcuda.so.1", variables));
  }
  return machine;
}

bool shows_a_gpu(const Variables& variables) {
  const auto listed = variables.find("CUDA_VISIBLE_DEVICES");
  if (listed != variables.end() && contains(Strings{"", "-1", "NoDevFiles"}, listed->second)) {
    return false;
  }
  if (!k_own_system.has_kernel_files) {
    return find_nvml_dll(variables).has_value();
  }
  const Path system = system_root(variables);
  const bool has_one = !list_directory(system / "proc/driver/nvidia/gpus").empty() ||
                       is_present(system / "dev/nvidiactl") || is_present(system / "dev/dxg") ||
                       is_tegra(system);
  return has_one && find_driver_library("libcuda.so.1", variables);
}

std::string mark_of_gpus(const Variables& variables) {
  const Path system = system_root(variables);
  const Strings models =
      distinct(list_directory(system / "proc/driver/nvidia/gpus"), [&](const std::string& address) {
        return kernel_says(system / "sys/bus/pci/devices" / address / "device") +
               model_at(system, address);
      });
  // Under WSL and on a Jetson only the driver's library tells.
  const FileIdentity library = identify_file(
      models.empty() ? find_driver_library("libcuda.so.1", variables).value_or("").string() : "");
  return fmt::format("{} {} {} {}", loaded_driver(system).value_or(Version()).str(),
                     join(models, ","), library.size, library.marks[2]);
}

std::optional<Path> find_driver_library(const std::string& soname, const Variables& variables) {
  const Strings loader_path = list_in(variables, "LD_LIBRARY_PATH");
  std::vector<Path> folders(loader_path.begin(), loader_path.end());
  for (const char* folder :
       {"usr/lib/wsl/lib", "usr/lib/x86_64-linux-gnu", "usr/lib/aarch64-linux-gnu",
        "usr/lib/aarch64-linux-gnu/nvidia", "usr/lib/powerpc64le-linux-gnu", "usr/lib64", "usr/lib",
        "usr/lib/x86_64-linux-gnu/nvidia/current", "usr/local/nvidia/lib64",
        "run/opengl-driver/lib"}) {
    folders.push_back(system_root(variables) / folder);
  }
  for (const Path& folder : folders) {
    if (is_file(folder / soname)) {
      return real_path(folder / soname);
    }
  }
  return std::nullopt;
}

std::optional<Version> parse_driver_banner(std::string_view text) {
  for (const std::string& word : split_words(text.substr(0, text.find('\n')))) {
    if (auto version = Version::parse(word); version && version->size() >= 2) {
      return version;
    }
  }
  return std::nullopt;
}

}  // namespace cudaenv
