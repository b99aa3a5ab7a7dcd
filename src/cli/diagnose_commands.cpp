#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {

void add_diagnose_commands(CommandLine& line) {
  line.start_group("Diagnose");
  auto& doctor = line.add(
      {"doctor", "Find problems in your CUDA set-up, and say how to fix them", "cudaenv doctor"},
      commands::doctor);
  doctor.version = own_version();
  line.flag("--report", doctor.report, "Print a summary that you can paste into a bug report");
  line.json();

  auto& explain = line.add({"explain", "Explain a CUDA error in a log, and say what to do",
                            "make 2>&1 | cudaenv explain"},
                           commands::explain);
  line.positional("FILE", explain.file, "The log file. The default is standard input");
  bind_machine(line, explain.machine);
  line.flag("--list", explain.list, "List the errors that cudaenv can explain, in Markdown");
  line.json();

  line.add(
      {"verify", "Check the installed files, then build and run a test program", "cudaenv verify"},
      commands::verify);
  line.json();

  auto& inspect =
      line.add({"inspect", "Show a binary's GPU architectures and the libraries it loads",
                "cudaenv inspect ./a.out --gpu A100"},
               commands::inspect);
  line.positional("FILE", inspect.file, "A program, library or object file", true);
  bind_machine(line, inspect.machine);
  line.json();

  auto& samples = line.add(
      {"samples", "List, copy, build and run NVIDIA's samples", "cudaenv samples run deviceQuery"},
      commands::samples);
  line.positional("ACTION", samples.words,
                  "One of `list`, `copy DIR [NAME...]`, `build NAME` and `run NAME [-- "
                  "ARGUMENTS]`. The default is `list`");
  line.option("--dir", "DIR", samples.directory,
              "Build in this folder, which `samples copy` has filled");
  line.json();
  line.words_after_dashes(samples.arguments);

  auto& each = line.add({"each", "Run a command once with each of several versions",
                         "cudaenv each --cuda 11.8,12.4 --cudnn 8,9 -- ./bench"},
                        commands::each);
  for (const Package& package : all_packages()) {
    line.option("--" + package.name, "VERSIONS", each.requests[package.name],
                "The versions of " + package.title + " to try, separated by commas");
  }
  line.option("--repeat", "N", each.repeat,
              "Run each combination N times, and show the median time");
  line.option("--output", "DIR", each.output,
              "The folder for the output of each run. The default is cudaenv-each");
  line.json();
  line.command_words(each.command);

  line.start_group("");
  auto& library = line.add({"load-library", "Load a library, in a process that may crash",
                            "cudaenv load-library libcudart.so"},
                           commands::load_library);
  line.positional("LIBRARY", library, "The library's path", true);
}

}  // namespace cudaenv::cli
