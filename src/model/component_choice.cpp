#include "cudaenv/model/component_choice.hpp"

#include "cudaenv/base/files.hpp"

namespace cudaenv {
namespace {

Strings profile_names() { return {"minimal", "default", "full", "runtime"}; }

bool is_plain_name(const std::string& name) {
  const bool is_header = matches_any(name, {"*.h", "*.cuh", "*.hpp", "cuda/*", "nv/*"}) &&
                         !contains_text(name, "..") && !name.starts_with('/');
  const std::string allowed = "abcdefghijklmnopqrstuvwxyz0123456789_-+";
  return name.find_first_not_of(allowed + (is_header ? "./" : "")) == std::string::npos;
}

void move_names(const Strings& names, Strings& from, Strings& to) {
  // CMake's name for a library is CUDA::cublas.
  for (const std::string& name :
       split_list(replace_all(lowercase(join(names, " ")), "cuda::", ""))) {
    if (!is_plain_name(name)) {
      throw Error(k_usage, "{} is not the name of a component", excerpt(name))
          .with_hint("names look like cublas, cuda_nvrtc or cusparse.h");
    }
    std::erase(from, name);
    add_unique(to, name);
    if (to.size() > k_most_components) {
      throw Error(k_usage, "more than {} components are named", k_most_components)
          .with_hint("no toolkit has that many; to get all components, use `profile full`");
    }
  }
}

}  // namespace

Profile parse_profile(std::string_view name) {
  if (!contains(profile_names(), lowercase(name))) {
    throw Error(k_usage, "there is no profile {}", excerpt(name))
        .suggesting(std::string(name), profile_names())
        .with_hint("the profiles are {}", enumerate(profile_names()));
  }
  return parse_named<Profile>("profile", lowercase(name), profile_names());
}

std::string to_string(Profile profile) {
  return profile_names()[static_cast<std::size_t>(profile)];
}

void ComponentChoice::include(const Strings& names) { move_names(names, without, with); }

void ComponentChoice::exclude(const Strings& names) { move_names(names, with, without); }

void ComponentChoice::need(const Strings& components) {
  include(filtered(components, [&](const std::string& component) {
    return std::ranges::none_of(without, [&](auto& word) {
      return !is_static_word(word) && names_component(word, component);
    });
  }));
}

void ComponentChoice::overlay(const ComponentChoice& later) {
  profile = later.profile ? later.profile : profile;
  // The two may spell a component differently.
  for (const std::string& unwanted : filtered(later.without, std::not_fn(is_static_word))) {
    std::erase_if(with, [&](const std::string& word) { return names_component(unwanted, word); });
  }
  include(later.with);
  exclude(later.without);
}

bool ComponentChoice::wants_static_libraries() const {
  return contains(with, "static") || (!contains(without, "static") && profile != Profile::runtime);
}

std::optional<bool> ComponentChoice::names_static_libraries_of(const std::string& component) const {
  const auto is_for_it = [&](const std::string& word) {
    return is_static_word(word) && names_component(word, component);
  };
  if (std::ranges::any_of(with, is_for_it)) {
    return true;
  }
  return std::ranges::any_of(without, is_for_it) ? std::optional(false) : std::nullopt;
}

Strings ComponentChoice::lines() const {
  Strings lines;
  if (profile) {
    lines.push_back("profile " + to_string(*profile));
  }
  for (auto [key, names] : {std::pair("with ", with), {"without ", without}}) {
    std::ranges::sort(names);
    if (!names.empty()) {
      lines.push_back(key + join(names, " "));
    }
  }
  return lines;
}

ComponentChoice ComponentChoice::share_of(const Package& package) const {
  const auto only_static = [](const Strings& words) {
    return Strings(contains(words, "static") ? 1 : 0, "static");
  };
  return package.traits().has_components
             ? *this
             : ComponentChoice{std::nullopt, only_static(with), only_static(without)};
}

ComponentChoice ComponentChoice::for_windows() const {
  const auto is_there = [](const std::string& word) {
    const Component* meant = component_meant_by(word);
    return meant == nullptr || meant->only_for != "linux";
  };
  return {profile, filtered(with, is_there), without};
}

}  // namespace cudaenv
