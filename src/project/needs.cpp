#include "cudaenv/project/needs.hpp"

#include "cudaenv/model/component.hpp"
#include "cudaenv/project/dependencies.hpp"
#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

/// Whether a default build takes this line. In doubt a component is fetched and a library is not,
/// since a build fails without the first, and mostly does without the second.
bool is_in_effect(const Use& use, bool has_front) {
  const Condition& when = use.condition;
  // The front fetches a header that turns out to be needed.
  if (has_front && !use.is_linked) {
    return when.truth == Truth::yes;
  }
  const bool is_only_a_macro =
      !use.is_linked && find_package(use.name) == nullptr && !contains(when.cause, ' ');
  return when.truth == Truth::yes ||
         (!when.is_about(use.name) && (when.truth == Truth::maybe || is_only_a_macro));
}

std::string excuse_for(const Use& use) {
  const std::string cause = without_addresses(use.condition.cause);
  return use.condition.truth == Truth::maybe ? "it is optional"
         : contains(cause, ' ')              ? "it is for " + cause
                                             : "it depends on " + printable(cause.substr(0, 60));
}

/// A build file that links a library only on request overrules the sources, which it may leave out.
Need weigh(std::vector<Use> uses, bool has_front) {
  const auto counts = [&](const Use& use) {
    return is_in_effect(use, has_front && find_package(use.name) == nullptr);
  };
  std::ranges::stable_sort(uses, {}, [&](const Use& use) {
    return std::tuple(use.distance, !use.is_linked, !counts(use));
  });
  const std::string& name = uses.front().name;
  const Use* link = find_by(uses, true, &Use::is_linked);
  const bool is_on_request = link != nullptr && !counts(*link) &&
                             (find_package(name) != nullptr || link->condition.is_about(name));
  const Use* used = find_first(uses, [&](const Use& use) {
    return counts(use) && (!is_on_request || (use.is_linked && find_package(name) == nullptr));
  });
  if (used == nullptr) {
    const Use& named = link != nullptr ? *link : uses.front();
    return {.name = name, .evidence = named.evidence, .excuse = excuse_for(named)};
  }
  return {
      .name = name, .evidence = used->evidence, .is_static = contains(uses, true, &Use::is_static)};
}

/// `pip install flash-attn` compiles what is in no file of the project's.
void read_install_command(const Strings& command, Survey& survey) {
  const auto install = std::ranges::find(command, "install");
  for (const std::string& word : std::span(install, command.end())) {
    const auto requirement = requirement_here(word);
    if (word == "--no-build-isolation" || (requirement && is_torch_extension(requirement->name))) {
      Reading{survey, survey.project.folders().front(), "/"}.extend_torch(0, word, {});
    }
  }
  for (Use& use : survey.uses) {
    use.evidence.file = "the command";
  }
}

/// clang includes cuRAND's headers itself, and learns of a new major only long after it has come.
void read_clang_command(const Strings& words, Survey& survey) {
  const auto names_clang = [](const std::string& word) {
    return matches_any(
        word, {"-DCMAKE_CUDA_COMPILER*=*clang*", "--cuda-gpu-arch=*", "--offload-arch=sm_*"});
  };
  const std::string* named = survey.value_of_option("CUDACXX");
  if (std::ranges::any_of(words, names_clang) ||
      (named != nullptr && contains_text(program_name(*named), "clang"))) {
    const Evidence evidence{"the command", 0, "clang as its CUDA compiler"};
    survey.clues.push_back({.claim = Claim::at_most,
                            .version = Version("12"),
                            .is_implied = true,
                            .evidence = evidence});
    survey.uses.push_back({.name = "libcurand", .evidence = evidence});
  }
}

/// Those that the command sends its build tools to.
Strings folders_built_by(const Strings& words) {
  Strings folders;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string_view earlier = word == words.begin() ? std::string_view() : word[-1];
    std::string_view path = *word;
    if (contains(std::array{"-C", "-S", "cd", "cmake"}, earlier)
            ? !path.starts_with('-')
            : consume(path, "-S") || consume(path, "-C")) {
      path = path.substr(0, path.find(';'));
      folders.insert(folders.end(), path.empty() ? 0 : 1, std::string(path));
    }
  }
  return folders;
}

}  // namespace

bool Need::is_in_every_toolkit() const {
  return library() == nullptr && recognise_component(name)->role <= Role::compiler;
}

Request request_for(const Need& library) {
  return {*library.library(), library.version.empty() ? "latest" : library.version.str()};
}

bool ToolkitNeed::is_within_limits(const Version& cuda) const {
  return Range{floor ? floor->version : Version(), ceiling ? ceiling->version : Version()}.holds(
      cuda);
}

