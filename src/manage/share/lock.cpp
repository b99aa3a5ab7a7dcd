#include "cudaenv/manage/share/lock.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/catalog/components.hpp"
#include "cudaenv/manage/projects.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/resolve/inventory.hpp"
#include "cudaenv/resolve/lock.hpp"
#include "cudaenv/select/pin_files.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

/// Throws unless the nearest file names a version.
PinFiles project_files(const World& world) {
  PinFiles files(world);
  world.warn_of(files.ignored());
  if (files.nearest() == nullptr ||
      std::ranges::all_of(files.nearest()->requests, &Request::is_system_or_none)) {
    throw Error(
        k_usage,
        "there is nothing to lock, because no {} in this folder or its parents names a version",
        k_pin_name)
        .with_hint("pin one first, as in `cudaenv local 12.4`");
  }
  return files;
}

/// With `--update` a damaged lock is written over, but one from a later cudaenv never is.
LockFile earlier_lock(const Path& file, bool update) {
  try {
    return is_planted(file) ? LockFile() : read_lock(file).value_or(LockFile());
  } catch (const Error& error) {
    if (!update || !error.is(k_bad_lock)) {
      throw;
    }
    return {};
  }
}

/// What can still be read of a lock, however damaged it is.
std::vector<Line> salvaged_lines(const Path& file) {
  constexpr std::size_t k_most_bytes = std::size_t{4} << 20U;
  const std::string bytes = read_file(file, k_most_bytes).value_or("");
  const std::string text = unless_failing([&] { return decode_text(bytes, file); });
  return parse_lines(text.empty() ? bytes : text);
}

Strings platforms_named_in(const std::vector<Line>& lines) {
  Strings platforms;
  for (const Line& line : lines) {
    const Strings words = line.values();
    if (line.key == "install" && !words.empty() && find_platform(words.front()) != nullptr) {
      add_unique(platforms, words.front());
    }
  }
  return platforms;
}

/// Writing follows a link, and one that came with a project can lead to any of the user's files.
void refuse_link_to_no_lock(const Path& file, const std::vector<Line>& lines) {
  if (is_link(file) &&
      !(contains(lines, "schema", &Line::key) && contains(lines, "pin", &Line::key))) {
    throw Error(k_refused, "{} is a link to something that is not a lock", file.string())
        .with_hint("remove the link, and run this again");
  }
}

LockedInstall lock_entry(const Plan& plan, const std::string& platform) {
  LockedInstall locked{plan, platform};
  for (Archive& archive : locked.archives) {
    if (archive.sha256.empty()) {
      throw Error(k_no_hash, "no hash is known for {}, so it cannot be locked", archive.file_name())
          .with_hint("pin another release, or do not use a lock");
    }
    add_unique(archive.earlier_uploads, archive.sha256);
  }
  if (plan.name.provenance == Provenance::conda) {
    locked.archive_count = plan.archives.size();
  }
  std::ranges::sort(locked.components);
  // A runfile and its patches keep the order in which they are applied.
  if (plan.archives.front().packaging != Packaging::runfile) {
    std::ranges::sort(locked.archives, {}, &Archive::component);
  }
  return locked;
}

/// What a lock is made from.
struct LockInput {
  std::vector<Pin> pins;  ///< The nearest first.
  const LockFile* earlier;
  bool keeps_versions = true;
  std::vector<Plan> moved_to{};
};

