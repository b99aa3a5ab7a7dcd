#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

void bind_check(CommandLine& line, commands::CheckOptions& options) {
  line.positional("SPECS", options.specs, "What to check, installed or not");
  bind_machine(line, options.machine);
  line.option("--for", "FRAMEWORK", options.framework,
              "Also check a framework: torch, tensorflow-gpu==1.4");
  line.json();
}

}  // namespace

void bind_machine(CommandLine& line, MachineOptions& options) {
  line.option(
      "--machine", "FILE...", options.files,
      "Check the machines in these files: JSON, or pasted text such as nvidia-smi's; - is stdin",
      true);
  line.option("--driver", "V", options.driver, "Check a machine with this driver");
  line.option("--gpu", "NAME|CC...", options.gpus, "Check a machine with these GPUs", true);
  line.option("--jetpack", "V", options.jetpack, "Check a Jetson with this JetPack");
}

void add_check_commands(CommandLine& line) {
  line.start_group("Check");
  bind_check(line, line.add({"check", "Say whether a toolkit will work here",
                             "cudaenv check 10.2 cudnn 7.6 --driver 450.57 --gpu \"GTX 1070\""},
                            commands::check));

  bind_check(line, line.add({"recommend", "Name the newest versions that work here",
                             "cudaenv recommend --for torch"},
                            commands::recommend));

  auto& machine =
      line.add({"driver", "Show what the driver allows, and which one to get", "cudaenv driver"},
               commands::driver);
  bind_machine(line, machine);
  line.json();

  auto& arch = line.add({"arch", "Print the compiler flags for these GPUs",
                         "nvcc $(cudaenv arch --format nvcc) a.cu"},
                        commands::arch);
  line.positional("SPECS", arch.specs, "The toolkit; by default, the selected one");
  bind_machine(line, arch.machine);
  line.option("--format", "F", arch.format, "Only the value for nvcc, cmake or torch");
  line.json();

  line.add({"machine", "Describe this machine as JSON", "cudaenv machine > node.json"},
           commands::machine);
  line.json();

  line.start_group("");
  auto& package = line.add({"ask-source", "Ask the source, in a process that can be given up on",
                            "cudaenv ask-source cudnn"},
                           commands::ask_source);
  line.positional("PACKAGE", package, "The package", true);

  auto& nvml = line.add({"ask-nvml", "Ask the driver, in a process that can be given up on",
                         "cudaenv ask-nvml libnvidia-ml.so.1"},
                        commands::ask_nvml);
  line.positional("LIBRARY", nvml, "The library's path", true);
}

}  // namespace cudaenv::cli
