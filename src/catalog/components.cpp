#include "cudaenv/catalog/components.hpp"

namespace cudaenv {
namespace {

bool is_in_profile(Role role, Profile profile) {
  switch (role) {
    case Role::core: return true;
    case Role::compiler: return profile != Profile::runtime;
    case Role::library: return profile != Profile::minimal;
    case Role::tool: return profile == Profile::standard || profile == Profile::full;
    case Role::extra: return profile == Profile::full;
    case Role::optional:
    case Role::driver: break;
  }
  return false;
}

Strings all_named(const Strings& words, const Strings& offered) {
  Strings named;
  for (const std::string& word : words) {
    append(named, components_named(word, offered));
  }
  return named;
}

/// What stands in for a component has its role too: before 11.8 cuda_nvprof has the profiler's API.
Role role_among(const Component& component, const Strings& offered) {
  const Component* later = find_by(known_components(), component.name, &Component::formerly);
  return later != nullptr && !contains(offered, later->name) ? later->role : component.role;
}

/// One that this cudaenv does not know belongs to the compiler if it has nvcc's version.
Role role_in(const Plan& plan, const std::string& component) {
  if (const Component* known = recognise_component(component)) {
    return role_among(*known, plan.components);
  }
  const Archive* own = plan.find_archive(component);
  const Archive* nvcc = plan.find_archive("cuda_nvcc");
  return own != nullptr && nvcc != nullptr && own->version == nvcc->version ? Role::compiler
                                                                            : Role::extra;
}

const Component* first_named(const std::string& word, const std::vector<Component>& components) {
  const Strings named = components_named(word, collect(components, &Component::name));
  return named.empty() ? nullptr : find_by(components, named.front(), &Component::name);
}

Error no_such_component(const std::string& word, const std::vector<Component>& offered,
                        const std::string& release) {
  for (const Package& library : library_packages()) {
    if (stem_of(word).starts_with(library.name)) {
      return Error(k_not_offered, "{} is a package of its own, not a component of {}",
                   library.title, release)
          .with_hint("run `cudaenv install {} latest`", library.name);
    }
  }
  Strings spellings;
  for (const Component& component : offered) {
    if (component.role != Role::driver) {
      spellings.insert(spellings.end(), {component.name, stem_of(component.name)});
    }
  }
  return Error(k_not_offered, "{} has no component {}", release, word)
      .suggesting(word, spellings)
      .with_hint("run `cudaenv components {}` to list the components", split_words(release).back());
}

void check_words(const std::vector<Component>& offered, const ComponentChoice& choice,
                 const std::string& release) {
  for (const std::string& word : choice.with) {
    const Component* component = first_named(word, offered);
    if (component != nullptr && component->role == Role::driver) {
      throw Error(k_not_offered, "{} is driver software, which cudaenv never puts in a toolkit",
                  component->name)
          .with_hint("the driver is installed with the system's package manager");
    }
    if (component == nullptr && word != "static") {
      throw no_such_component(word, offered, release);
    }
  }
  // Leaving out what only other releases have is harmless; a misspelling is not.
  for (const std::string& word : choice.without) {
    if (word != "static" && first_named(word, offered) == nullptr &&
        first_named(word, known_components()) == nullptr) {
      throw no_such_component(word, offered, release);
    }
  }
}

bool has_conda_package(const Plan& plan, const std::string& component) {
  const Component* known = recognise_component(component);
  if (known == nullptr || known->conda_names.empty()) {
    return true;
  }
  const std::string& package = known->conda_names.front();
  return plan.find_archive(package) != nullptr ||
         (plan.choice.profile == Profile::runtime &&
          plan.find_archive(replace_all(package, "-dev", "")) != nullptr);
}

}  // namespace

Strings choose_components(const std::vector<Component>& offered, const ComponentChoice& choice,
                          const std::string& release) {
  check_words(offered, choice, release);
  const Profile profile = choice.profile.value_or(Profile::standard);
  const Strings names = collect(offered, &Component::name);
  const Strings added = all_named(choice.with, names);
  const Strings left_out = all_named(filtered(choice.without, std::not_fn(is_static_word)), names);
  Strings chosen;
  for (const Component& component : offered) {
    const bool by_profile =
        is_in_profile(role_among(component, names), profile) && !contains(left_out, component.name);
    if (component.role != Role::driver && (by_profile || contains(added, component.name))) {
      chosen.push_back(component.name);
    }
  }
  for (const std::string& name : Strings(chosen)) {
    const Component* known = recognise_component(name);
    for (const std::string& needed : known != nullptr ? known->needs : Strings()) {
      if (contains(names, needed) && !contains(left_out, needed)) {
        add_unique(chosen, needed);
      }
    }
  }
  // From CUDA 13 on, what every static library links is a component of its own.
  if (const std::string common = "cuda_culibos"; std::ranges::any_of(choice.with, is_static_word) &&
                                                 contains(names, common) &&
                                                 !contains(left_out, common)) {
    add_unique(chosen, common);
  }
  if (chosen.empty()) {
    throw Error(k_not_offered, "every component of {} is excluded, so there is nothing to install",
                release)
        .with_hint("exclude fewer components with `--without`");
  }
  return chosen;
}

Strings forget_withdrawn(ComponentChoice& choice, const ComponentChoice& asked,
                         const Strings& offered) {
  const auto is_withdrawn = [&](const std::string& word) {
    return word != "static" && !names_any(word, offered) && !contains(asked.with, word) &&
           !contains(asked.without, word);
  };
  Strings lost = filtered(choice.with, is_withdrawn);
  std::erase_if(choice.with, is_withdrawn);
  std::erase_if(choice.without, is_withdrawn);
  return lost;
}

bool holds_all_of(const Plan& receipt, const ComponentChoice& choice) {
  const auto holds = [&](const std::string& word) {
    return word == "static" || is_static_word(word) ? contains(receipt.choice.with, word)
                                                    : names_any(word, receipt.components);
  };
  const Profile held = receipt.choice.profile.value_or(Profile::standard);
  const Profile wanted = choice.profile.value_or(held);
  const bool covered = wanted == held || held == Profile::full ||
                       (held == Profile::standard && wanted != Profile::full);
  const bool restores_something =
      choice.profile && receipt.choice.without != choice.without && !receipt.choice.without.empty();
  return covered && !restores_something && std::ranges::all_of(choice.with, holds) &&
         components_without_archives(receipt).empty();
}

Strings components_without_archives(const Plan& plan) {
  return filtered(plan.components, [&](const std::string& component) {
    return plan.name.provenance == Provenance::conda
               ? !has_conda_package(plan, component)
               : !plan.has_bundle() && plan.find_archive(component) == nullptr;
  });
}

Profile first_profile_with(const std::string& component, const Plan& plan) {
  const Role role = role_in(plan, component);
  return is_in_profile(role, Profile::minimal)    ? Profile::minimal
         : is_in_profile(role, Profile::standard) ? Profile::standard
                                                  : Profile::full;
}

Strings added_components(const Plan& receipt) {
  const Profile profile = receipt.choice.profile.value_or(Profile::standard);
  Strings added = filtered(receipt.components, [&](const std::string& component) {
    return !receipt.name.origin().is_adopted &&
           !is_in_profile(role_in(receipt, component), profile);
  });
  append(added, filtered(receipt.choice.with,
                         [](auto& word) { return word == "static" || is_static_word(word); }));
  return added;
}

}  // namespace cudaenv
