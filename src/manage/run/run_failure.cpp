#include "cudaenv/front/remedies.hpp"
#include "cudaenv/manage/report/explain.hpp"
#include "cudaenv/manage/run/run_report.hpp"
#include "cudaenv/project/api_names.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

/// What the project's files mention, and the command has not had.
Strings parts_left_out(const RunOutcome& outcome, const World& world) {
  const Selection& selection = outcome.selection;
  const auto& toolkit = selection.toolkit.install;
  const Strings held = toolkit ? read_receipt(*toolkit).components : Strings();
  Needs left_out = detect_parts(world, {outcome.request.command});
  const Strings in_wheels = wheel_parts(outcome.workload).owners;
  std::erase_if(left_out.parts, [&](const Need& need) { return contains(in_wheels, need.name); });
  std::erase_if(left_out.parts, [&](const Need& need) {
    return need.library() != nullptr
               ? selection.install_of(*need.library()) != nullptr
               : held.empty() || need.is_in_every_toolkit() || names_any(need.name, held);
  });
  return collect(left_out.parts, &Need::name);
}

/// The user's command again, with another toolkit or more components.
std::string next_command(const Version& cuda, Strings with, const RunOutcome& outcome) {
  const Order& order = outcome.request.order;
  const auto& toolkit = outcome.selection.toolkit.install;
  Strings words{"cudaenv", "run"};
  for (const Request& each : order.specs) {
    if (cuda.empty() || &each.package() != &toolkit_package()) {
      append(words, Strings{"--" + each.package().name, each.str()});
    }
  }
  std::string source = order.source;
  if (!cuda.empty()) {
    append(words, Strings{"--cuda", cuda.str()});
    if (toolkit && cuda.part(0) < toolkit->name.origin().first_major_with_compiler) {
      source = "nvidia";
    }
  }
  append(with, order.components.with);
  append(words, with.empty() ? Strings() : Strings{"--with", join(distinct(with), ",")});
  append(words, source.empty() ? Strings() : Strings{"--source", source});
  words.emplace_back("--");
  append(words, outcome.request.command);
  return as_typed(words);
}

/// For a name that the errors quote, and that only other toolkits have.
std::optional<Explanation> explain_missing_name(const std::string& errors, const Version& cuda) {
  for (const std::string& line : split(errors, '\n')) {
    for (const std::string& name : contains_text(line, "error") ? quoted_names(line) : Strings()) {
      const ApiLimit* limit = limit_of_name(name);
      const bool is_removed = limit != nullptr && limit->claim == Claim::at_most;
      if (limit != nullptr && (is_removed ? cuda.series() > limit->cuda : cuda < limit->cuda)) {
        return Explanation{"",
                           0,
                           fmt::format("the code uses {}, which needs CUDA {} or {}", name,
                                       limit->cuda.str(), is_removed ? "earlier" : "later"),
                           {},
                           {{"cuda", limit->cuda.str()}}};
      }
    }
  }
  return std::nullopt;
}

std::vector<Explanation> explain_calls(const RunOutcome& outcome, const LazyJudge& judge,
                                       const World& world) {
  // A build may go on after a failure, and one that tolerates it does.
  constexpr std::ptrdiff_t k_most_calls = 16;
  const Strings failed = texts_of(outcome.events, Event::Kind::failed);
  const std::string errors =
      join({failed.end() - std::min(std::ssize(failed), k_most_calls), failed.end()}, "\n");
  if (errors.empty()) {
    return {};
  }
  std::vector<Explanation> found = explain_errors(errors, outcome.selection, judge(), world);
  if (const auto name =
          explain_missing_name(errors, outcome.selection.toolkit.install.value().name.version);
      name && found.empty()) {
    found.push_back(*name);
  }
  return found;
}

void mention_unsupplied(const Strings& components, const RunOutcome& outcome, const World& world) {
  const Choice& toolkit = outcome.selection.toolkit;
  const Install& install = toolkit.install.value();
  const std::string next = "run `" + next_command({}, components, outcome) + "`";
  const auto [why, hint] =
      toolkit.locked
          ? std::pair(
                fmt::format("{} does not list", k_lock_name),
                fmt::format(
                    "run `cudaenv local --with {} && cudaenv lock`, and then the command again",
                    join(components, ",")))
      : install.name.origin().is_adopted
          ? std::pair(
                fmt::format("the linked {} lacks", install.title()),
                std::string(
                    "add it to that toolkit yourself, or choose another toolkit with `--cuda`"))
      : install.shared
          ? std::pair(fmt::format("the shared install of {} lacks", install.title()), next)
          : std::pair(std::string("could not be installed"), "fix the error above, then " + next);
  world.reporter.note(
      fmt::format("note: the build needs {}, which {}", enumerate(components), why));
  world.reporter.note("hint: " + hint);
}

}  // namespace

void explain_failure(const RunOutcome& outcome, const LazyJudge& judge, const World& world) {
  // A configure script's test matters only where nothing else has failed.
  const bool has_failures = contains(outcome.events, Event::Kind::failed, &Event::kind);
  if (const Strings lacking =
          texts_of(outcome.events, has_failures ? Event::Kind::lacked : Event::Kind::not_installed);
      !lacking.empty()) {
    mention_unsupplied(lacking, outcome, world);
    return;
  }
  const std::vector<Explanation> explanations = explain_calls(outcome, judge, world);
  Version cuda;
  Strings with;
  for (const Explanation& each : explanations) {
    world.reporter.note("note: " + each.sentence());
    const bool has_option =
        each.facts.contains("with") || each.facts.contains("switch") || each.code.empty();
    if (each.facts.contains("with")) {
      with.push_back(each.facts.at("with"));
    } else if (has_option && cuda.empty()) {
      cuda = leading_version(each.facts.at("cuda"));
    }
    for (const std::string& hint : has_option ? Strings() : each.hints) {
      world.reporter.note("hint: " +
                          replace_all(hint, "COMMAND", as_typed(outcome.request.command)));
    }
  }
  if (cuda.size() > 1 &&
      judge().verdict({.cuda = cuda, .has_compiler = false}) == Verdict::incompatible) {
    world.reporter.note(fmt::format(
        "hint: this machine cannot run CUDA {0}; run `cudaenv check {0}` to see why", cuda.str()));
  } else if (!cuda.empty() || !with.empty()) {
    world.reporter.note(fmt::format("hint: {}run `{}`", cuda.empty() ? "" : "clean the build, and ",
                                    next_command(cuda, with, outcome)));
  } else if (!explanations.empty()) {
    return;
  } else if (has_failures) {
    world.reporter.note(
        "note: a compiler failed, but cudaenv found no cause in the toolkit or this machine");
  } else if (const Strings names = unless_failing([&] { return parts_left_out(outcome, world); });
             !names.empty()) {
    world.reporter.note(
        fmt::format("hint: the project also mentions {}; if it needs that, run `{}`",
                    enumerate(names), next_command({}, names, outcome)));
  }
}

}  // namespace cudaenv
