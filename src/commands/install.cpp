#include "cudaenv/manage/install/install.hpp"

#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/install/execute.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv::commands {
namespace {

Json resolved_json(const Resolved& done) {
  const auto archives = collect(done.missing, [](const Archive& archive) {
    return Json::object({{"component", archive.component},
                         {"url", archive.url.redacted()},
                         {"sha256", archive.sha256.empty() ? Json() : Json(archive.sha256)},
                         {"size", archive.size},
                         {"version", archive.version}});
  });
  const Plan& plan = done.plan;
  return Json::object({{"package", plan.package->name},
                       {"version", plan.name.version},
                       {"cuda", plan.name.cuda},
                       {"source", plan.source},
                       {"name", plan.name.str()},
                       {"prefix", done.install.prefix},
                       {"archives", archives}});
}

}  // namespace

Order InstallOptions::read() const {
  Order whole = order;
  whole.specs = parse_specs(specs);
  whole.files = {from.begin(), from.end()};
  if (!profile.empty()) {
    whole.components.profile = parse_profile(profile);
  }
  whole.components.include(with);
  whole.components.exclude(without);
  if (!cuda.empty() && whole.cuda.emplace(Request(toolkit_package(), cuda).version()).empty()) {
    throw Error(k_usage, "--cuda needs a number, such as 12 or 10.2");
  }
  return whole;
}

void install(const InstallOptions& options, Context& context) {
  if (options.list) {
    list({.package = join(options.specs, " "), .source = options.order.source, .remote = true},
         context);
    return;
  }
  for (const std::string& word : options.specs) {
    if (Path(word).has_parent_path() || (is_file(word) && !Version::parse(word))) {
      throw Error(k_usage, "{} is a file, not a version", excerpt(word))
          .with_hint("put `--from` before it");
    }
  }
  show_installs(install_order(options.read(), context), options, context);
}

void show_installs(const std::vector<Resolved>& done, const InstallOptions& options,
                   const Context& context) {
  const auto preview = [&](const Resolved& each) {
    return each.plan.source != k_local_files || options.from.empty()
               ? describe(each.plan, each.missing)
               : each.plan.title() + " from " + each.missing.front().url.redacted();
  };
  Strings lines = collect(done, preview);
  std::vector<Archive> all;
  for (const Resolved& each : done) {
    append(all, each.missing);
  }
  if (done.size() > 1 && options.from.empty() && download_size(all) > 0) {
    lines.push_back(fmt::format("In total, {} to download.", format_size(download_size(all))));
  }
  context.show({{"installs", collect(done, resolved_json)}},
               options.order.dry_run ? join(lines, "\n") : "");
}

}  // namespace cudaenv::commands
