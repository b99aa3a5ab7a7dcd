#include "cudaenv/front/view.hpp"
#include "cudaenv/manage/run/run_report.hpp"

namespace cudaenv {
namespace {

using Seen = Event::Kind;

/// "a, b, c and 9 more".
std::string some_of(Strings names) {
  constexpr std::size_t k_most_named = 4;
  if (const std::size_t count = names.size(); count > k_most_named + 1) {
    names.resize(k_most_named);
    names.push_back(fmt::format("{} more", count - k_most_named));
  }
  return enumerate(names);
}

/// Machine code speaks for the PTX of the same number.
std::string targets_in_words(const Strings& words) {
  return some_of(filtered(words, [&](const std::string& word) {
    return !word.empty() && (!word.starts_with("compute_") ||
                             !contains(words, replace_all(word, "compute_", "sm_")));
  }));
}

Strings notes_on_targets(const Events& events, const View& view) {
  Strings notes;
  if (const Strings asked = texts_of(events, Seen::retargeted); !asked.empty()) {
    const std::string named = targets_in_words(asked);
    notes.push_back(fmt::format("the build {}; it was compiled for {}",
                                named.empty() ? "names no target" : "asks for " + named,
                                view.gpu_names));
  }
  if (const Strings dropped = texts_of(events, Seen::dropped); !dropped.empty()) {
    notes.push_back(fmt::format(
        "the build asks for {}, which {} lacks; it was compiled for targets that it has",
        targets_in_words(dropped), view.title));
  }
  return notes;
}

}  // namespace

void report_changes(const RunOutcome& outcome, const World& world) {
  if (outcome.events.empty()) {
    return;
  }
  const View view = read_view(outcome.view);
  const auto named = [&](Seen kind) { return some_of(texts_of(outcome.events, kind)); };
  const auto has = [&](Seen kind) { return contains(outcome.events, kind, &Event::kind); };
  const auto note = [&](Seen kind, const std::string& text) {
    if (has(kind)) {
      world.reporter.note("note: " + text);
    }
  };
  note(Seen::mapped,
       fmt::format("the build names {}, and got {} there", named(Seen::mapped), view.title));
  for (const std::string& text : notes_on_targets(outcome.events, view)) {
    world.reporter.note("note: " + text);
  }
  note(Seen::old_source,
       fmt::format("the code is older than its targets, so it was compiled for them by way of {}",
                   named(Seen::old_source)));
  note(Seen::compiler, fmt::format("the build names {} for nvcc, which cannot use it; it got {}",
                                   named(Seen::compiler),
                                   view.cxx.empty() ? "the usual gcc" : world.display(view.cxx)));
  note(Seen::installed,
       fmt::format("the build needs {}, which {} now has", named(Seen::installed), view.title));
  note(Seen::header, fmt::format("the code uses {} without including it, so it was included",
                                 some_of(collect(texts_of(outcome.events, Seen::header),
                                                 [](auto& each) { return "<" + each + ">"; }))));
  note(Seen::option, fmt::format("the code needs {} under {}, so nvcc was given that",
                                 named(Seen::option), view.title));
  note(Seen::run_path,
       fmt::format("the folders of {} and its libraries were added to the program's RUNPATH",
                   view.title));
  if (has(Seen::not_retargeted)) {
    world.reporter.warn(Error(k_incompatible,
                              "{} cannot be compiled for {}, and will not run there",
                              named(Seen::not_retargeted), view.gpu_names));
  }
  if (has(Seen::other_nvcc)) {
    world.reporter.warn(
        Error(k_refused, "the build has compiled with {}, and not with {}", named(Seen::other_nvcc),
              view.title)
            .with_hint(
                "have it use $CUDA_HOME/bin/nvcc, or adopt that toolkit with `cudaenv link`"));
  }
}

}  // namespace cudaenv
