#include "cudaenv/machine/probe.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {

TEST_CASE("check judges the driver") {
  const auto [why, arguments, verdict,
              code] = GENERATE(table<const char*, std::string, std::string, std::string>({
      {"the paired driver", "12.4.1 --driver 550.54.15", "ok", "driver-ok"},
      {"a newer driver runs older toolkits", "8.0 --driver 580.65.06", "ok", "driver-ok"},
      {"a bare branch stands for its newest build", "12.4 --driver 550", "ok", "driver-ok"},
      {"parts compare as numbers", "12.8 --driver 570.124.06", "ok", "driver-ok"},
      {"within a major", "12.9 --driver 525.60.13", "limited", "driver-minor-compatible"},
      {"just below the major's floor", "12.0 --driver 525.53", "incompatible", "driver-too-old"},
      {"11.0 runs below the floor of 11", "11.0 --driver 450.51.06", "ok", "driver-ok"},
      {"11.1 does not", "11.1 --driver 450.51.06", "incompatible", "driver-too-old"},
      {"no minor-version compatibility before 11", "10.2 --driver 435.21", "incompatible",
       "driver-too-old"},
      {"9.1 shipped with a driver below its table's", "9.1 --driver 387.26", "limited",
       "driver-below-documented"},
      {"a release with no row takes its series'", "12.3.2 --driver 545.23.08", "ok", "driver-ok"},
      {"a series with no row", "19.0 --driver 550", "unknown", "toolkit-unknown"},
      {"no driver", "12.4", "unknown", "driver-missing"},
  }));
  INFO(why);
  const Outcome outcome = Sandbox().attempt("cudaenv check --json " + arguments);
  CHECK(json_at(outcome.output, "/verdict") == verdict);
  CHECK(json_at(outcome.output, "/findings/0/code") == code);
  CHECK(outcome.status == (verdict == "incompatible" ? 3 : 0));
}

TEST_CASE("an incompatible switch is refused and changes nothing") {
  const Sandbox box;
  box.install({"12.4.1", "13.0.2"});
  box.set_driver("550.54.15");
  for (const char* command : {"use", "local", "global"}) {
    check_ending(
        box, fmt::format("cudaenv {} 13.0", command), 3,
        {"needs driver 580", "550.54.15", "CUDA 12.9, with limits", "CUDA 12.4", "--force"});
  }
  CHECK_FALSE(is_present(box.home() / ".cuda-version"));
  CHECK(box.output("cudaenv global") == "12.4.1");
  CHECK(box.output("cudaenv global 13.0 --force; cudaenv global") == "13.0");
}

TEST_CASE("a limited switch goes through with a warning") {
  const Sandbox box;
  box.install({"12.9.1"});
  box.set_driver("550.54.15");
  check_ending(box, "cudaenv local 12.9", 0, {"warning", "PTX", "-arch"});
  CHECK(box.output("cudaenv local") == "12.9");
}

TEST_CASE("install only warns and does not make an incompatible toolkit global") {
  const Sandbox box;
  box.publish("13.0.2");
  box.set_driver("550.54.15");
  check_ending(box, "cudaenv install 13", 0,
               {"warning: CUDA 13.0.2 needs driver 580", "Installed"});
  CHECK_FALSE(is_present(box.root() / "version"));
}

TEST_CASE("no driver blocks nothing and a machine file stands in") {
  const Sandbox box;
  box.publish("13.0.2");
  check_ending(box, "cudaenv install 13", 0, {"note: no NVIDIA driver"});
  check_ending(box, "eval \"$(cudaenv init bash)\"; cudaenv use 13", 0, {"note: no NVIDIA driver"});
  write(box.home() / "nodes.json", R"({"schema": 1, "driver": "470"})");
  check_ending(box, "CUDAENV_MACHINE=nodes.json cudaenv local 13", 3, {"the driver is 470"});
  CHECK(box.attempt("cudaenv check --machine nodes.json").status == 3);
}

TEST_CASE("a faulty machine file is named") {
  const Sandbox box;
  const auto [content, complaint] = GENERATE(table<std::string, std::string>({
      {R"({"driver": "470"})", "\"schema\" is missing"},
      {R"({"schema": 2})", "upgrade cudaenv"},
      {R"({"schema": 1, "driver": 550.10})", "double quotes"},
      {R"({"schema": 1, "driver": "new"})", "not a version"},
      {"{\n\"schema\": 1,\n}", "m.json:3: this is not JSON"},
  }));
  write(box.home() / "m.json", content);
  check_ending(box, "cudaenv check 12.4 --machine m.json", 1, {"m.json:", complaint});
}

TEST_CASE("the driver's version is read from the kernel's files") {
  const Sandbox box;
  const Variables variables{{"CUDAENV_SYSROOT", box.home()}};
  CHECK_FALSE(probe_kernel(variables).driver);
  const auto [banner, version] = GENERATE(table<std::string, std::string>({
      {"NVRM version: NVIDIA UNIX x86_64 Kernel Module  340.29  Thu Jul 31 20:23:19 PDT 2014",
       "340.29"},
      {"NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  555.58.02  Release Build",
       "555.58.02"},
  }));
  write(box.home() / "proc/driver/nvidia/version", banner + "\nGCC version:  gcc version 4.6.4\n");
  CHECK(probe_kernel(variables).driver.value().str() == version);
  write(box.home() / "sys/module/nvidia/version", "580.95.05\n");
  CHECK(probe_kernel(variables).driver.value().str() == "580.95.05");
}

}  // namespace cudaenv::test
