#include "cudaenv/resolve/inventory.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {

std::vector<Archive> archives_to_fetch(const Plan& plan, bool reinstall, const Root& root) {
  if (plan.lacks_addresses && !reinstall) {
    return {};  // It was made from the tree that is there.
  }
  const auto install = root.find(*plan.package, plan.name);
  if (reinstall || !install) {
    return plan.archives;
  }
  std::vector<Archive> missing;
  try {
    const Plan receipt = read_receipt(*install);
    missing = missing_archives(plan, &receipt);
  } catch (const Error&) {
    // Another cudaenv may have removed it just now. A damaged receipt is met again under the lock.
    if (install->shared) {
      throw;
    }
    return plan.archives;
  }
  // A site's tree cannot be added to, so the user gets a whole one of their own.
  return install->shared && !missing.empty() ? plan.archives : missing;
}

std::vector<Plan> fetched_installs(const Request& request, const Root& root) {
  const auto receipt_of = [](const Install& each) {
    return unless_failing([&] { return read_receipt(each); });
  };
  return filtered(collect(root.matching(request), receipt_of), [](const Plan& each) {
    return each.source == each.name.origin().name && !each.name.origin().is_adopted;
  });
}

Strings known_to_lack(const InstallName& toolkit, const Root& root) {
  const std::vector<Line> lines = parse_lines(read_or_empty(lacking_file(toolkit, root)));
  const Line* line = find_by(lines, "components", &Line::key);
  return line != nullptr ? line->values() : Strings();
}

Path lacking_file(const InstallName& toolkit, const Root& root) {
  return root.cache() / "releases" / ("lacking-" + toolkit.str());
}

}  // namespace cudaenv
