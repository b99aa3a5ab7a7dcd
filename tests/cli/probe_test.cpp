#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

constexpr const char* k_libraries = "usr/lib/x86_64-linux-gnu";

/// A sandbox that probes its made-up system.
struct Host : Sandbox {
  Host() { variables().erase("CUDAENV_MACHINE"); }

  void add_device(const std::string& address, const std::string& id, const std::string& driver,
                  const std::string& kind = "0x030000") const {
    const Path device = system() / "sys/bus/pci/devices" / address;
    write(device / "vendor", "0x10de\n");
    write(device / "class", kind + "\n");
    write(device / "device", "0x" + id + "\n");
    if (!driver.empty()) {
      fs::create_symlink("../../drivers/" + driver, device / "driver");
    }
  }

  void add_library(const std::string& folder, const std::string& name) const {
    write(system() / folder / name, "");
    fs::create_symlink(name, system() / folder / "libcuda.so.1");
  }

  void load_driver(const std::string& version, const std::string& library = "") const {
    write(system() / "sys/module/nvidia/version", version + "\n");
    add_library(k_libraries, "libcuda.so." + (library.empty() ? version : library));
  }

  void add_nvml(const std::string& folder) const {
    make_directories(system() / folder);
    fs::copy_file(build_directory() / "tests/libstand-in-nvml.so",
                  system() / folder / "libnvidia-ml.so.1");
  }

  std::string first_code() const {
    return json_at(run("cudaenv check 12.4 --json").output, "/findings/0/code");
  }
};

}  // namespace

TEST_CASE("kernel files and PCI ids suffice and start no process") {
  const Host host;
  host.load_driver("450.57");
  host.add_device("0000:04:00.0", "1b81", "nvidia");
  host.add_device("0000:04:00.1", "10f0", "snd_hda_intel", "0x040300");
  host.add_device("0000:01:00.0", "1eb8", "nvidia", "0x030200");
  host.add_device("0000:09:00.0", "2204", "vfio-pci");
  write(host.system() / "proc/driver/nvidia/gpus/0000:04:00.0/information",
        "Model: \t\t GeForce GTX 1070\nIRQ: 44\n");
  write_program(host.bin() / "nvidia-smi", "touch ~/called");
  const std::string json = host.output("cudaenv machine | tee here.json");
  CHECK(json_at(json, "/driver") == "450.57");
  CHECK(json_column(json, "/gpus", "name") == Strings{"Tesla T4", "GeForce GTX 1070"});
  CHECK(json_column(json, "/gpus", "compute_capability") == Strings{"7.5", "6.1"});
  CHECK(json_at(json, "/gcc") == host.output("g++ -dumpfullversion"));
  CHECK("glibc " + json_at(json, "/glibc") == host.output("getconf GNU_LIBC_VERSION"));
  CHECK_FALSE(is_present(host.home() / "called"));
  CHECK(host.output("cudaenv check 11.0 --machine here.json") == host.output("cudaenv check 11.0"));
}

TEST_CASE("the reasons for having no working driver are told apart") {
  Host host;
  SECTION("no GPU") { CHECK(host.first_code() == "driver-missing"); }
  SECTION("nouveau") {
    host.add_device("0000:01:00.0", "1b81", "nouveau");
    CHECK(host.first_code() == "driver-nouveau");
    CHECK(host.attempt("cudaenv check 13.0").status == 3);
  }
  SECTION("not loaded") {
    host.add_device("0000:01:00.0", "1b81", "");
    CHECK(host.first_code() == "driver-not-loaded");
  }
  SECTION("out of step") {
    host.load_driver("550.54.15", "570.86.10");
    CHECK_THAT(host.output("cudaenv check 12.4"),
               has("550.54.15") && has("570.86.10") && has("reboot") && !has("no NVIDIA driver"));
  }
  SECTION("a container with a forward-compatible library in the system's folder") {
    write(host.system() / ".dockerenv", "");
    host.load_driver("470.57.02", "520.61.05");
    CHECK_THAT(host.output("cudaenv check 11.4"), has("470.57.02") && !has("reboot"));
  }
  SECTION("a stub") {
    host.load_driver("550.54.15");
    host.add_library("cuda/stubs", "libcuda.so");
    host.variables()["LD_LIBRARY_PATH"] = host.system() / "cuda/stubs";
    CHECK(host.first_code() == "driver-stub");
  }
  SECTION("a container that was given no GPU") {
    write(host.system() / ".dockerenv", "");
    write(host.system() / "sys/module/nvidia/version", "470.57.02\n");
    host.add_device("0000:01:00.0", "102d", "nvidia");
    CHECK(host.first_code() == "driver-not-shared");
    CHECK(host.attempt("cudaenv check 13.0").status == 0);
  }
  SECTION("Jetson") {
    write(host.system() / "etc/nv_tegra_release", "# R36 (release), REVISION: 4.3\n");
    write(host.system() / "sys/module/nvidia/version", "35.4.1\n");
    CHECK(host.first_code() == "jetpack-newer");
  }
}

