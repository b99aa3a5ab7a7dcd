#include "cudaenv/install/member_filter.hpp"

namespace cudaenv {
namespace {

/// Those that nvcc itself links always stay.
bool is_optional_static_library(const std::string& path) {
  const std::string name = Path(path).filename();
  return (name.ends_with(".a") || name.ends_with(".lib")) && contains_text(name, "_static") &&
         !contains_text(name, "cudart_static.");
}

bool is_wanted_static_library(const std::string& path, const ComponentChoice& choice) {
  const Component* owner =
      owner_of((path.ends_with(".lib") ? "lib/lib" : "lib/") + Path(path).filename().string());
  return (owner != nullptr ? choice.names_static_libraries_of(owner->name) : std::nullopt)
      .value_or(choice.wants_static_libraries());
}

}  // namespace

MemberFilter::MemberFilter(const Plan& plan, Archive& archive, const Archive* held)
    : m_plan(&plan), m_archive(&archive), m_held(held) {
  archive.parts.clear();
  archive.left_out.clear();
}

bool MemberFilter::admits(const std::string& placed, const std::string& component) {
  if (!component.empty()) {
    const bool wanted = contains(m_plan->components, component) || !is_new(component);
    add_unique(wanted ? m_archive->parts : m_archive->left_out, component);
    if (!wanted) {
      return false;
    }
  }
  const bool is_static = is_optional_static_library(placed);
  if (is_static && !is_wanted_static_library(placed, m_plan->choice) &&
      (is_new("static") || is_new(component))) {
    add_unique(m_archive->left_out, std::string("static"));
    return false;
  }
  // What is there already stays as it is, since a patch may have replaced it.
  return is_new(component) || (is_static && is_new("static"));
}

Layout MemberFilter::around(const Layout& layout) {
  return [this, layout](const std::string& path) {
    auto placed = layout(path);
    return placed && admits(*placed) ? placed : std::nullopt;
  };
}

bool MemberFilter::is_new(const std::string& part) const {
  return m_held == nullptr || contains(m_held->left_out, part);
}

}  // namespace cudaenv
