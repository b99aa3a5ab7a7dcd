#include "cudaenv/catalog/conda_source.hpp"

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/base/parallel.hpp"
#include "cudaenv/catalog/checked_download.hpp"
#include "cudaenv/catalog/components.hpp"
#include "cudaenv/catalog/conda_solutions.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

constexpr std::uint32_t k_first_major_with_compiler =
    origin_of(Provenance::conda).first_major_with_compiler;

/// Conda packages that are asked for together.
struct PackageGroup {
  std::string label;
  Strings specs;
};

/// Grows a solvable set of specs by as many groups as can be had.
class Solver {
 public:
  using Solve = std::function<std::optional<std::vector<CondaRecord>>(const Strings& specs)>;

  explicit Solver(Solve solve) : m_solve(std::move(solve)) {}

  bool try_adding(std::span<const PackageGroup> groups) {
    Strings specs = m_specs;
    for (const PackageGroup& group : groups) {
      append(specs, group.specs);
    }
    auto solution = m_solve(specs);
    if (solution) {
      m_specs = std::move(specs);
      m_solution = std::move(*solution);
    }
    return solution.has_value();
  }

  /// Halves the list until it finds the groups that cannot be had, and returns their labels.
  Strings add_what_can_be_had(std::span<const PackageGroup> groups) {
    if (groups.empty() || try_adding(groups)) {
      return {};
    }
    if (groups.size() == 1) {
      return {groups.front().label};
    }
    Strings lacking = add_what_can_be_had(groups.first(groups.size() / 2));
    append(lacking, add_what_can_be_had(groups.subspan(groups.size() / 2)));
    return lacking;
  }

  const std::vector<CondaRecord>& solution() const { return m_solution; }

 private:
  Solve m_solve;

  Strings m_specs;
  std::vector<CondaRecord> m_solution;
};

std::vector<Component> offered_components() {
  // The compiler's parts arrive as its dependencies.
  return filtered(linux_components(), [](const Component& each) {
    return !each.conda_names.empty() || each.role == Role::compiler || each.role == Role::driver;
  });
}

PackageGroup group_for(const Component& component, const ComponentChoice& choice) {
  PackageGroup group{component.name, component.conda_names};
  group.specs.resize(std::min<std::size_t>(group.specs.size(), 1));
  if (choice.profile == Profile::runtime && component.role <= Role::library &&
      component.role != Role::compiler) {
    group.specs = {replace_all(group.specs.front(), "-dev", "")};
  }
  return group;
}