TEST_CASE("under WSL the driver is asked and its folder survives switches") {
  Host host;
  write(host.system() / "proc/sys/kernel/osrelease", "5.15.153.1-microsoft-standard-WSL2\n");
  host.add_nvml("usr/lib/wsl/lib");
  host.install({"12.4.1"});
  const std::string json = host.output("cudaenv machine");
  CHECK(json_at(json, "/os") == "wsl");
  CHECK(json_at(json, "/driver") == "551.78");
  CHECK(json_at(json, "/gpus/0/compute_capability") == "8.9");
  CHECK(host.first_code() == "driver-ok");
  CHECK(host.attempt("cudaenv check 13.0").status == 3);
  CHECK_THAT(host.output("cudaenv driver"),
             has("Do not install a Linux driver") && !has("apt-get"));
  CHECK(host.output("LD_LIBRARY_PATH=/usr/lib/wsl/lib cudaenv exec printenv LD_LIBRARY_PATH")
            .ends_with(":/usr/lib/wsl/lib"));
}

TEST_CASE("NVML or nvidia-smi is asked about a GPU that the ids do not know") {
  Host host;
  host.load_driver("550.54.15");
  host.add_device("0000:01:00.0", "fffe", "nvidia");
  SECTION("NVML") {
    host.add_nvml(k_libraries);
    CHECK(json_at(host.output("cudaenv machine"), "/gpus/0/name") == "NVIDIA Novelty");
    CHECK(json_at(host.output("NVML_STATUS=18 cudaenv machine"), "/trouble") == "mismatch");
  }
  SECTION("an nvidia-smi that lacks compute_cap") {
    write_program(
        host.bin() / "nvidia-smi",
        R"(case $1 in *compute_cap*) exit 2;; esac; echo "550.54.15, NVIDIA H100 80GB HBM3")");
    CHECK(json_at(host.output("cudaenv machine"), "/gpus/0/compute_capability") == "9.0");
  }
}

TEST_CASE("a driver that hangs holds up no prompt or shim and use ends") {
  Host host;
  host.install({"12.4.1"});
  host.load_driver("550.54.15");
  host.add_device("0000:01:00.0", "fffe", "nvidia");
  host.pin("p", "12.4");
  write_program(host.bin() / "nvidia-smi", "touch ~/called; exec sleep 600");
  CHECK(host.output("eval \"$(cudaenv init bash)\"; cd p; ~/.cudaenv/shims/nvcc") == "nvcc 12.4.1");
  CHECK_FALSE(is_present(host.home() / "called"));
  if (GENERATE(false, true)) {
    host.add_nvml(k_libraries);
  }
  check_ending(host, "eval \"$(cudaenv init bash)\"; NVML_STATUS=hang cudaenv use 12.4", 0,
               {"gave no answer", "Using CUDA 12.4.1"});
}

TEST_CASE("current keeps the toolkit and the driver's ceiling apart") {
  const Sandbox box;
  box.install({"11.8.0"});
  box.set_driver("550.54.15");
  const Strings lines = lines_of(box.output("cudaenv current"));
  REQUIRE(lines.size() == 2);
  CHECK(lines[0].starts_with("cuda    11.8.0"));
  CHECK_THAT(lines[1], has("driver  550.54.15") && has("up to 12.4") && has("nvidia-smi"));
}

TEST_CASE("driver says what each package of Ubuntu 14.04 allows") {
  const Sandbox box;
  write_program(box.bin() / "apt-cache", R"sh(if [ $1 = search ]; then
  printf '%s - a driver\n' nvidia-304 nvidia-340 nvidia-352 nvidia-367 nvidia-370 nvidia-370-dev nvidia-settings
else
  printf '%s:\n  Installed: (none)\n  Candidate: %s-0ubuntu1\n' nvidia-304 304.132 nvidia-340 340.98 nvidia-352 352.99 nvidia-367 367.57 nvidia-370 370.28
fi)sh");
  const std::string json = box.output("cudaenv driver --json");
  CHECK(json_column(json, "/offers", "package") ==
        Strings{"nvidia-304", "nvidia-340", "nvidia-352", "nvidia-367", "nvidia-370"});
  CHECK(json_column(json, "/offers", "cuda") == Strings{"5.0", "6.5", "7.5", "8.0", "8.0"});
  CHECK_THAT(box.output("cudaenv driver --driver 340.98 --gpu 'GTX 650'"),
             has("supports CUDA up to 6.5") && has("nvidia-smi") &&
                 has("last driver branch is 470") && has("sudo apt-get install nvidia-370") &&
                 has("CUDA 9.0 needs driver 384.81"));
}

TEST_CASE("driver reads dnf's offers and marks those that drop a GPU") {
  const Sandbox box;
  write_program(
      box.bin() / "dnf",
      "echo Available Packages; echo akmod-nvidia-470xx.x86_64 3:470.256.02-1.fc40 rpmfusion\n"
      "echo akmod-nvidia.x86_64 3:565.77-1.fc40 rpmfusion");
  CHECK_THAT(box.output("cudaenv driver --gpu K80"),
             has("sudo dnf install akmod-nvidia-470xx-470.256.02") && has("drops K80") &&
                 !has("install akmod-nvidia-565"));
}

}  // namespace cudaenv::test
