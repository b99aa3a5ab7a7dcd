#include "cudaenv/commands/locking.hpp"
#include "cudaenv/commands/planning.hpp"
#include "cudaenv/install/receipt.hpp"
#include "cudaenv/select/pin_files.hpp"

namespace cudaenv::commands {
namespace {

/// The project files at and above the working folder, the nearest first.
std::vector<Pin> project_pins(const Context& context) {
  const PinFiles files(context);
  context.warn_of(files.ignored());
  const std::vector<Pin>& pins = files.projects();
  if (pins.empty() || std::ranges::all_of(pins.front().requests, &Request::steps_aside)) {
    throw Error("no {} here or above names a version to lock", k_pin_name)
        .with_hint("pin one first, as in `cudaenv local 12.4`")
        .as(Failure::usage);
  }
  return pins;
}

/// With `--update` a damaged lock is written over, but one from a later cudaenv never is.
LockFile earlier_lock(const Path& file, bool update) {
  try {
    return is_planted(file) ? LockFile() : read_lock(file).value_or(LockFile());
  } catch (const Error& error) {
    if (!update || !contains_text(error.hints().empty() ? "" : error.hints().back(), "--update")) {
      throw;
    }
    return {};
  }
}

class Locker {
 public:
  Locker(const LockOptions& options, const Context& context)
      : m_options(&options),
        m_context(&context),
        m_pins(project_pins(context)),
        m_earlier(earlier_lock(file(), options.update)),
        m_lock{summary_of(m_pins.front().requests, m_pins.front().components)} {}

  Path file() const { return lock_file_beside(m_pins.front().file); }

  LockFile run() {
    Strings platforms = m_options->platforms;
    if (platforms.empty() || !m_options->update) {
      std::ranges::move(m_earlier.platforms(), std::back_inserter(platforms));
    }
    for (const Situation& situation : on_platforms(platforms, *m_context)) {
      const std::string platform = detect_platform(situation.variables).name;
      try {
        add_platform(platform, situation);
      } catch (const Error& error) {
        throw error.in(platform);
      }
    }
    return m_lock;
  }

 private:
  bool starts_afresh() const { return m_options->update || !m_options->source.empty(); }

  /// What has been locked or tried already stays, for as long as the pin allows it.
  std::optional<InstallName> name_to_keep(const Want& want) const {
    std::vector<InstallName> names;
    const auto add_from = [&](const LockFile& lock) {
      for (const LockedInstall& install : lock.installs) {
        if (install.package == &want.request.package()) {
          names.push_back(install.name);
        }
      }
    };
    add_from(m_lock);
    if (!starts_afresh()) {
      add_from(m_earlier);
      for (const Plan& receipt : read_receipts(m_context->root, want.request.package())) {
        if (receipt.source == "nvidia" || receipt.source == "conda") {
          names.push_back(receipt.name);
        }
      }
    }
    const auto found = std::ranges::find_if(names, [&](const InstallName& name) {
      return want.request.matches(name) && (!want.cuda || name.serves(*want.cuda));
    });
    return found == names.end() ? std::nullopt : std::optional(*found);
  }

  Plan plan(Want want, Catalog& catalog) const {
    if (want.request.pattern().provenance == Provenance::linked) {
      throw Error("{} is adopted from this machine, so it has no archives to lock",
                  want.request.title())
          .with_hint("pin {} instead", want.request.version().str());
    }
    want.dry_run = true;
    const auto kept = name_to_keep(want);
    if (!kept) {
      return catalog.plan(want);
    }
    want.request = Request(want.request.package(), kept->str());
    return kept->provenance == Provenance::nvidia ? catalog.plan_from_nvidia(want)
                                                  : catalog.plan(want);
  }

  void add_platform(const std::string& platform, const Situation& situation) {
    const Pin& pin = m_pins.front();
    Catalog catalog(situation, m_options->source, m_context->console);
    const Request* toolkit = find_request(m_pins.back().requests, toolkit_package());
    std::optional<Version> cuda;
    if (toolkit != nullptr && !toolkit->version().empty()) {
      cuda = toolkit->version();
    }
    for (const Package& package : all_packages()) {
      const Request* request = find_request(pin.requests, package);
      if (request == nullptr || request->steps_aside()) {
        continue;
      }
      const Want want = package.is_toolkit()
                            ? Want{*request, std::nullopt, pin.components}
                            : Want{*request, cuda, library_share_of(pin.components)};
      const LockedInstall* earlier = m_earlier.find(platform, package);
      const bool holds = earlier != nullptr && m_earlier.pinned == m_lock.pinned &&
                         !starts_afresh() && request->matches(earlier->name);
      m_lock.installs.push_back(holds ? *earlier : lock_entry(plan(want, catalog), platform));
      if (package.is_toolkit()) {
        cuda = m_lock.installs.back().name.version;
      }
    }
  }

  const LockOptions* m_options;
  const Context* m_context;
  std::vector<Pin> m_pins;
  LockFile m_earlier;
  LockFile m_lock;
};

}  // namespace

void lock(const LockOptions& options, Context& context) {
  Locker locker(options, context);
  const LockFile result = locker.run();
  const bool changed = read_file(locker.file()) != result.text();
  if (changed) {
    replace_file(locker.file(), result.text());
  }
  for (const LockedInstall& install : result.installs) {
    context.console.note(fmt::format("{}: {} {} from {}", install.platform, install.package->title,
                                     install.name.str(), install.source()));
  }
  const std::string file = context.display(locker.file());
  context.console.note(changed ? fmt::format("Wrote {}; commit it with {}.", file, k_pin_name)
                               : file + " is unchanged.");
}

}  // namespace cudaenv::commands
