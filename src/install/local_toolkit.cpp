#include "cudaenv/install/local_plans.hpp"
#include "cudaenv/install/toolkit_version.hpp"
#include "cudaenv/store/file_versions.hpp"

namespace cudaenv {
namespace {

using Form = Piece::Form;

Path target_folder(const Piece& piece, const char* name, const LocalSetting& setting) {
  return piece.tree / "targets" / setting.platform.target / name;
}

/// What the user says the toolkit is.
Version stated_release(const Order& order) {
  const Request* request = find_request(order.specs, toolkit_package());
  return request != nullptr ? request->version() : order.cuda.value_or(Version());
}

Version release_of_whole(const Piece& piece, const LocalSetting& setting) {
  if (const KnownFile* known = setting.known.find_by_hash(piece.archive.sha256)) {
    return known->version;
  }
  VersionEvidence evidence{piece.tree, target_folder(piece, "include", setting),
                           target_folder(piece, "lib", setting)};
  const std::string clues = join(piece.clues, " ");
  evidence.nvcc = version_after(clues, "cuda-linux64-rel-")
                      .value_or(version_after(clues, "cuda-linux.").value_or(Version()));
  const auto release = toolkit_release(evidence, setting.known);
  if (!release) {
    throw Error(k_bad_file, "{}: cudaenv cannot tell which CUDA it is", piece.file.string())
        .with_hint("check that it is a whole toolkit, with include/cuda.h");
  }
  // 11.0 and 11.1 state their release nowhere but in the file's name.
  const Version named = version_after(piece.file.filename().string(), "cuda_").value_or(Version());
  return std::max(*release, named.starts_with(*release) ? named.first(3) : Version());
}

Version release_of_patch(const Piece& piece, const LocalSetting& setting) {
  if (const KnownFile* known = setting.known.find_by_hash(piece.archive.sha256)) {
    return known->version;
  }
  if (!setting.order.force) {
    throw Error(k_no_hash, "{}: it is a patch whose hash the catalog does not have",
                piece.file.string())
        .with_hint("if you trust where it came from, add `--force`");
  }
  // cuBLAS is numbered like its toolkit up to 10.0; after that only the file's name tells.
  const Version cublas = newest_library_version(target_folder(piece, "lib", setting), "libcublas");
  const Version named = version_after(piece.file.filename().string(), "cuda_").value_or(Version());
  return (!cublas.empty() && cublas < Version("10.1") ? cublas : named).series();
}

Version release_of_components(const std::vector<const Piece*>& pieces,
                              const LocalSetting& setting) {
  std::map<std::string, Version> builds;
  Version series;
  for (const Piece* piece : pieces) {
    const Version build = Version::parse(piece->archive.version).value_or(Version());
    builds[piece->archive.component] = build;
    if (piece->archive.component == "cuda_nvcc" || piece->archive.component == "cuda_cudart") {
      if (!build.starts_with(series)) {
        throw Error(k_bad_file, "{} is from CUDA {}, and another file from CUDA {}",
                    piece->file.string(), build.series().str(), series.str())
            .with_hint("install one toolkit at a time");
      }
      series = build.series();
    }
  }
  return setting.known.release_with(builds["cuda_nvcc"], builds["cuda_cudart"]).value_or(series);
}

/// The installed toolkit that files which are no toolkit by themselves are meant for.
std::optional<InstallName> tree_to_join(const Version& release, const Piece& piece,
                                        const Root& root) {
  const auto fits = [&](const Install& each) {
    return !each.shared && each.name.origin().is_original && each.name.version.agrees_with(release);
  };
  const auto names = collect(filtered(root.installs(toolkit_package()), fits), &Install::name);
  if (release.empty() || names.size() > 1) {
    throw Error(k_option_needed, "{}: it does not tell which toolkit it belongs to",
                piece.file.string())
        .with_hint("name the release: `cudaenv install 12.4.1 --from FILE`");
  }
  return names.empty() ? std::nullopt : std::optional(names.front());
}

InstallName name_for(const std::vector<const Piece*>& pieces, const LocalSetting& setting) {
  const Piece& first = *pieces.front();
  Version release = first.form == Form::toolkit ? release_of_whole(first, setting)
                    : first.form == Form::patch ? release_of_patch(first, setting)
                                                : release_of_components(pieces, setting);
  check_against_specs(first, release, setting);
  if (const Version stated = stated_release(setting.order); stated.starts_with(release)) {
    release = stated.first(3);
  }
  if (first.form == Form::toolkit) {
    check_against_catalog(first, {release}, setting);
    return {release};
  }
  const auto existing = tree_to_join(release, first, setting.root);
  if (!existing && (first.form == Form::patch || release.size() < 2)) {
    throw Error(k_not_installed, "{} is for CUDA {}, which is not installed", first.file.string(),
                release.str())
        .with_hint("install it first, or give its runfile in the same command");
  }
  return existing.value_or(InstallName{release});
}

void check_belongs(const Piece& piece, const Piece& first, const InstallName& name,
                   const LocalSetting& setting) {
  const bool fits = piece.form == Form::patch
                        ? release_of_patch(piece, setting).agrees_with(name.version)
                        : piece.form == Form::component && first.form == Form::component;
  if (!fits) {
    throw Error(k_bad_file, "{} and {} are not parts of one toolkit", first.file.string(),
                piece.file.string())
        .with_hint("install one toolkit at a time");
  }
}

int patch_number(const Piece& piece, const KnownReleases& known) {
  const KnownFile* file = known.find_by_hash(piece.archive.sha256);
  return file != nullptr ? file->patch : 0;
}

}  // namespace

std::optional<LocalPlan> plan_local_toolkit(const std::vector<Piece>& pieces,
                                            const LocalSetting& setting) {
  auto own =
      filtered(addresses_of(pieces), [](auto* piece) { return piece->form != Form::library; });
  if (own.empty()) {
    return std::nullopt;
  }
  std::ranges::stable_sort(own, {}, [&](const Piece* piece) {
    return std::pair(piece->form, patch_number(*piece, setting.known));
  });
  const Piece& first = *own.front();
  LocalPlan local{
      {&toolkit_package(), name_for(own, setting), k_local_files, setting.order.components},
      first.tree,
      first.form != Form::toolkit};
  for (const Piece* piece : own) {
    if (piece != &first) {
      check_belongs(*piece, first, local.plan.name, setting);
      merge_tree(piece->tree, local.tree);
    }
    Archive& archive = local.plan.archives.emplace_back(piece->archive);
    if (piece->form == Form::component) {
      local.plan.components.push_back(archive.component);
    } else if (piece->form == Form::toolkit) {
      archive.version = local.plan.name.version.str();
    } else {
      const int number = patch_number(*piece, setting.known);
      archive.component =
          "patch-" + (number > 0 ? std::to_string(number) : archive.sha256.substr(0, 8));
    }
  }
  return local;
}

}  // namespace cudaenv
