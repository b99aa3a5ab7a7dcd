#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {
namespace {

Json evidence_json(const Evidence& evidence) {
  return Json::object({{"file", evidence.file},
                       {"line", evidence.line == 0 ? Json() : Json(evidence.line)},
                       {"says", evidence.says}});
}

Json::Fields fields_of(const Needs& needs) {
  const ToolkitNeed& cuda = needs.cuda;
  const auto limit = [](const std::optional<Clue>& clue) {
    return clue ? clue->version : Version();
  };
  Json::Fields libraries;
  std::vector<Json> optional;
  for (const Need& need : needs.parts) {
    if (need.library() != nullptr && (need.excuse.empty() || need.is_named_by_an_environment)) {
      libraries.emplace_back(need.name, request_for(need).str());
    }
    if (!need.excuse.empty()) {
      optional.push_back(Json::object({{"name", need.name}, {"why", need.excuse}}));
    }
  }
  std::vector<Version> set = cuda.decided.empty() ? cuda.versions() : std::vector<Version>();
  std::ranges::sort(set);
  return {{"cuda", cuda.decided},
          {"one_of", set},
          {"at_least", limit(cuda.floor)},
          {"at_most", limit(cuda.ceiling)},
          {"libraries", Json::object(libraries)},
          {"components", collect(needs.components(), &Need::name)},
          {"optional", optional},
          {"evidence", collect(needs.evidence, evidence_json)},
          verdict_fields(needs.findings).back()};
}

std::string heading_of(const Needs& needs) {
  const ToolkitNeed& cuda = needs.cuda;
  if (needs.has_contradiction()) {
    return "CUDA: the files contradict each other";
  }
  return cuda.str().empty() ? "CUDA: the project does not ask for a version"
         : !cuda.decided.empty()
             ? fmt::format("CUDA {}, because {}", cuda.str(), cuda.reason())
             : fmt::format("CUDA {}: the project allows several versions", cuda.str());
}

std::string text_of(const Needs& needs) {
  Strings sections{heading_of(needs)};
  std::vector<Strings> rows;
  for (const Evidence& evidence : needs.evidence) {
    if (!contains(needs.parts, evidence, &Need::evidence)) {
      rows.push_back({evidence.place(), evidence.says});
    }
  }
  sections.push_back(tabulate(rows, "  "));
  const auto add = [&](const char* heading, const std::vector<Need>& parts) {
    const auto row = [](const Need& need) {
      return Strings{need.name + " " + need.version.str(), need.evidence.place(),
                     need.evidence.says + (need.excuse.empty() ? "" : "; " + need.excuse)};
    };
    sections.push_back(parts.empty() ? "" : heading + tabulate(collect(parts, row), "  "));
  };
  add("Libraries:\n", needs.libraries());
  add("Components:\n", needs.components());
  add("Not downloaded unless you ask for them:\n",
      filtered(needs.parts, [](auto& each) { return !each.excuse.empty(); }));
  for (const Finding& finding : needs.findings) {
    sections.push_back((finding.verdict == Verdict::limited ? "problem: " : "note: ") +
                       finding.message);
    sections.push_back(finding.hint.empty() ? "" : "hint: " + finding.hint);
  }
  std::erase(sections, "");
  return join(sections, "\n");
}

}  // namespace

void detect(const std::string& directory, Context& context) {
  const Path folder = directory.empty() ? context.directory : Path(directory);
  if (!is_folder(folder)) {
    throw Error(k_not_found, "there is no folder {}", context.display(folder))
        .with_hint("name the project's folder, or leave it out to use the current folder");
  }
  const Needs needs = detect_needs({context.root, context.variables, real_path(folder)},
                                   load_matrix(context.root, context.console));
  context.show(fields_of(needs), text_of(needs));
  context.exit_code = needs.has_contradiction() ? 1 : 0;
}

}  // namespace cudaenv::commands
