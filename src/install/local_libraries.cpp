#include "cudaenv/install/library_files.hpp"
#include "cudaenv/install/local_plans.hpp"
#include "cudaenv/store/file_versions.hpp"

namespace cudaenv {
namespace {

/// The headers do not say which CUDA a build is for; packages' and files' names do.
Version cuda_in(const Strings& clues, const Package& library) {
  for (const std::string& clue : clues) {
    const std::string text = lowercase(clue);
    const auto leading = version_after(text, library.name + "-");
    if (leading &&
        matches_any(text, {fmt::format("*{}-{}-linux*", library.name, leading->str()),
                           fmt::format("*{}-{}-windows*", library.name, leading->str())})) {
      return *leading;
    }
    for (const char* lead : {"cuda", "cuda-", "_cu", "-cu"}) {
      if (const auto cuda = version_after(text, lead, 1)) {
        return cuda_of_tag(*cuda);
      }
    }
  }
  return {};
}

/// Lays a piece out as a build for `cuda`, in a folder beside its own.
Path lay_out(const Piece& piece, const Version& cuda) {
  const Path tree = piece.tree.string() + "-for-" + cuda.str();
  if (!is_present(tree)) {
    TreeWriter writer(tree);
    writer.add_folder(
        piece.tree,
        library_layout(*piece.package, cuda, library_root_in(piece.tree, *piece.package)),
        Reuse::take);
    writer.finish();
  }
  return tree;
}

/// A runtime package has no header, and a wheel's libraries only the major.
Version version_of(const Piece& piece) {
  const Package& library = *piece.package;
  const Path tree = lay_out(piece, {});
  if (const auto declared = library_header_version(library, tree / "include")) {
    return *declared;
  }
  const std::string clues = join(piece.clues, "\n");
  const Version suffix = newest_library_version(tree / "lib", "lib" + library.file_stem());
  const Version packaged =
      version_after(clues, "Version: ")
          .value_or(version_after(clues, "_", 3)
                        .value_or(version_after(clues, "-", 3).value_or(Version())));
  // A bundle's libraries are numbered each by itself.
  if (library.version_macros.empty()) {
    return version_after(clues, "-", 3).value_or(packaged).first(3);
  }
  return (suffix.size() >= 3 ? suffix : packaged).first(3);
}

/// An archive with a folder of libraries for each CUDA is taken for the one that the user names.
Version build_of(const Piece& piece, const Version& version, const LocalSetting& setting) {
  if (const KnownFile* known = setting.known.find_by_hash(piece.archive.sha256)) {
    // A few archives are listed for two toolkits.
    const KnownFile* asked = find_first(setting.known.files, [&](const KnownFile& file) {
      return file.url == known->url && file.cuda == setting.order.cuda;
    });
    return asked != nullptr ? asked->cuda : known->cuda;
  }
  const Version told = cuda_in(piece.clues, *piece.package);
  const Version cuda = told.empty() ? setting.order.cuda.value_or(Version()) : told;
  if (cuda.empty() || (told.empty() && cuda.size() < 2 && cuda.part(0) < 11)) {
    throw Error(k_option_needed,
                "{}: it is {} {}, but cudaenv cannot tell which CUDA it was built for",
                piece.file.string(), piece.package->title, version.str())
        .with_hint("say so with `--cuda X.Y`; the page that it came from names it");
  }
  return served_toolkits(*piece.package, version, cuda);
}

LocalPlan& plan_named(std::vector<LocalPlan>& plans, const Piece& piece, const InstallName& name,
                      const LocalSetting& setting) {
  for (LocalPlan& local : plans) {
    if (local.plan.package == piece.package && local.plan.name == name) {
      return local;
    }
  }
  plans.push_back({{piece.package, name, k_local_files, setting.order.components},
                   piece.tree.string() + "-joined"});
  make_directories(plans.back().tree);
  return plans.back();
}

/// Of a repository's builds for several toolkits, `--cuda` picks one.
void keep_builds_asked_for(std::vector<LocalPlan>& plans, const std::optional<Version>& cuda) {
  const auto is_other = [&](const LocalPlan& local) {
    return cuda && !local.plan.name.serves(*cuda);
  };
  if (!plans.empty() && std::ranges::all_of(plans, is_other)) {
    const Plan& plan = plans.front().plan;
    throw Error(k_incompatible, "{} was built for CUDA {}, not for CUDA {}",
                plan.archives.front().url.redacted(), plan.name.cuda.str(), cuda->str())
        .with_hint("leave out `--cuda`, or download the build for CUDA {}", cuda->str());
  }
  std::erase_if(plans, is_other);
}

}  // namespace

std::vector<LocalPlan> plan_local_libraries(const std::vector<Piece>& pieces,
                                            const LocalSetting& setting) {
  std::vector<LocalPlan> plans;
  for (const Piece& piece : pieces) {
    if (piece.form != Piece::Form::library) {
      continue;
    }
    const Version version = version_of(piece);
    if (version.empty()) {
      throw Error(k_bad_file, "{}: cudaenv cannot tell which {} it is", piece.file.string(),
                  piece.package->title)
          .with_hint("give the package with the headers too");
    }
    const InstallName name{version, build_of(piece, version, setting)};
    check_against_specs(piece, version, setting);
    if (piece.is_plain_tar) {
      check_against_catalog(piece, name, setting);
    }
    LocalPlan& local = plan_named(plans, piece, name, setting);
    merge_tree(lay_out(piece, name.cuda), local.tree);
    Archive& archive = local.plan.archives.emplace_back(piece.archive);
    archive.component = piece.package->name;
    archive.version = version.str();
  }
  keep_builds_asked_for(plans, setting.order.cuda);
  for (LocalPlan& local : plans) {
    local.is_addition = !has_shared_library(local.tree);
  }
  return plans;
}

}  // namespace cudaenv
