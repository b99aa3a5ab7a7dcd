#pragma once

#include "cudaenv/model/component.hpp"
#include "cudaenv/model/package.hpp"

namespace cudaenv {

inline constexpr std::size_t k_most_components = 512;

enum class Profile : std::uint8_t { minimal, standard, full, runtime };

/// Throws a usage error. The name of `standard` is "default".
Profile parse_profile(std::string_view name);
std::string to_string(Profile profile);

/// Which parts of a release are wanted, in the user's words.
struct ComponentChoice {
  std::optional<Profile> profile;
  Strings with;
  Strings without;

  /// Each takes names, or lists of them with commas; a name given later overrules an earlier one.
  /// Throws a usage error for anything that is not a plain name.
  void include(const Strings& names);
  void exclude(const Strings& names);
  /// Adds what others need, unless the user has left it out.
  void need(const Strings& components);
  /// Lets `later` overrule this choice.
  void overlay(const ComponentChoice& later);

  bool empty() const { return !profile && with.empty() && without.empty(); }
  bool wants_static_libraries() const;
  /// Whether a word such as `cufft_static` asks for this component's, or declines them.
  std::optional<bool> names_static_libraries_of(const std::string& component) const;
  /// As a pin or a lock says it.
  Strings lines() const;
  /// Without what only Linux has.
  ComponentChoice for_windows() const;
  /// What concerns this package: of one that is a single piece, only `static`.
  ComponentChoice share_of(const Package& package) const;
};

}  // namespace cudaenv