/// What is locked or installed stays, while the pin allows it.
Requirement requirement_to_lock(const Request& request, const LockFile& lock,
                                const LockInput& input, const Situation& situation) {
  const Package& package = request.package();
  if (request.pattern().origin().is_adopted) {
    throw Error(k_unsupported,
                "{} is linked to files on this machine, so it has no archives to lock",
                request.title())
        .with_hint("pin {} instead", request.version().str());
  }
  const bool is_windows = is_for_windows(situation.variables);
  const ComponentChoice components =
      is_windows ? components_of(input.pins).for_windows() : components_of(input.pins);
  Requirement requirement{{request, Scope::project, input.pins.front().file},
                          components.share_of(package)};
  std::vector<Plan> known(lock.installs.begin(), lock.installs.end());
  append(known, input.moved_to);
  const std::size_t kept = known.size();
  append(known, input.earlier->installs);
  append(known, fetched_installs(request, situation.root));
  for (const Plan& plan : std::span(known).first(input.keeps_versions ? known.size() : kept)) {
    if (plan.package == &package && (!is_windows || plan.name.origin().is_original)) {
      requirement.preferred.push_back(plan.name);
    }
  }
  const Plan* used = find_by(known, &package, &Plan::package);
  requirement.floor = used != nullptr ? used->name.version : Version();
  if (package.traits().has_components && !components.profile) {
    // As for `run`: what the sources use, unless the project has a larger profile already.
    const bool is_larger = used != nullptr && (used->choice.profile == Profile::standard ||
                                               used->choice.profile == Profile::full);
    requirement.components.profile = is_larger ? Profile::standard : Profile::minimal;
    requirement.optional_components = detected_components(
        components, {situation.root, situation.variables, input.pins.front().file.parent_path()});
  }
  return requirement;
}

/// The earlier lock's block, unless the pin or an upgrade has changed what it is for.
const LockedInstall* earlier_block(const Request& request, const std::string& platform,
                                   const LockInput& input) {
  const bool stays = input.keeps_versions && input.earlier->was_made_for(input.pins.front()) &&
                     !contains(input.moved_to, &request.package(), &Plan::package);
  const LockedInstall* block = stays ? input.earlier->find(platform, request.package()) : nullptr;
  if (block != nullptr) {
    require_whole(*block);
  }
  return block != nullptr && request.matches(block->name) ? block : nullptr;
}

void add_platform(LockFile& lock, const LockInput& input, const std::string& source,
                  const Situation& situation, const World& world) {
  const std::string platform = detect_platform(situation.variables).name;
  Catalog catalog(situation, source, world.reporter);
  // As for a root with nothing in it, since the lock has to name every archive.
  const Situation empty{Root(k_nowhere), situation.variables, situation.directory};
  const LazyJudge judge = lazy_judge(world);
  Requirements wanted{{.dry_run = true}};
  if (const Request* toolkit = find_request(input.pins.back().requests, toolkit_package());
      toolkit != nullptr && !toolkit->version().empty()) {
    wanted.order.cuda = toolkit->version();
  }
  for (const Package& package : all_packages()) {
    const Request* request = find_request(input.pins.front().requests, package);
    if (request == nullptr || request->is_system_or_none() ||
        (is_for_windows(situation.variables) && package.is_linux_only)) {
      continue;
    }
    Requirement requirement = requirement_to_lock(*request, lock, input, situation);
    requirement.components.need(package.traits().has_components
                                    ? needed_components(input.pins.front().requests)
                                    : Strings());
    const LockedInstall* held = earlier_block(*request, platform, input);
    std::optional<LockedInstall> fresh;
    if (held == nullptr || !holds_all_of(*held, {{}, requirement.optional_components, {}})) {
      wanted.packages = {requirement};
      const Resolution resolution = resolve_and_report({wanted, empty, judge, catalog}, world);
      fresh = lock_entry(resolution.installs.front().plan, platform);
    }
    const bool adds =
        fresh && (held == nullptr || !holds_all_of(*held, {{}, fresh->choice.with, {}}));
    lock.installs.push_back(adds ? *fresh : *held);
    wanted.order.cuda =
        package.traits().is_cuda_release ? lock.installs.back().name.version : wanted.order.cuda;
  }
}

LockFile lock_for(const LockInput& input, const Strings& platforms, const std::string& source,
                  const World& world) {
  LockFile lock{summary_of(input.pins.front().requests, input.pins.front().components)};
  for (const Situation& situation : on_platforms(platforms, world)) {
    failing_in(detect_platform(situation.variables).name,
               [&] { add_platform(lock, input, source, situation, world); });
  }
  return lock;
}

