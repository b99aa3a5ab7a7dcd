#include "cudaenv/manage/report/samples.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {
namespace {

Error wrong_use(const std::string& fault) {
  return Error(k_usage, "{}", fault)
      .with_hint(
          "use `samples list`, `samples copy DIR [NAME]`, `samples build NAME` or `samples run "
          "NAME`");
}

void list_samples(const SampleSet& set, const Context& context) {
  std::vector<Json> entries;
  std::vector<Strings> rows;
  for (const auto& [name, folder] : set.folders) {
    entries.push_back(Json::object({{"name", name}, {"path", set.root / folder}}));
    rows.push_back({name, folder.parent_path().filename()});
  }
  context.show({{"samples", entries}}, tabulate(rows));
}

}  // namespace

void samples(const SamplesOptions& options, Context& context) {
  const std::string action = options.words.empty() ? "list" : options.words.front();
  if (!contains(Strings{"list", "copy", "build", "run"}, action)) {
    throw wrong_use("`cudaenv samples` has no action " + excerpt(action));
  }
  if (action != "list" && options.words.size() < 2) {
    throw wrong_use(fmt::format("`cudaenv samples {}` needs a {}", action,
                                action == "copy" ? "folder" : "sample's name"));
  }
  const BuildContext place = prepare_build(context);
  if (action == "list") {
    list_samples(SampleSet::obtain(place.toolkit, context, context.console), context);
    return;
  }
  Strings rest(options.words.begin() + 2, options.words.end());
  if (action == "copy") {
    copy_samples(options.words[1], rest, place, context);
  } else if (const Path program =
                 build_sample(options.words[1], options.directory, action == "run", place, context);
             action == "build") {
    context.console.print(native_text(program));
  } else {
    append(rest, options.arguments);
    run_sample(program, rest, place);
  }
}

}  // namespace cudaenv::commands
