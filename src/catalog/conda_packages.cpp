// What CondaSource knows of the packages that are no toolkit: libraries and gcc.

#include "cudaenv/catalog/conda_source.hpp"
#include "cudaenv/store/compilers.hpp"

namespace cudaenv {
namespace {

/// A driver serves every toolkit.
Version variant_of(const CondaRecord& build, const Package& library) {
  return library.traits().has_builds ? conda_variant(build.depends) : Version();
}

/// The assembler and the linker load zstd. Programs are to use the host's libstdc++, not conda's.
bool is_part_of_gcc(const CondaRecord& record) {
  return matches_any(record.archive.component, {"*_linux-*", "zstd", "libzlib"});
}

/// The name, version and build of each of the library's own packages that `record` pins exactly.
std::vector<Strings> own_dependencies(const CondaRecord& record, const Package& library) {
  const auto words_of = [](const std::string& dependency) { return split_words(dependency); };
  return filtered(collect(record.depends, words_of), [&](const Strings& words) {
    return words.size() == 3 && contains(library.conda_names, words[0]);
  });
}

}  // namespace

std::vector<Version> CondaSource::variants(const Package& library, const Version& release) {
  const auto is_of_release = [&](const CondaRecord& build) { return version_of(build) == release; };
  return distinct(filtered(builds_of(library), is_of_release),
                  [&](const CondaRecord& build) { return variant_of(build, library); });
}

std::uint32_t CondaSource::risk_of(const Package& library, const Version& release) {
  const auto held =
      library.is_compiled_by_conda ? gcc_of_system_libstdcxx(m_platform) : std::nullopt;
  if (!held) {
    return 0;
  }
  std::uint32_t needed = *held;
  for (const CondaRecord& build : builds_of(library)) {
    const auto bound =
        version_after(replace_all(join(build.depends, ";"), "-ng", ""), "libstdcxx >=", 1);
    needed = bound && version_of(build) == release ? std::max(needed, bound->part(0)) : needed;
  }
  return needed - *held;
}

std::string CondaSource::main_name_of(const Package& package) const {
  return package.conda_names.at(0) +
         (package.kind == Kind::compiler ? "_" + m_platform.conda_subdir : "");
}

// Only releases that have the first of the library's packages, which stands for the whole.
std::vector<CondaRecord> CondaSource::builds_of(const Package& library) {
  const bool is_gcc = library.kind == Kind::compiler;
  return filtered(m_micromamba.search(main_name_of(library)), [&](const CondaRecord& build) {
    return !version_of(build).empty() && (!is_gcc || version_of(build) >= Version("7.5")) &&
           !(library.traits().has_builds && variant_of(build, library).empty());
  });
}

void CondaSource::include_additions(Plan& plan) {
  for (const std::string& name :
       plan.archives.empty() ? Strings() : plan.package->conda_additions) {
    const CondaRecord* addition =
        find_first(m_micromamba.search(name), [&](const CondaRecord& record) {
          return std::ranges::any_of(plan.archives, [&](auto& held) {
            return contains(record.depends, replace_all(exact_spec(held), "=", " "));
          });
        });
    if (addition != nullptr && !contains(plan.archives, name, &Archive::component)) {
      plan.archives.push_back(addition->archive);
    }
  }
}

// Not solved: a library's dependencies are a whole second toolkit. Only exact pins on its own
// packages are followed.
void CondaSource::plan_library(Plan& plan, const Version& release) {
  auto records = filtered(builds_of(*plan.package), [&](const CondaRecord& build) {
    return version_of(build) == release && variant_of(build, *plan.package) == plan.name.cuda;
  });
  records.resize(std::min<std::size_t>(records.size(), 1));
  for (std::size_t next = 0; next < records.size(); ++next) {
    plan.archives.push_back(records[next].archive);
    for (const Strings& words : own_dependencies(records[next], *plan.package)) {
      const CondaRecord* pinned = find_by(m_micromamba.search(words[0]), join(words, "="),
                                          [](auto& each) { return exact_spec(each.archive); });
      if (pinned == nullptr) {
        plan.archives.clear();
        return;
      }
      records.push_back(*pinned);
    }
  }
  include_additions(plan);
}

// Programs that are built on the sysroot need its glibc, so a host with an older one gets 2.17.
void CondaSource::plan_gcc(Plan& plan, const Want& want, const Version& release) {
  for (const char* glibc : {"2.28", "2.17"}) {
    const auto solution = solve({fmt::format("{}={}", main_name_of(*plan.package), release.str()),
                                 fmt::format("sysroot_{}={}", m_platform.conda_subdir, glibc)},
                                want, plan);
    if (solution) {
      plan.archives = collect(filtered(*solution, is_part_of_gcc), &CondaRecord::archive);
      plan.name.version =
          leading_version(plan.find_archive(main_name_of(*plan.package))->version).first(3);
      return;
    }
  }
}

}  // namespace cudaenv
