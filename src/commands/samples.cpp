#include "cudaenv/install/samples.hpp"

#include "cudaenv/archive/tree_writer.hpp"
#include "cudaenv/commands/building.hpp"
#include "cudaenv/commands/output.hpp"
#include "cudaenv/compat/arch_flags.hpp"
#include "cudaenv/select/programs.hpp"

namespace cudaenv::commands {
namespace {

Error wrong_use(const std::string& fault) {
  return Error("{}", fault)
      .with_hint(
          "use `samples list`, `samples copy DIR [NAME]`, `samples build NAME` or `samples run "
          "NAME`")
      .as(Failure::usage);
}

/// Copies some folders of the set, or all if none is named. The copies are the user's to change.
void copy_samples(const SampleSet& set, const std::vector<Path>& folders, const Path& into) {
  for (const Path& folder : folders.empty() ? std::vector<Path>{"."} : folders) {
    TreeWriter writer(into / folder);
    writer.add_folder(
        set.root / folder, [](const std::string& path) { return std::optional(path); },
        Reuse::copy);
    writer.finish();
  }
}

std::vector<Path> with_common_folders(const SampleSet& set, const Path& sample) {
  std::vector<Path> folders = set.common_folders();
  folders.push_back(sample);
  return folders;
}

/// The commands of the sample's own build system, for those that need more than their sources.
std::vector<Strings> own_build(const Path& folder, const Workplace& place) {
  if (const auto make = find_program("make", place.variables);
      make && is_file(folder / "Makefile")) {
    Strings command{*make, "-C", folder, "CUDA_PATH=" + place.toolkit.prefix.string()};
    Strings numbers;
    std::ranges::transform(place.targets, std::back_inserter(numbers), target_number);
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

Path build_sample(const Path& root, const Path& sample, const Workplace& place,
                  const Context& context) {
  if (place.toolkit.is_runtime_only()) {
    throw runtime_only(place.toolkit);
  }
  const Path folder = root / sample;
  Path program = folder / sample.filename();
  Strings direct = place.nvcc;
  direct.insert(direct.end(), {"-I", root / "Common", "-I", root / "common/inc", "-o", program});
  for (const std::string& name : list_directory(folder)) {
    if (name.ends_with(".cu") || name.ends_with(".cpp")) {
      direct.push_back(folder / name);
    }
  }
  context.console.note(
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
    throw Error("{} did not build:\n{}", sample.filename().string(),
                trim(outcome.output + outcome.errors))
        .with_hint(
            "it may need components that `--profile default` adds; `cudaenv doctor` looks for "
            "other causes");
  }
  return program;
}

/// Builds in the user's copy if they name one, and else in a fresh one in the cache.
Path build(const SamplesOptions& options, const std::string& name, const Workplace& place,
           const Context& context) {
  if (!options.directory.empty()) {
    const SampleSet own = find_samples(fs::absolute(options.directory));
    return build_sample(own.root, own.require(name, place.toolkit), place, context);
  }
  const SampleSet set = SampleSet::obtain(place.toolkit, context, context.console);
  const Path sample = set.require(name, place.toolkit);
  const Path root =
      context.root.cache() / "built-samples" / place.toolkit.name.str() / sample.filename();
  fs::remove_all(root);
  copy_samples(set, with_common_folders(set, sample), root);
  return build_sample(root, sample, place, context);
}

void list_samples(const SampleSet& set, bool json, const Context& context) {
  std::vector<Json> entries;
  std::vector<Strings> rows;
  for (const auto& [name, folder] : set.folders) {
    entries.push_back(Json::object({{"name", name}, {"path", set.root / folder}}));
    rows.push_back({name, folder.parent_path().filename()});
  }
  context.console.print(json ? Json::object({{"samples", Json::array(entries)}}).str()
                             : table(rows));
}

void copy_to(const Path& into, const Strings& names, const Workplace& place,
             const Context& context) {
  if (is_present(into) && (!is_folder(into) || !list_directory(into).empty())) {
    throw Error("{} is not empty", into.string())
        .with_hint("name a new folder, so that nothing of yours is overwritten");
  }
  const SampleSet set = SampleSet::obtain(place.toolkit, context, context.console);
  std::vector<Path> folders = names.empty() ? std::vector<Path>() : set.common_folders();
  for (const std::string& name : names) {
    add_unique(folders, set.require(name, place.toolkit));
  }
  copy_samples(set, folders, into);
  context.console.note(fmt::format(
      "Copied to {0}. Build and run one there with `cudaenv samples run NAME --dir {0}`.",
      into.string()));
}

}  // namespace

void samples(const SamplesOptions& options, Context& context) {
  const std::string action = options.words.empty() ? "list" : options.words.front();
  if (!contains(Strings{"list", "copy", "build", "run"}, action)) {
    throw wrong_use("samples has no action " + excerpt(action));
  }
  if (action != "list" && options.words.size() < 2) {
    throw wrong_use(fmt::format("samples {} needs a {}", action,
                                action == "copy" ? "folder" : "sample's name"));
  }
  const Workplace place = Workplace::prepare(context);
  if (action == "list") {
    list_samples(SampleSet::obtain(place.toolkit, context, context.console), options.json, context);
    return;
  }
  Strings rest(options.words.begin() + 2, options.words.end());
  if (action == "copy") {
    copy_to(options.words[1], rest, place, context);
    return;
  }
  const Path program = build(options, options.words[1], place, context);
  if (action == "build") {
    context.console.print(program);
    return;
  }
  // Samples look for their data beside themselves.
  fs::current_path(program.parent_path());
  rest.insert(rest.begin(), program);
  rest.insert(rest.end(), options.arguments.begin(), options.arguments.end());
  replace_process(rest, place.variables);
}

}  // namespace cudaenv::commands
