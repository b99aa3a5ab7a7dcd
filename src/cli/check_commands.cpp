#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

using namespace commands;

void bind_check(const Arguments& arguments, CheckOptions& options) {
  arguments.positional("SPECS", options.specs, "What to check, installed or not");
  bind_machine(arguments, options.machine);
  arguments.option("--for", "FRAMEWORK", options.framework,
                   "Also check a framework: torch, tensorflow==1.4");
  arguments.json(options.json);
}

void bind_arch(const Arguments& arguments, ArchOptions& options) {
  arguments.positional("SPECS", options.specs, "The toolkit; by default, the selected one");
  bind_machine(arguments, options.machine);
  arguments.option("--format", "F", options.format, "Only the value for nvcc, cmake or torch");
  arguments.json(options.json);
}

void bind_driver(const Arguments& arguments, DriverOptions& options) {
  bind_machine(arguments, options.machine);
  arguments.json(options.json);
}

void bind_package(const Arguments& arguments, LibraryOptions& options) {
  arguments.positional("PACKAGE", options.library, "The package", true);
}

}  // namespace

void bind_machine(const Arguments& arguments, MachineOptions& options) {
  arguments.option(
      "--machine", "FILE...", options.files,
      "Check the machines in these files: JSON, or pasted text such as nvidia-smi's; - is stdin",
      true);
  arguments.option("--driver", "V", options.driver, "Check a machine with this driver");
  arguments.option("--gpu", "NAME|CC...", options.gpus, "Check a machine with these GPUs", true);
  arguments.option("--jetpack", "V", options.jetpack, "Check a Jetson with this JetPack");
}

void bind_report(const Arguments& arguments, ReportOptions& options) {
  arguments.json(options.json);
}

void bind_library(const Arguments& arguments, LibraryOptions& options) {
  arguments.positional("LIBRARY", options.library, "The library's path", true);
}

void add_check_commands(CommandLine& line) {
  line.start_group("Check");
  line.add({"check", "Say whether a toolkit will work here",
            "cudaenv check 10.2 cudnn 7.6 --driver 450.57 --gpu \"GTX 1070\""},
           check, bind_check);
  line.add(
      {"recommend", "Name the newest versions that work here", "cudaenv recommend --for torch"},
      recommend, bind_check);
  line.add({"driver", "Show what the driver allows, and which one to get", "cudaenv driver"},
           driver, bind_driver);
  line.add({"arch", "Print the compiler flags for these GPUs",
            "nvcc $(cudaenv arch --format nvcc) a.cu"},
           arch, bind_arch);
  line.add({"machine", "Describe this machine as JSON", "cudaenv machine > node.json"}, machine,
           bind_report);
  line.start_group("");
  line.add({"ask-source", "Ask the source, in a process that can be given up on",
            "cudaenv ask-source cudnn"},
           ask_source, bind_package);
  line.add({"ask-nvml", "Ask the driver, in a process that can be given up on",
            "cudaenv ask-nvml libnvidia-ml.so.1"},
           ask_nvml, bind_library);
}

}  // namespace cudaenv::cli
