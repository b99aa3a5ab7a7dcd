#include "cudaenv/catalog/conda_source.hpp"

#include "cudaenv/catalog/components.hpp"

namespace cudaenv {
namespace {

constexpr std::uint32_t k_first_major_with_compiler = 12;

Version version_of(const CondaRecord& record) {
  return Version::parse(record.archive.version).value_or(Version());
}

/// A driver serves every toolkit.
Version variant_of(const CondaRecord& build, const Package& library) {
  return library.is_driver() ? Version() : conda_variant(build.depends);
}

/// Conda packages that are asked for together.
struct Wish {
  std::string label;
  Strings specs;
};

/// Grows a solvable set of specs by as many wishes as can be had.
class Solver {
 public:
  explicit Solver(Micromamba& micromamba) : m_micromamba(&micromamba) {}

  bool try_adding(std::span<const Wish> wishes) {
    Strings specs = m_specs;
    for (const Wish& wish : wishes) {
      specs.insert(specs.end(), wish.specs.begin(), wish.specs.end());
    }
    auto solution = m_micromamba->solve(specs);
    if (solution) {
      m_specs = std::move(specs);
      m_solution = std::move(*solution);
    }
    return solution.has_value();
  }

  /// Halves the list until it finds the wishes that cannot be had, and returns their labels.
  Strings add_what_can_be_had(std::span<const Wish> wishes) {
    if (wishes.empty() || try_adding(wishes)) {
      return {};
    }
    if (wishes.size() == 1) {
      return {wishes.front().label};
    }
    Strings lacking = add_what_can_be_had(wishes.first(wishes.size() / 2));
    std::ranges::move(add_what_can_be_had(wishes.subspan(wishes.size() / 2)),
                      std::back_inserter(lacking));
    return lacking;
  }

  const std::vector<CondaRecord>& solution() const { return m_solution; }

