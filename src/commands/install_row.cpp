#include "cudaenv/commands/install_row.hpp"

#include "cudaenv/catalog/components.hpp"

namespace cudaenv::commands {
namespace {

std::string first_few(Strings names, std::size_t most) {
  const std::size_t more = names.size() - std::min(names.size(), most);
  names.resize(names.size() - more);
  return join(names, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

std::string contents_of(const Install& install, const Plan& receipt) {
  if (!install.shortcoming().empty()) {
    return install.shortcoming();
  }
  if (!receipt.adopted_from.empty()) {
    return receipt.adopted_from;
  }
  if (!install.package->traits().has_components || !receipt.choice.profile) {
    return {};
  }
  const Strings added = collect(added_components(receipt), stem_of);
  return to_string(*receipt.choice.profile) + (added.empty() ? "" : " + " + first_few(added, 4)) +
         (contains(receipt.choice.without, "static") ? ", without static" : "");
}

}  // namespace

Strings install_row(const InstalledPackage& held, const char* projects_lead,
                    const Context& context) {
  const auto& [install, receipt, is_selected, projects] = held;
  const Strings folders = collect(projects, [&](auto& each) { return context.display(each); });
  Strings remarks{contents_of(install, receipt), install.shared ? "site" : "",
                  folders.empty() ? "" : projects_lead + first_few(folders, 3)};
  std::erase(remarks, "");
  return {(is_selected ? "* " : "  ") + install.package->name, install.name.str(), receipt.source,
          fmt::format("{:>8}", format_size(receipt.size)), join(remarks, "; ")};
}

}  // namespace cudaenv::commands
