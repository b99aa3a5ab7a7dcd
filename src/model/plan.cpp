#include "cudaenv/model/plan.hpp"

#include <numeric>

namespace cudaenv {

const Archive* Plan::find_archive(const std::string& component) const {
  return find_by(archives, component, &Archive::component);
}

bool Plan::has_bundle() const {
  return name.provenance != Provenance::conda &&
         std::ranges::any_of(
             archives, [&](const Archive& each) { return !contains(components, each.component); });
}

const Plan* Want::receipt_of(const InstallName& name) const {
  return find_by(receipts, name, &Plan::name);
}

ComponentChoice Want::choice_for(const InstallName& name) const {
  ComponentChoice merged;
  const Plan* receipt = receipt_of(name);
  if (receipt != nullptr && !choice.profile) {
    merged = receipt->choice;
    if (reinstall) {
      merged.include(receipt->components);
    }
  } else if (receipt != nullptr && !reinstall && contains(receipt->choice.without, "static")) {
    merged.exclude({"static"});
  }
  merged.overlay(choice);
  merged.profile = merged.profile.value_or(default_profile);
  return merged;
}

std::vector<Archive> missing_archives(const Plan& plan, const Plan* receipt) {
  std::vector<Archive> missing = plan.archives;
  if (receipt == nullptr) {
    return missing;
  }
  const Strings new_static_words = filtered(plan.choice.with, [&](const std::string& word) {
    return is_static_word(word) && !contains(receipt->choice.with, word);
  });
  std::erase_if(missing, [&](const Archive& archive) {
    const auto is_of_archive = [&](const std::string& word) {
      return archive.packaging == Packaging::runfile || names_component(word, archive.component);
    };
    const bool wants_static = std::ranges::any_of(new_static_words, is_of_archive) ||
                              (plan.choice.wants_static_libraries() &&
                               plan.choice.names_static_libraries_of(archive.component) != false);
    const auto is_wanted_now = [&](const std::string& part) {
      return part == "static" ? wants_static : contains(plan.components, part);
    };
    const Archive* held = receipt->find_archive(archive.component);
    if (held != nullptr) {
      return std::ranges::none_of(held->left_out, is_wanted_now);
    }
    return !plan.package->traits().has_components ||
           (receipt->has_bundle() && contains(receipt->components, archive.component));
  });
  return missing;
}

std::uint64_t download_size(const std::vector<Archive>& archives) {
  const auto sizes = collect(archives, [](const Archive& each) { return each.size.value_or(0); });
  return std::reduce(sizes.begin(), sizes.end());
}

}  // namespace cudaenv
