#include "cudaenv/select/component_choice.hpp"

#include <array>

#include "cudaenv/base/error.hpp"

namespace cudaenv {
namespace {

constexpr std::array<std::string_view, 4> k_profile_names{"minimal", "default", "full", "runtime"};

void move_names(const Strings& names, Strings& from, Strings& to) {
  for (const std::string& name : split_words(replace_all(lowercase(join(names, " ")), ",", " "))) {
    if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos) {
      throw Error("{} is not the name of a component", excerpt(name))
          .with_hint("names look like libcublas or cuda_nvrtc")
          .as(Failure::usage);
    }
    std::erase(from, name);
    add_unique(to, name);
  }
}

}  // namespace

Profile parse_profile(std::string_view name) {
  const auto* const found = std::ranges::find(k_profile_names, lowercase(name));
  if (found == k_profile_names.end()) {
    throw Error("there is no profile {}", excerpt(name))
        .suggesting(std::string(name), Strings(k_profile_names.begin(), k_profile_names.end()))
        .with_hint("the profiles are minimal, default, full and runtime")
        .as(Failure::usage);
  }
  return static_cast<Profile>(found - k_profile_names.begin());
}

std::string to_string(Profile profile) {
  return std::string(k_profile_names.at(static_cast<std::size_t>(profile)));
}

void ComponentChoice::include(const Strings& names) { move_names(names, without, with); }

void ComponentChoice::exclude(const Strings& names) { move_names(names, with, without); }

void ComponentChoice::overlay(const ComponentChoice& later) {
  if (later.profile) {
    profile = later.profile;
  }
  include(later.with);
  exclude(later.without);
}

bool ComponentChoice::wants_static_libraries() const {
  return contains(with, "static") || (!contains(without, "static") && profile != Profile::runtime);
}

}  // namespace cudaenv
