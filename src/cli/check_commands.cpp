#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

void bind_check(CommandLine& line, commands::CheckOptions& options) {
  line.positional("SPECS", options.specs,
                  "The versions to check. They do not have to be installed");
  bind_machine(line, options.machine);
  line.option(
      "--for", "FRAMEWORK", options.framework,
      "Also take a Python framework into account, such as `torch` or `tensorflow-gpu==1.4`");
  line.json();
}

}  // namespace

void bind_machine(CommandLine& line, MachineOptions& options) {
  line.option(
      "--machine", "FILE...", options.files,
      "Use the machines that these files describe instead of this one. A file holds the output of "
      "`cudaenv machine`, or pasted text such as that of `nvidia-smi`. `-` reads standard input",
      true);
  line.option("--driver", "VERSION", options.driver,
              "Assume this driver version, such as 550.54.15");
  line.option("--gpu", "NAME|CC...", options.gpus,
              "Assume these GPUs, each given by name (A100) or compute capability (8.0)", true);
  line.option("--jetpack", "VERSION", options.jetpack, "Assume a Jetson with this JetPack version");
}

void add_check_commands(CommandLine& line) {
  line.start_group("Check");
  bind_check(line,
             line.add({"check", "Check whether a toolkit will work on this machine",
                       "cudaenv check 10.2 cudnn 7.6 --driver 450.57 --gpu \"GTX 1070\"",
                       "cudaenv compares the versions with the driver, the GPUs and the compiler. "
                       "The verdict is ok, limited, incompatible or unknown. To check another "
                       "machine, describe it with `--machine`, `--driver` or `--gpu`."},
                      commands::check));

  bind_check(line, line.add({"recommend", "Show the newest versions that work on this machine",
                             "cudaenv recommend --for torch"},
                            commands::recommend));

  auto& machine = line.add(
      {"driver", "Show which CUDA the driver supports, and which driver to get", "cudaenv driver"},
      commands::driver);
  bind_machine(line, machine);
  line.json();

  auto& arch = line.add({"arch", "Print the compiler flags for this machine's GPUs",
                         "nvcc $(cudaenv arch --format nvcc) a.cu"},
                        commands::arch);
  line.positional("SPECS", arch.specs,
                  "The toolkit to compile with. The default is the selected one");
  bind_machine(line, arch.machine);
  line.option("--format", "FORMAT", arch.format,
              "Print only the value for one tool: nvcc, cmake or torch");
  line.json();

  line.add({"machine", "Describe this machine's GPUs, driver and compilers as JSON",
            "cudaenv machine > node.json",
            "Save the output as a machine file. You can then give it to `--machine` on another "
            "computer, such as a cluster's login node."},
           commands::machine);
  line.json();

  line.start_group("");
  auto& package =
      line.add({"ask-source", "List a source's releases in a separate process, which can time out",
                "cudaenv ask-source cudnn"},
               commands::ask_source);
  line.positional("PACKAGE", package, "The package", true);

  auto& nvml = line.add({"ask-nvml", "Query the driver in a separate process, which can time out",
                         "cudaenv ask-nvml libnvidia-ml.so.1"},
                        commands::ask_nvml);
  line.positional("LIBRARY", nvml, "The library's path", true);
}

}  // namespace cudaenv::cli