 private:
  Micromamba* m_micromamba;
  Strings m_specs;
  std::vector<CondaRecord> m_solution;
};

std::vector<Component> offered_components() {
  std::vector<Component> offered = known_components();
  std::erase_if(offered, [](const Component& component) {
    // The compiler's parts arrive as its dependencies.
    return component.conda_names.empty() && component.role != Role::compiler &&
           component.role != Role::driver;
  });
  return offered;
}

Wish wish_for(const Component& component, const ComponentChoice& choice) {
  Wish wish{component.name, component.conda_names};
  wish.specs.resize(std::min<std::size_t>(wish.specs.size(), 1));
  if (choice.profile == Profile::runtime && component.role <= Role::library &&
      component.role != Role::compiler) {
    wish.specs = {replace_all(wish.specs.front(), "-dev", "")};
  }
  return wish;
}

/// The wishes that decide whether a series can be had at all, then the others.
std::pair<std::vector<Wish>, std::vector<Wish>> wishes_for(const Plan& plan, const Plan* receipt) {
  std::vector<Wish> needed{{"", {"cuda-version=" + plan.name.version.str()}}};
  for (const Archive& held : receipt != nullptr ? receipt->archives : std::vector<Archive>()) {
    needed.front().specs.push_back(exact_spec(held));
  }
  std::vector<Wish> optional;
  for (const std::string& name : plan.components) {
    const Component& component = *recognise_component(name);
    (component.role <= Role::compiler ? needed : optional)
        .push_back(wish_for(component, plan.choice));
    for (std::size_t index = 1; index < component.conda_names.size(); ++index) {
      optional.push_back({component.conda_names[index], {component.conda_names[index]}});
    }
    if (component.role == Role::library && contains(plan.choice.with, "static")) {
      optional.push_back(
          {"static " + name, {replace_all(component.conda_names.front(), "-dev", "-static")}});
    }
  }
  return {needed, optional};
}

/// The solver adds conda's own libgcc and the like; the host's serve just as well.
bool is_part_of_cuda(const CondaRecord& record) { return !conda_variant(record.depends).empty(); }

}  // namespace

Version conda_variant(const Strings& depends) {
  for (const std::string& dependency : depends) {
    std::string_view bound = dependency;
    if (!consume(bound, "cuda-version ") && !consume(bound, "cudatoolkit ")) {
      continue;
    }
    const bool open_ended = consume(bound, ">=");
    bound = bound.substr(0, bound.find_first_not_of("0123456789."));
    if (const auto version = Version::parse(bound.substr(0, bound.find_last_not_of('.') + 1))) {
      return version->first(open_ended && version->part(0) >= 11 ? 1 : 2);
    }
  }
  return {};
}

CondaSource::CondaSource(Micromamba& micromamba, Platform platform, Reporter& reporter)
    : m_micromamba(&micromamba), m_platform(std::move(platform)), m_reporter(&reporter) {}

std::vector<Release> CondaSource::releases(const Request& request) {
  if (m_platform.conda_subdir.empty()) {
    throw Error("conda-forge has no CUDA for {}", m_platform.name)
        .with_hint("use `--source nvidia`")
        .as(Failure::unreachable);
  }
  std::vector<Release> found;
  if (!request.package().is_toolkit()) {
    for (const CondaRecord& build : builds_of(request.package())) {
      found.push_back({version_of(build)});
    }
    return found;
  }
  const Version& wanted = request.version();
  // Solving for a series tells whether it exists, and each question costs most of a second.
  if (wanted.size() == 2 && wanted.part(0) >= k_first_major_with_compiler) {
    return {{wanted}};
  }
  if (wanted.empty() || wanted.part(0) >= k_first_major_with_compiler) {
    // A series may have a compiler package before it has the runtime that this needs.
    for (const Version& series : series_of("cuda-nvcc-impl")) {
      if (wanted.size() >= 2 || contains(series_of("cuda-cudart"), series)) {
        found.push_back({series});
      }
    }
  }
  if (wanted.part(0) < k_first_major_with_compiler) {
    for (const Version& series : series_of("cudatoolkit")) {
      found.push_back({series, true});
    }
  }
  return found;
}

std::vector<Version> CondaSource::variants(const Package& library, const Version& release) {
  std::vector<Version> found;
  for (const CondaRecord& build : builds_of(library)) {
    if (version_of(build) == release) {
      add_unique(found, variant_of(build, library));
    }
  }
  return found;
}

std::optional<Plan> CondaSource::plan(const Want& want, const Version& release,
                                      const Version& variant) {
  Plan plan{&want.request.package(), {release.first(3), variant, Provenance::conda}, name()};
  plan.choice = want.choice_for(plan.name);
  if (!plan.package->is_toolkit()) {
    plan_library(plan, release);
  } else if (want.request.version().size() > 2 && !want.request.names_a_compiler()) {
    throw Error("conda-forge does not number its toolkits as NVIDIA does, so it cannot promise {}",
                want.request.title())
        .with_hint("ask for {} instead", release.str());
  } else if (release.part(0) < k_first_major_with_compiler) {
    plan_runtime(plan, want);
  } else {
    plan_toolkit(plan, want);
  }
  return plan.archives.empty() ? std::nullopt : std::optional(plan);
}

std::vector<Version> CondaSource::series_of(const std::string& name) {
  std::vector<Version> found;
  for (const CondaRecord& record : m_micromamba->search(name)) {
    add_unique(found, version_of(record).series());
  }
  return found;
}

// Only releases that have the first of the library's packages, which stands for the whole.
std::vector<CondaRecord> CondaSource::builds_of(const Package& library) {
  std::vector<CondaRecord> builds = m_micromamba->search(library.conda_names.at(0));
  std::erase_if(builds, [&](const CondaRecord& build) {
    return version_of(build).empty() ||
           (!library.is_driver() && conda_variant(build.depends).empty());
  });
  return builds;
}

// Not solved: a library's dependencies are a whole second toolkit. Only exact pins on its own
// packages are followed.
void CondaSource::plan_library(Plan& plan, const Version& release) {
  std::vector<CondaRecord> records;
  for (const CondaRecord& build : builds_of(*plan.package)) {
    if (records.empty() && version_of(build) == release &&
        variant_of(build, *plan.package) == plan.name.cuda) {
      records.push_back(build);
    }
  }
  for (std::size_t next = 0; next < records.size(); ++next) {
    plan.archives.push_back(records[next].archive);
    for (const std::string& dependency : Strings(records[next].depends)) {
      const Strings words = split_words(dependency);
      if (words.size() != 3 || !contains(plan.package->conda_names, words[0])) {
        continue;
      }
      const auto& candidates = m_micromamba->search(words[0]);
      const auto pinned = std::ranges::find_if(candidates, [&](const CondaRecord& record) {
        return exact_spec(record.archive) == join(words, "=");
      });
      if (pinned == candidates.end()) {
        plan.archives.clear();
        return;
      }
      records.push_back(*pinned);
    }
  }
}

void CondaSource::plan_runtime(Plan& plan, const Want& want) {
  plan.choice.profile = Profile::runtime;
  plan.choice.with.clear();
  const Plan* receipt = want.reinstall ? nullptr : want.receipt_of(plan.name);
  if (receipt != nullptr) {
    plan.archives = receipt->archives;
    return;
  }
  for (const CondaRecord& record : m_micromamba->search("cudatoolkit")) {
    if (plan.archives.empty() && version_of(record).series() == plan.name.version) {
      plan.archives.push_back(record.archive);
    }
  }
}

void CondaSource::plan_toolkit(Plan& plan, const Want& want) {
  plan.components = choose_components(offered_components(), plan.choice, plan.title());
  const auto [needed, optional] =
      wishes_for(plan, want.reinstall ? nullptr : want.receipt_of(plan.name));
  std::vector<Wish> all = needed;
  all.insert(all.end(), optional.begin(), optional.end());
  Solver solver(*m_micromamba);
  Strings lacking;
  if (!solver.try_adding(all)) {
    if (optional.empty() || !solver.try_adding(needed)) {
      return;
    }
    lacking = solver.add_what_can_be_had(optional);
  }
  for (const std::string& name : lacking) {
    if (std::ranges::any_of(plan.choice.with,
                            [&](const std::string& word) { return names_component(word, name); })) {
      throw Error("conda-forge has no {} for CUDA {}", name, plan.name.version.str())
          .with_hint("leave it out, or install from NVIDIA with `--source nvidia`");
    }
    std::erase(plan.components, name);
  }
  if (!lacking.empty()) {
    m_reporter->note(fmt::format("conda-forge has no {} for CUDA {}; going on without.",
                                 enumerate(lacking, "or"), plan.name.version.str()));
  }
  for (const CondaRecord& record : solver.solution()) {
    if (is_part_of_cuda(record)) {
      plan.archives.push_back(record.archive);
    }
  }
}

}  // namespace cudaenv
