#include <dlfcn.h>

#include <embedded/verify_cu.hpp>

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/commands/building.hpp"
#include "cudaenv/commands/output.hpp"
#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/install/file_list.hpp"

namespace cudaenv::commands {
namespace {

constexpr int k_no_gpu = 77;
constexpr std::chrono::minutes k_time_limit(5);
constexpr const char* k_passed = "passed";
constexpr const char* k_failed = "failed";
constexpr const char* k_skipped = "skipped";

struct Step {
  std::string name;
  std::string status;
  std::string detail;
};

using Steps = std::vector<Step>;

Step check_install(const Install& install) {
  const FileCheck check = check_files(install.prefix, Scrutiny::hashes);
  for (const Finding& damage : describe_damage(install, check.faults)) {
    return {"files", k_failed, damage.message + "\n" + damage.hint};
  }
  return {
      "files", k_passed,
      fmt::format("the {} files of {} are as they were installed", check.listed, install.title())};
}

std::string printed(const Outcome& outcome) {
  return outcome.timed_out ? "it did not end in time"
                           : std::string(trim(outcome.output + outcome.errors));
}

Step run_step(const char* name, const Strings& command, const std::string& success,
              const Workplace& place) {
  const Outcome outcome = run_process({command, place.variables, k_time_limit});
  return outcome.status == 0 ? Step{name, k_passed, success}
                             : Step{name, k_failed, printed(outcome)};
}

const Install* selected_cudnn(const Selection& selection) {
  const Choice* choice = selection.find(require_package("cudnn"));
  return choice != nullptr && choice->install ? &*choice->install : nullptr;
}

void add_run_steps(const Path& program, const Workplace& place, Steps& steps) {
  if (!is_program(program)) {
    steps.push_back({"start", k_failed, "nvcc reported no fault, but wrote no program"});
    return;
  }
  const Outcome outcome = run_process({{program}, place.variables, k_time_limit});
  Strings lines = split(printed(outcome), '\n');
  if (outcome.status != k_no_gpu) {
    steps.push_back({"kernel", outcome.status == 0 ? k_passed : k_failed, join(lines, "\n")});
    return;
  }
  const std::string reason = lines.empty() ? "there is no GPU" : lines.back();
  lines.resize(lines.empty() ? 0 : lines.size() - 1);
  steps.push_back({"start", k_passed, lines.empty() ? "the program starts" : join(lines, "\n")});
  steps.push_back({"kernel", k_skipped, reason});
}

void add_build_steps(const Workplace& place, Steps& steps) {
  const ScratchDirectory folder(temporary_folder("verify"));
  const Path source = folder.path() / "verify.cu";
  const Path object = folder.path() / "verify.o";
  const Path program = folder.path() / "verify";
  replace_file(source, embedded::k_verify_cu);
  Strings compile = place.nvcc;
  Strings link = place.nvcc;
  compile.insert(compile.end(), {"-c", source, "-o", object});
  link.insert(link.end(), {"-cudart", "shared", object, "-o", program});
  const Install* cudnn = selected_cudnn(place.selection);
  const bool with_cudnn = cudnn != nullptr && is_file(cudnn->prefix / "include/cudnn.h");
  if (with_cudnn) {
    compile.emplace_back("-DWITH_CUDNN");
    link.emplace_back("-lcudnn");
  }
  steps.push_back(
      run_step("compile", compile, "a kernel compiles with " + place.toolkit.title(), place));
  if (steps.back().status == k_passed) {
    steps.push_back(
        run_step("link", link, "it links" + (with_cudnn ? " with " + cudnn->title() : ""), place));
  }
  if (steps.back().status == k_passed) {
    add_run_steps(program, place, steps);
  }
}

void add_runtime_steps(const Workplace& place, const Context& context, Steps& steps) {
  const auto load = [&](const Install& install, const char* library) {
    steps.push_back(
        run_step("load", {context.own.program, "load-library", install.prefix / "lib64" / library},
                 fmt::format("{} of {} loads", library, install.title()), place));
  };
  load(place.toolkit, "libcudart.so");
  if (const Install* cudnn = selected_cudnn(place.selection)) {
    load(*cudnn, "libcudnn.so");
  }
  for (const char* name : {"compile", "kernel"}) {
    steps.push_back({name, k_skipped, "the toolkit is runtime only"});
  }
}

void print_steps(const Steps& steps, bool passed, bool json, const Context& context) {
  std::vector<Json> entries;
  std::vector<Strings> rows;
  for (const Step& step : steps) {
    entries.push_back(
        Json::object({{"name", step.name}, {"status", step.status}, {"detail", step.detail}}));
    Strings lead{step.status, step.name};
    for (const std::string& line : split(step.detail.empty() ? " " : step.detail, '\n')) {
      rows.push_back({lead[0], lead[1], line});
      lead = {"", ""};
    }
  }
  context.console.print(
      json ? Json::object({{"passed", passed}, {"steps", Json::array(entries)}}).str()
           : table(rows));
}

}  // namespace

void verify(const ReportOptions& options, Context& context) {
  unwind_on_interrupt();
  const Workplace place = Workplace::prepare(context);
  Steps steps;
  for (const Choice* choice : place.selection.choices()) {
    if (choice->install) {
      steps.push_back(check_install(*choice->install));
    }
  }
  if (place.toolkit.is_runtime_only()) {
    add_runtime_steps(place, context, steps);
  } else {
    add_build_steps(place, steps);
  }
  const bool passed = std::ranges::find(steps, k_failed, &Step::status) == steps.end();
  print_steps(steps, passed, options.json, context);
  if (!passed) {
    throw Error("{} did not pass", place.toolkit.title())
        .with_hint("`cudaenv doctor` looks for the cause");
  }
}

void load_library(const LibraryOptions& options, Context& /*context*/) {
  if (::dlopen(options.library.c_str(), RTLD_NOW) == nullptr) {
    throw Error("{}", ::dlerror());  // NOLINT(concurrency-mt-unsafe): there is one thread.
  }
}

}  // namespace cudaenv::commands