/// The groups that decide whether a series can be had at all, then the others.
std::pair<std::vector<PackageGroup>, std::vector<PackageGroup>> groups_for(
    const Plan& plan, const Plan* receipt, const Platform& platform) {
  std::vector<PackageGroup> needed{{"", {"cuda-version=" + plan.name.version.str()}}};
  for (const Archive& held : receipt != nullptr ? receipt->archives : std::vector<Archive>()) {
    needed.front().specs.push_back(exact_spec(held));
  }
  std::vector<PackageGroup> optional;
  for (const std::string& name : plan.components) {
    const Component& component = *recognise_component(name);
    (component.role <= Role::compiler ? needed : optional)
        .push_back(group_for(component, plan.choice));
    for (std::size_t index = 1; index < component.conda_names.size(); ++index) {
      const std::string package =
          replace_all(component.conda_names[index], "{subdir}", platform.conda_subdir);
      optional.push_back({package, {package}});
    }
    if (component.role == Role::library && plan.choice.names_static_libraries_of(name).value_or(
                                               contains(plan.choice.with, "static"))) {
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
    if (const Version version = leading_version(bound); !version.empty()) {
      return version.first(open_ended && version.part(0) >= 11 ? 1 : 2);
    }
  }
  return {};
}

CondaSource::CondaSource(const Situation& situation, const Network& network, Reporter& reporter)
    : Source(Provenance::conda),
      m_platform(detect_platform(situation.variables)),
      m_network(&network),
      m_micromamba(
          CondaHome(situation.root), m_platform, situation.variables,
          [this] { return is_on_mirror() ? m_mirror_channel : Url(k_conda_channel); }, reporter),
      m_reporter(&reporter) {
  // micromamba would put its paths after a query, and store the query in its cache.
  if (const Url mirror = Settings(situation.root, situation.variables).mirror();
      !mirror.empty() && !mirror.has_query()) {
    m_mirror_channel = mirror.below(k_conda_channel);
  }
}

std::vector<Leftover> CondaSource::leftovers(const Root& root) {
  const CondaHome home(root);
  return collect(home.packages(), [&](const Path& path) {
    return Leftover{"conda packages", path, home.lock_file()};
  });
}

std::vector<Release> CondaSource::releases(const Request& request) {
  if (m_platform.conda_subdir.empty()) {
    throw Error(k_unreachable, "conda-forge has no CUDA for {}", m_platform.name)
        .with_hint("use `--source nvidia`");
  }
  if (request.package().traits().has_components) {
    return toolkit_releases(request.version());
  }
  // As for a series of toolkits, the solve tells what there is. Before gcc 8, too much is unusable.
  if (request.package().kind == Kind::compiler && request.version().size() == 1 &&
      request.version().part(0) >= 8) {
    return {{request.version()}};
  }
  return collect(builds_of(request.package()),
                 [](const CondaRecord& build) { return Release{version_of(build)}; });
}

std::vector<Release> CondaSource::toolkit_releases(const Version& wanted) {
  std::vector<Release> found;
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

std::optional<Plan> CondaSource::plan(const Want& want, const Version& release,
                                      const Version& variant) {
  Plan plan{&want.request.package(), {release.first(3), variant, Provenance::conda}, name()};
  plan.choice = want.choice_for(plan.name);
  if (plan.package->kind == Kind::compiler) {
    plan_gcc(plan, want, release);
  } else if (!plan.package->traits().has_components) {
    plan_library(plan, release);
  } else if (want.request.version().size() > 2 && !want.request.names_a_compiler()) {
    throw Error(k_not_offered,
                "conda-forge numbers its toolkits differently from NVIDIA, so cudaenv cannot get "
                "exactly {} from it",
                want.request.title())
        .with_hint("ask for {} instead", release.str());
  } else if (release.part(0) < k_first_major_with_compiler) {
    plan_runtime(plan, want);
  } else {
    plan_toolkit(plan, want);
  }
  return plan.archives.empty() ? std::nullopt : std::optional(plan);
}

// A package is found by its name, so the lock says all that is needed.
void CondaSource::locate(Plan& locked) {
  for (Archive& archive : locked.archives) {
    archive.packaging = Packaging::conda;
    archive.url = package_folder_name(archive);
  }
}

bool CondaSource::stream(std::vector<Archive> archives, const Receiver& receiver) {
  const CondaChannel channel = m_micromamba.channel();
  const Strings addresses = channel.addresses_of(archives);
  if (addresses.empty() || channel.needs_micromamba) {
    return false;
  }
  for (std::size_t index = 0; index < archives.size(); ++index) {
    archives[index].url = addresses[index];
  }
  try {
    download_all(archives, receiver, *m_network, *m_reporter);
    return true;
  } catch (const Error& error) {
    // micromamba may have a login for the server, and its index another address.
    if (!error.is_out_of_reach() && !error.is(k_not_found) && !error.is(k_damaged_archive)) {
      throw;
    }
    m_reporter->detail(error.what());
    return false;
  }
}

void CondaSource::fetch(std::vector<Archive>& archives, const Receiver& receiver) {
  if (!m_micromamba.keeps_packages() && stream(archives, receiver)) {
    return;
  }

  const FileLock lock(m_micromamba.lock_file(), "downloading from conda-forge", *m_reporter);
  const std::vector<Path> folders = m_micromamba.fetch(archives);
  in_parallel(folders.size(), available_cores(), [&](std::size_t index) {
    receiver.take_folder(index, folders[index], listed_hashes(folders[index]),
                         m_micromamba.keeps_packages() ? Reuse::share : Reuse::take);
    m_reporter->finished(archives[index].component);
  });
  m_micromamba.discard_packages();
}

std::vector<Version> CondaSource::series_of(const std::string& name) {
  return distinct(m_micromamba.search(name), [](auto& each) { return version_of(each).series(); });
}

std::optional<std::vector<CondaRecord>> CondaSource::solve(const Strings& specs, const Want& want,
                                                           Plan& plan) {
  auto shipped =
      want.may_skip_index ? shipped_solution(m_platform.conda_subdir, specs) : std::nullopt;
  // A mirror holds the builds of the day that it was made.
  plan.skipped_index = shipped && !is_on_mirror() && !m_micromamba.channel().address.empty();
  return plan.skipped_index ? std::move(shipped) : m_micromamba.solve(specs);
}

void CondaSource::plan_runtime(Plan& plan, const Want& want) {
  plan.choice.profile = Profile::runtime;
  plan.choice.with.clear();
  const Plan* receipt = want.reinstall ? nullptr : want.receipt_of(plan.name);
  if (receipt != nullptr) {
    plan.archives = receipt->archives;
    return;
  }
  const auto series = [](const CondaRecord& record) { return version_of(record).series(); };
  if (const auto* record = find_by(m_micromamba.search("cudatoolkit"), plan.name.version, series)) {
    plan.archives = {record->archive};
  }
}

void CondaSource::plan_toolkit(Plan& plan, const Want& want) {
  // The libraries that a tree has for running get their headers with the compiler.
  if (const Plan* held = want.receipt_of(plan.name); held != nullptr && !want.reinstall &&
                                                     held->choice.profile == Profile::runtime &&
                                                     plan.choice.profile == Profile::minimal) {
    plan.choice.need(filtered(held->components, [](auto& each) { return each != "cuda_cudart"; }));
  }
  plan.components = choose_components(offered_components(), plan.choice, plan.title());
  const auto [needed, optional] =
      groups_for(plan, want.reinstall ? nullptr : want.receipt_of(plan.name), m_platform);
  std::vector<PackageGroup> all = needed;
  append(all, optional);
  Solver solver([&](const Strings& specs) { return solve(specs, want, plan); });
  Strings lacking;
  if (!solver.try_adding(all)) {
    if (optional.empty() || !solver.try_adding(needed)) {
      return;
    }
    lacking = solver.add_what_can_be_had(optional);
  }

  for (const std::string& name : lacking) {
    if (std::ranges::any_of(want.choice.with, [&](const std::string& word) {
          const bool is_its_static =
              want.insists_on_static && is_static_word(word) && name.starts_with("static ");
          return names_component(word, is_its_static ? split_words(name).back() : name);
        })) {
      throw Error(k_not_offered, "{} has no {} for CUDA {}",
                  is_on_mirror() ? "the mirror" : k_conda_channel, name, plan.name.version.str())
          .with_hint("leave it out, or {}",
                     is_on_mirror() ? "add it with `cudaenv mirror` and the same `--with`"
                                    : "install from NVIDIA with `--source nvidia`");
    }
    std::erase(plan.components, name);
  }
  if (!lacking.empty()) {
    m_reporter->note(fmt::format("{} has no {} for CUDA {}.",
                                 is_on_mirror() ? "The mirror" : k_conda_channel,
                                 enumerate(lacking, "or"), plan.name.version.str()));
  }
  plan.archives = collect(filtered(solver.solution(), is_part_of_cuda), &CondaRecord::archive);
}

}  // namespace cudaenv
