#include "cudaenv/diagnose/verification.hpp"

#include <embedded/verify_cu.hpp>

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/diagnose/checks.hpp"

namespace cudaenv {
namespace {

constexpr int k_status_without_gpu = 77;
constexpr std::chrono::minutes k_time_limit(5);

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

Steps run_steps(const Path& program, const Workplace& place) {
  if (!is_program(program)) {
    return {{"start", k_failed, "nvcc reported no fault, but wrote no program"}};
  }
  const Outcome outcome = run_process({{program}, place.variables, k_time_limit});
  Strings lines = split(printed(outcome), '\n');
  if (outcome.status != k_status_without_gpu) {
    return {{"kernel", outcome.status == 0 ? k_passed : k_failed, join(lines, "\n")}};
  }
  const std::string reason = lines.empty() ? "there is no GPU" : lines.back();
  lines.resize(lines.empty() ? 0 : lines.size() - 1);
  return {{"start", k_passed, lines.empty() ? "the program starts" : join(lines, "\n")},
          {"kernel", k_skipped, reason}};
}

Steps build_steps(const Workplace& place) {
  const ScratchDirectory folder(make_temporary_folder("verify"));
  const Path source = folder.path() / "verify.cu";
  const Path object = folder.path() / "verify.o";
  const Path program = folder.path() / "verify";
  replace_file(source, embedded::k_verify_cu);
  Strings compile = place.nvcc;
  Strings link = place.nvcc;
  compile.insert(compile.end(), {"-c", source, "-o", object});
  link.insert(link.end(), {"-cudart", "shared", object, "-o", program});
  const Install* cudnn = place.selection.install_of(require_package("cudnn"));
  const bool with_cudnn = cudnn != nullptr && is_file(cudnn->prefix / "include/cudnn.h");
  if (with_cudnn) {
    compile.emplace_back("-DWITH_CUDNN");
    link.emplace_back("-lcudnn");
  }
  Steps steps{
      run_step("compile", compile, "a kernel compiles with " + place.toolkit.title(), place)};
  if (steps.back().status == k_passed) {
    steps.push_back(
        run_step("link", link, "it links" + (with_cudnn ? " with " + cudnn->title() : ""), place));
  }
  if (steps.back().status == k_passed) {
    append(steps, run_steps(program, place));
  }
  return steps;
}

Steps runtime_steps(const Workplace& place, Strings loader) {
  Steps steps;
  loader.emplace_back();
  const auto load = [&](const Install& install, const char* library) {
    loader.back() = install.prefix / "lib64" / library;
    steps.push_back(
        run_step("load", loader, fmt::format("{} of {} loads", library, install.title()), place));
  };
  load(place.toolkit, "libcudart.so");
  if (const Install* cudnn = place.selection.install_of(require_package("cudnn"))) {
    load(*cudnn, "libcudnn.so");
  }
  for (const char* name : {"compile", "kernel"}) {
    steps.push_back({name, k_skipped, "the toolkit is runtime only"});
  }
  return steps;
}

}  // namespace

Step files_step(const Install& install, const FileCheck& check) {
  for (const Finding& damage : describe_damage(install, check.faults)) {
    return {"files", k_failed, damage.message + "\n" + damage.hint};
  }
  return {
      "files", k_passed,
      fmt::format("the {} files of {} are as they were installed", check.listed, install.title())};
}

Steps working_steps(const Workplace& place, const Strings& loader) {
  return place.toolkit.is_runtime_only() ? runtime_steps(place, loader) : build_steps(place);
}

}  // namespace cudaenv