bool ToolkitNeed::may_pass_limits(const Version& cuda) const {
  const auto if_firm = [](const std::optional<Clue>& limit) {
    return limit && !limit->is_implied ? limit->version : Version();
  };
  return has_soft_limits && Range{if_firm(floor), if_firm(ceiling)}.holds(cuda);
}

std::string ToolkitNeed::str() const {
  if (!named.empty()) {
    std::vector<Version> all = versions();
    std::ranges::sort(all);
    return decided.empty() ? enumerate(to_strings(all), "or") : decided.str();
  }
  return floor     ? Range{floor->version, ceiling ? ceiling->version : Version()}.str()
         : ceiling ? ceiling->version.str() + " or earlier"
                   : "";
}

std::string ToolkitNeed::reason() const {
  if (std::vector<Version> all = versions(); all.size() > 1) {
    std::ranges::sort(all);
    const std::string list = enumerate(to_strings(all), decided.empty() ? "or" : "and");
    const Strings files =
        distinct_among(named, [](const Clue& clue) { return printable(clue.evidence.file); });
    return files.size() == 1 ? fmt::format("{} names {}", files.front(), list)
                             : fmt::format("{} and {} more of the project's files name {}",
                                           files.front(), files.size() - 1, list);
  }
  const Clue* clue = !named.empty() ? &named.front()
                     : ceiling      ? &*ceiling
                     : floor        ? &*floor
                                    : nullptr;
  return clue != nullptr ? clue->evidence.str() : "";
}

std::vector<Need> Needs::libraries() const {
  return filtered(parts,
                  [](auto& each) { return each.excuse.empty() && each.library() != nullptr; });
}

std::vector<Need> Needs::components() const {
  return filtered(parts,
                  [](auto& each) { return each.excuse.empty() && each.library() == nullptr; });
}

Strings Needs::component_words() const {
  Strings words;
  for (const Need& need : components()) {
    const bool is_a_library = recognise_component(need.name)->role == Role::library;
    if (!need.is_in_every_toolkit()) {
      words.push_back(need.name + (need.is_static && is_a_library ? "_static" : ""));
    }
  }
  return words;
}

std::vector<Need> weigh_uses(const Survey& survey) {
  const std::vector<Use>& uses = survey.uses;
  Strings names = distinct(uses, &Use::name);
  std::ranges::sort(names);
  return collect(names, [&](const std::string& name) {
    return weigh(filtered(uses, [&](const Use& use) { return use.name == name; }),
                 survey.has_front);
  });
}

Survey begin_survey(const Situation& situation, const Build& build) {
  const Strings& command = build.command;
  // `sh -c 'make USE_CUDNN=1'` is one word.
  const Strings words = split_words(join(command, " "));
  Survey survey{Project(situation, folders_built_by(words)),
                command.empty() ? Variables() : situation.variables};
  survey.has_front = build.has_front;
  survey.tool = build.has_front && !command.empty() ? program_name(command.front()) : "";
  for (const std::string& word : survey.tool == "nvcc" ? command : Strings()) {
    if (const auto path = survey.project.locate(word);
        path && is_file(survey.project.top() / *path)) {
      survey.compiled.insert(*path);
    }
  }
  if (const auto versions = entry_at(situation.root.path() / "versions");
      !command.empty() && versions && versions->is_this_users) {
    survey.source_cache =
        situation.root.cache() / "sources" / fingerprint(survey.project.part().string());
  }
  read_install_command(words, survey);
  read_clang_command(words, survey);
  append(survey.clues, build.limits);
  survey.has_command = !command.empty();
  for (std::string_view word : words) {
    consume(word, "-D");
    const std::size_t equals = word.find('=');
    if (equals != word.npos) {
      survey.settings[std::string(word.substr(0, word.find_first_of(":=")))] =
          word.substr(equals + 1);
    } else if (const auto path = survey.project.locate(word); path && !path->empty()) {
      const bool is_a_folder = is_folder(survey.project.top() / *path);
      survey.entered[is_a_folder ? (Path(*path) / "").string()
                                 : path->substr(0, path->rfind('/') + 1)] = {};
    }
  }
  return survey;
}

Needs detect_parts(const Situation& situation, const Build& build) {
  Survey survey = begin_survey(situation, build);
  survey_builds(survey);
  find_standard_path(build.command, survey);
  return {.parts = weigh_uses(survey), .standard_path = survey.standard_path};
}

Needs detect_standard_path(const Situation& situation, const Build& build) {
  Survey survey = begin_survey(situation, build);
  find_standard_path(build.command, survey);
  return {.standard_path = survey.standard_path};
}

}  // namespace cudaenv
