#include "cudaenv/manage/report/samples.hpp"

#include "cudaenv/archive/tree_writer.hpp"
#include "cudaenv/base/os/holder.hpp"
#include "cudaenv/base/os/process.hpp"
#include "cudaenv/select/programs.hpp"

namespace cudaenv {
namespace {

/// Copies some folders of the set, or all if none is named. The copies are the user's to change.
void copy_folders(const SampleSet& set, const std::vector<Path>& folders, const Path& into) {
  for (const Path& folder : folders.empty() ? std::vector<Path>{"."} : folders) {
    TreeWriter writer(into / folder);
    writer.add_folder(
        set.root / folder, [](const std::string& path) { return std::optional(path); },
        Reuse::copy);
    writer.finish();
  }
}

/// The commands of the sample's own build system, for those that need more than their sources.
std::vector<Strings> own_build(const Path& folder, const BuildContext& place) {
  if (const auto make = find_program("make", place.variables);
      make && is_file(folder / "Makefile")) {
    Strings command{*make, "-C", folder, "CUDA_PATH=" + place.toolkit.prefix.string()};
    const Strings numbers = collect(place.targets, target_number);
    if (!numbers.empty()) {
      command.push_back("SMS=" + join(numbers, " "));
    }
    if (place.variables.contains("CUDAHOSTCXX")) {
      command.push_back("HOST_COMPILER=" + place.variables.at("CUDAHOSTCXX"));
    }
    return {command};
  }
  if (const auto cmake = find_program("cmake", place.variables);
      cmake && is_file(folder / "CMakeLists.txt")) {
    return {{*cmake, "-S", folder, "-B", folder}, {*cmake, "--build", folder}};
  }
  return {};
}

Path compile(const Path& root, const Path& sample, const BuildContext& place, const World& world) {
  if (place.toolkit.is_runtime_only()) {
    throw runtime_only(place.toolkit);
  }
  const Path folder = root / sample;
  Path program = folder / (sample.filename().string() + k_program_ending);
  Strings direct = place.nvcc;
  direct.insert(direct.end(), {"-I", root / "Common", "-I", root / "common/inc", "-I",
                               folder / "inc", "-o", program});
  for (const Path& source : sample_sources(folder)) {
    if (source.extension() != ".ll") {
      direct.push_back(source);
    }
  }
  if (contains_text(sample.string(), "libNVVM")) {
    const Path nvvm = place.toolkit.prefix / "nvvm";
    direct.insert(direct.end(),
                  {"-I", nvvm / "include", "-I", folder / "../common/include", "-L", nvvm / "lib64",
                   "-Xlinker", "-rpath=" + (nvvm / "lib64").string(), "-lnvvm", "-lcuda"});
  }
  world.reporter.note(
      fmt::format("Building {} with {}.", sample.filename().string(), place.toolkit.title()));
  Outcome outcome = run_process({direct, place.variables});
  for (const Strings& command :
       outcome.status != 0 ? own_build(folder, place) : std::vector<Strings>()) {
    outcome = run_process({command, place.variables});
    if (outcome.status != 0) {
      break;
    }
  }
  if (outcome.status != 0 || !is_program(program)) {
    throw Error(k_build_failed, "{} did not build:", sample.filename().string())
        .with_details(split(trim(outcome.output + outcome.errors), '\n'))
        .with_hint(
            "it may need components that `--profile default` adds; `cudaenv doctor` looks for "
            "other causes");
  }
  return program;
}

/// A folder named after this process, which becomes the sample. Those of ended runs are removed.
Path folder_for_this_run(const Path& runs, Reporter& reporter) {
  for (const std::string& name : list_directory(runs)) {
    if (const auto holder = Holder::parse(name); holder && holder->has_ended()) {
      reporter.log_on_error([&] { remove_tree(runs / name); });
    }
  }
  return runs / Holder::this_process().str();
}

}  // namespace

void copy_samples(const Path& into, const Strings& names, const BuildContext& place,
                  const World& world) {
  if (is_present(into) && (!is_folder(into) || !list_directory(into).empty())) {
    throw Error(k_refused, "{} is not empty", into.string())
        .with_hint("name a new folder, so that nothing of yours is overwritten");
  }
  const SampleSet set = SampleSet::obtain(place.toolkit, world, world.reporter);
  std::vector<Path> folders = names.empty() ? std::vector<Path>() : set.common_folders();
  for (const std::string& name : names) {
    add_unique(folders, set.require(name, place.toolkit));
  }
  copy_folders(set, folders, into);
  world.reporter.note(fmt::format(
      "Copied to {0}. Build and run one there with `cudaenv samples run NAME --dir {0}`.",
      into.string()));
}

Path build_sample(const std::string& name, const Path& copy, bool to_run, const BuildContext& place,
                  const World& world) {
  if (!copy.empty()) {
    const SampleSet own = find_samples(absolute_path(copy));
    return compile(own.root, own.require(name, place.toolkit), place, world);
  }
  const SampleSet set = SampleSet::obtain(place.toolkit, world, world.reporter);
  const Path sample = set.require(name, place.toolkit);
  const Path built =
      world.root.cache() / "built-samples" / place.toolkit.name.str() / sample.filename();
  const Path root = to_run ? folder_for_this_run(built.string() + ".runs", world.reporter) : built;
  remove_tree(root);
  std::vector<Path> folders = set.common_folders();
  folders.push_back(sample);
  copy_folders(set, folders, root);
  return compile(root, sample, place, world);
}

void run_sample(const Path& program, Strings arguments, const BuildContext& place) {
  // Samples look for their data beside themselves.
  fs::current_path(program.parent_path());
  arguments.insert(arguments.begin(), program);
  replace_process({arguments, place.variables});
}

}  // namespace cudaenv
