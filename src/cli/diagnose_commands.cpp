#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {

void add_diagnose_commands(CommandLine& line) {
  line.start_group("Diagnose");
  auto& doctor = line.add({"doctor", "Find what is wrong with this environment", "cudaenv doctor"},
                          commands::doctor);
  doctor.version = own_version();
  line.flag("--report", doctor.report, "Print one block to paste into a bug report");
  line.json();

  auto& explain = line.add({"explain", "Give the cause of an error in a log, and the next command",
                            "make 2>&1 | cudaenv explain"},
                           commands::explain);
  line.positional("FILE", explain.file, "A log file; by default, standard input");
  bind_machine(line, explain.machine);
  line.flag("--list", explain.list, "List the errors that it knows, in Markdown");
  line.json();

  line.add({"verify", "Check the files, then build and run a test program", "cudaenv verify"},
           commands::verify);
  line.json();

  auto& inspect = line.add({"inspect", "Show what a binary was built for and will load",
                            "cudaenv inspect ./a.out --gpu A100"},
                           commands::inspect);
  line.positional("FILE", inspect.file, "A program, library or object file", true);
  bind_machine(line, inspect.machine);
  line.json();

  auto& samples = line.add(
      {"samples", "List, copy, build and run NVIDIA's samples", "cudaenv samples run deviceQuery"},
      commands::samples);
  line.positional("ACTION", samples.words,
                  "list, copy DIR [NAME...], build NAME, or run NAME [-- ARGUMENTS]");
  line.option("--dir", "DIR", samples.directory, "Build in this copy of the samples");
  line.json();
  line.words_after_dashes(samples.arguments);

  auto& each = line.add({"each", "Run a command under several versions",
                         "cudaenv each --cuda 11.8,12.4 --cudnn 8,9 -- ./bench"},
                        commands::each);
  for (const Package& package : all_packages()) {
    line.option("--" + package.name, "A,B", each.requests[package.name],
                "The versions of " + package.title);
  }
  line.option("--repeat", "N", each.repeat, "Run each N times and give the median");
  line.option("--output", "DIR", each.output, "Where the output is kept; by default, cudaenv-each");
  line.json();
  line.command_words(each.command);

  line.start_group("");
  auto& library = line.add({"load-library", "Load a library, in a process that may crash",
                            "cudaenv load-library libcudart.so"},
                           commands::load_library);
  line.positional("LIBRARY", library, "The library's path", true);
}

}  // namespace cudaenv::cli
