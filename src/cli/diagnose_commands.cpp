#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

using namespace commands;

void bind_doctor(const Arguments& arguments, DoctorOptions& options) {
  options.version = own_version();
  arguments.flag("--report", options.report, "Print one block to paste into a bug report");
  arguments.json(options.json);
}

void bind_explain(const Arguments& arguments, ExplainOptions& options) {
  arguments.positional("FILE", options.file, "A log file; by default, standard input");
  bind_machine(arguments, options.machine);
  arguments.flag("--list", options.list, "List the errors that it knows, in Markdown");
  arguments.json(options.json);
}

void bind_inspect(const Arguments& arguments, InspectOptions& options) {
  arguments.positional("FILE", options.file, "A program, library or object file", true);
  bind_machine(arguments, options.machine);
  arguments.json(options.json);
}

void bind_samples(const Arguments& arguments, SamplesOptions& options) {
  arguments.positional("ACTION", options.words,
                       "list, copy DIR [NAME...], build NAME, or run NAME [-- ARGUMENTS]");
  arguments.option("--dir", "DIR", options.directory, "Build in this copy of the samples");
  arguments.json(options.json);
  arguments.words_after_dashes(options.arguments);
}

void bind_each(const Arguments& arguments, EachOptions& options) {
  for (const Package& package : all_packages()) {
    arguments.option("--" + package.name, "A,B", options.requests[package.name],
                     "The versions of " + package.title);
  }
  arguments.option("--repeat", "N", options.repeat, "Run each N times and give the median");
  arguments.option("--output", "DIR", options.output,
                   "Where the output is kept; by default, cudaenv-each");
  arguments.json(options.json);
  arguments.command_words(options.command);
}

}  // namespace

void add_diagnose_commands(CommandLine& line) {
  line.start_group("Diagnose");
  line.add({"doctor", "Find what is wrong with this environment", "cudaenv doctor"}, doctor,
           bind_doctor);
  line.add({"explain", "Give the cause of an error in a log, and the next command",
            "make 2>&1 | cudaenv explain"},
           explain, bind_explain);
  line.add({"verify", "Check the files, then build and run a test program", "cudaenv verify"},
           verify, bind_report);
  line.add({"inspect", "Show what a binary was built for and will load",
            "cudaenv inspect ./a.out --gpu A100"},
           inspect, bind_inspect);
  line.add(
      {"samples", "List, copy, build and run NVIDIA's samples", "cudaenv samples run deviceQuery"},
      samples, bind_samples);
  line.add({"each", "Run a command under several versions",
            "cudaenv each --cuda 11.8,12.4 --cudnn 8,9 -- ./bench"},
           each, bind_each);
  line.start_group("");
  line.add({"load-library", "Load a library, in a process that may crash",
            "cudaenv load-library libcudart.so"},
           load_library, bind_library);
}

}  // namespace cudaenv::cli
