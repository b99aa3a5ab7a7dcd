#include "cudaenv/diagnose/verification.hpp"

#include <embedded/verify_cu.hpp>

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/store/windows_folders.hpp"

namespace cudaenv {
namespace {

constexpr int k_status_without_gpu = 77;
constexpr std::chrono::minutes k_time_limit(5);

std::string printed(const Outcome& outcome) {
  return outcome.timed_out ? "it did not end in time"
                           : std::string(trim(outcome.output + outcome.errors));
}

Step run_step(const char* name, const Strings& command, const std::string& success,
              const BuildContext& place) {
  const Outcome outcome = run_process({command, place.variables, k_time_limit});
  return outcome.status == 0 ? Step{name, k_passed, success}
                             : Step{name, k_failed, printed(outcome)};
}

Steps run_steps(const Path& program, const BuildContext& place) {
  if (!is_program(program)) {
    return {{"start", k_failed, "nvcc reported no error, but wrote no program"}};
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

Steps build_steps(const BuildContext& place) {
  const ScratchDirectory folder(make_temporary_folder("verify"));
  const Path source = folder.path() / "verify.cu";
  const Path object = folder.path() / (std::string("verify") + k_own_system.object_ending);
  const Path program = folder.path() / (std::string("verify") + k_program_ending);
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

Step load_step(const Install& install, const std::string& stem, Strings loader,
               const BuildContext& place) {
  // An install that only runs programs has no name without a number.
  const std::string plain = "lib" + stem + ".so";
  Strings names = list_directory(install.prefix / "lib64", plain);
  std::ranges::sort(names);
  const Path file = k_own_system.uses_dlls
                        ? find_dll(install.prefix, stem)
                        : install.prefix / "lib64" / (names.empty() ? plain : names.front());
  if (const std::string why = why_it_cannot_load(install.prefix, place.variables);
      !why.empty() && install.package != &toolkit_package()) {
    return {"load", k_failed, install.title() + ": " + why};
  }
  loader.push_back(file);
  return run_step("load", loader,
                  fmt::format("{} of {} loads", file.filename().string(), install.title()), place);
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

Steps working_steps(const BuildContext& place, const Strings& loader) {
  Steps steps;
  if (place.toolkit.is_runtime_only()) {
    steps.push_back(load_step(place.toolkit, "cudart", loader, place));
  }
  for (const Choice& library : place.selection.libraries) {
    if (library.install && !library.install->package->file_stem().empty()) {
      steps.push_back(
          load_step(*library.install, library.install->package->file_stem(), loader, place));
    }
  }
  const auto skipped = [](const char* name) {
    return Step{name, k_skipped, "the toolkit is runtime only"};
  };
  append(steps, place.toolkit.is_runtime_only() ? Steps{skipped("compile"), skipped("kernel")}
                                                : build_steps(place));
  return steps;
}

}  // namespace cudaenv