/// The pin decides what is locked, though the project may have been tried with other components.
void mention_other_components(const LockFile& lock, const Pin& pin, const World& world) {
  const LockedInstall* locked = lock.find(detect_platform(world.variables).name, toolkit_package());
  const std::vector<Plan> receipts = read_receipts(world.root, toolkit_package());
  const Plan* receipt = locked != nullptr ? find_by(receipts, locked->name, &Plan::name) : nullptr;
  if (receipt == nullptr) {
    return;
  }
  ComponentChoice unsaid = receipt->choice;
  if (pin.components.profile || unsaid.profile == locked->choice.profile) {
    unsaid.profile.reset();
    std::erase_if(unsaid.with, [&](auto& word) {
      return names_any(word, locked->components) || contains(locked->choice.with, word);
    });
  }
  if (!pin.components.empty()) {
    unsaid.without.clear();
  }
  if (!unsaid.empty()) {
    world.reporter.warn(
        Error(k_lock_mismatch, "{} is locked with `{}`, but installed here with `{}`",
              locked->title(), join(locked->choice.lines(), "`, `"),
              join(receipt->choice.lines(), "`, `"))
            .with_hint("to lock what is installed, add `{}` to {}, and run `cudaenv lock` again",
                       join(unsaid.lines(), "` and `"), world.display(pin.file)));
  }
}

}  // namespace

std::vector<Situation> on_platforms(const Strings& names, const Situation& situation) {
  Strings platforms;
  for (const std::string& name : split_list(join(names, " "))) {
    const Platform* platform = find_platform(name);
    add_unique(platforms, platform != nullptr ? platform->name
                                              : throw no_such("platform", name, platform_names()));
  }
  if (platforms.empty()) {
    platforms = {detect_platform(situation.variables).name};
  }
  std::ranges::sort(platforms);
  std::vector<Situation> situations;
  for (const std::string& platform : platforms) {
    situations.emplace_back(situation).variables["CUDAENV_PLATFORM"] = platform;
  }
  return situations;
}

void lock_project(const Strings& platforms, const std::string& source, bool update,
                  const World& world) {
  const PinFiles files = project_files(world);
  const Pin& pin = files.projects().front();
  const Path file = lock_file_beside(pin.file);
  const std::vector<Line> lines = is_planted(file) ? std::vector<Line>() : salvaged_lines(file);
  refuse_link_to_no_lock(file, lines);
  const LockFile earlier = earlier_lock(file, update);
  Strings wanted = platforms;
  if (platforms.empty() || !update) {
    append(wanted, earlier.installs.empty() ? platforms_named_in(lines) : earlier.platforms());
  }
  const LockFile lock =
      lock_for({files.projects(), &earlier, !update && source.empty()}, wanted, source, world);
  const bool changed = earlier.text() != lock.text();  // One of an earlier schema stays, if it can.
  if (changed) {
    replace_file(file, lock.text());
  }
  for (const LockedInstall& install : lock.installs) {
    world.reporter.note(fmt::format("{}: {} {} from {}", install.platform, install.package->title,
                                    install.name.str(), install.source));
  }
  if (std::ranges::any_of(lock.platforms(),
                          [](auto& name) { return name.starts_with("windows"); })) {
    for (const std::string& note : linux_only_notes(pin.requests)) {
      world.reporter.note(note);
    }
  }
  mention_other_components(lock, pin, world);
  remember_project(world);
  world.reporter.note(
      changed ? fmt::format("Wrote {}; commit it with {}.", world.display(file), k_pin_name)
              : world.display(file) + " is unchanged.");
}

LockFile moved_lock(const Pin& pin, const std::vector<Plan>& moved_to, const World& world) {
  const LockFile earlier = earlier_lock(lock_file_beside(pin.file), false);
  LockInput input{PinFiles({world.root, world.variables, pin.file.parent_path()}).projects(),
                  &earlier, true, moved_to};
  input.pins.at(0) = pin;
  Strings sources = distinct(earlier.installs, &Plan::source);
  append(sources, collect(moved_to, &Plan::source));
  return lock_for(input, earlier.platforms(), join(sources, ","), world);
}

}  // namespace cudaenv
