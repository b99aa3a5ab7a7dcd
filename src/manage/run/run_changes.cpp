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
    notes.push_back(fmt::format(
        "the build {}, so cudaenv compiled it for {}",
        named.empty() ? "does not name a GPU architecture" : "asks for " + named, view.gpu_names));
  }
  if (const Strings dropped = texts_of(events, Seen::dropped); !dropped.empty()) {
    notes.push_back(
        fmt::format("the build asks for {}, which {} does not support, so cudaenv compiled it only "
                    "for supported architectures",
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
  note(Seen::mapped, fmt::format("the build names {}, so cudaenv redirected that path to {}",
                                 named(Seen::mapped), view.title));
  for (const std::string& text : notes_on_targets(outcome.events, view)) {
    world.reporter.note("note: " + text);
  }
  note(Seen::old_source,
       fmt::format("the code is too old to compile directly for its GPU architectures, so cudaenv "
                   "compiled it as {} code for those GPUs",
                   named(Seen::old_source)));
  note(
      Seen::compiler,
      fmt::format(
          "the build tells nvcc to use {}, which nvcc does not support, so cudaenv used {} instead",
          named(Seen::compiler), view.cxx.empty() ? "the default gcc" : world.display(view.cxx)));
  note(Seen::installed, fmt::format("the build needs {}, so cudaenv added that to {}",
                                    named(Seen::installed), view.title));
  note(Seen::header, fmt::format("the code uses {} without including it, so cudaenv included it",
                                 some_of(collect(texts_of(outcome.events, Seen::header),
                                                 [](auto& each) { return "<" + each + ">"; }))));
  note(Seen::option,
       fmt::format("the code needs {} to compile with {}, so cudaenv passed that to nvcc",
                   named(Seen::option), view.title));
  note(Seen::run_path, fmt::format("cudaenv added the folders of {} and its libraries to the "
                                   "program's RUNPATH, so that the program finds them",
                                   view.title));
  if (has(Seen::not_retargeted)) {
    world.reporter.warn(Error(k_incompatible,
                              "{} cannot be compiled for {}, and will not run there",
                              named(Seen::not_retargeted), view.gpu_names));
  }
  if (has(Seen::other_nvcc)) {
    world.reporter.warn(
        Error(k_refused, "the build used {} instead of {}", named(Seen::other_nvcc), view.title)
            .with_hint("make the build use $CUDA_HOME/bin/nvcc, or add that other toolkit to "
                       "cudaenv with `cudaenv link`"));
  }
}

}  // namespace cudaenv
