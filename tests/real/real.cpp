#include "real/real.hpp"

#include <fmt/core.h>

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv::test {

Path test_cache() {
  const Variables outside = process_variables();
  const std::string given = value_of(outside, "CUDAENV_TEST_CACHE");
  return given.empty() ? home_directory(outside) / ".cache/cudaenv-tests" : Path(given);
}

bool use_conda(Sandbox& box) {
  const Variables outside = process_variables();
  const auto micromamba = find_program("micromamba", outside);
  if (!micromamba) {
    skip_unless_required("micromamba is not on PATH");
    return false;
  }
  fs::create_symlink(*micromamba, box.bin() / "micromamba");
  box.variables().erase("https_proxy");
  for (const auto& [name, value] : outside) {
    const std::string lower = lowercase(name);
    if (lower.ends_with("_proxy") || lower.ends_with("_ca_bundle") ||
        lower.starts_with("ssl_cert") || lower == "condarc" || lower == "mambarc") {
      box.variables()[name] = value;
    }
  }
  box.variables()["no_proxy"] = "127.0.0.1," + value_of(outside, "no_proxy");
  for (const char* name : {".condarc", ".mambarc"}) {
    if (const auto settings = read_file(home_directory(outside) / name)) {
      write(box.home() / name, *settings);
    }
  }
  box.variables()["CONDA_PKGS_DIRS"] = test_cache() / "conda-pkgs";
  box.variables()["CUDAENV_SOURCE"] = "conda";
  // micromamba does not take two runs in one package cache well, so real tests take turns.
  static const FileLock k_turn(test_cache() / "lock");
  return true;
}

void use_repacked_mirror(Sandbox& box, const Strings& releases) {
  const Path mirror = test_cache() / "mirror-1";
  for (const std::string& release : releases) {
    box.output(fmt::format("'{}/tests/real/repack' {} '{}'", source_directory().string(), release,
                           mirror.string()));
  }
  fs::create_symlink(mirror, box.mirror());
  box.variables()["CUDAENV_SOURCE"] = "nvidia";
}

bool use_powershell(const Sandbox& box) {
  const Path prefix = test_cache() / "powershell";
  if (const FileLock turn(prefix.string() + ".lock"); !is_file(prefix / "ready")) {
    const auto micromamba = find_program("micromamba", process_variables());
    if (!micromamba) {
      skip_unless_required("micromamba is not on PATH");
      return false;
    }
    Variables outside = process_variables();
    outside["CONDA_PKGS_DIRS"] = prefix.string() + "-packages";
    const Outcome outcome = run_process({{*micromamba, "create", "-qy", "-p", prefix, "-c",
                                          "conda-forge", "--override-channels", "powershell"},
                                         outside});
    if (outcome.status != 0) {
      throw Error(k_internal, "PowerShell cannot be had: {}", outcome.errors);
    }
    write(prefix / "ready", "");
  }
  write_program(box.bin() / "pwsh",
                fmt::format("POWERSHELL_UPDATECHECK=Off POWERSHELL_TELEMETRY_OPTOUT=1 "
                            "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 exec '{}/bin/pwsh' \"$@\"",
                            prefix.string()));
  return true;
}

void hide_compilers(Sandbox& box) {
  box.output(R"sh(mkdir tools; ln -s /usr/bin/* tools; cd tools
    rm -f ./*gcc* ./*g++* ./*clang* ./*-linux-gnu-* c++ cc cpp* as ld ld.* ar ranlib nvcc)sh");
  box.variables()["PATH"] = fmt::format("{}:{}/tools", box.bin().string(), box.home().string());
  box.variables().erase("CUDAENV_MACHINE");
  fs::copy(source_directory() / "tests/real/toolchain", box.home() / "project");
}

void copy_project(const Sandbox& box, const std::string& folder) {
  fs::copy(source_directory() / "tests/real/project", box.home() / folder);
}

}  // namespace cudaenv::test
