#include "cudaenv/install/local_plans.hpp"

namespace cudaenv {

void check_against_catalog(const Piece& piece, const InstallName& name,
                           const LocalSetting& setting) {
  const std::string& sha256 = piece.archive.sha256;
  if (setting.order.force || sha256.empty() || setting.known.find_by_hash(sha256) != nullptr) {
    return;
  }
  for (const KnownFile& file : known_files(setting.known, *piece.package, setting.platform.name)) {
    if (file.version.agrees_with(name.version) && file.cuda == name.cuda && !file.sha256.empty()) {
      throw Error(k_wrong_hash, "{} contains {} {}, but its sha256 is not the catalog's",
                  piece.file.string(), piece.package->title, name.version.str())
          .with_details({"expected " + file.sha256.front(), "received " + sha256})
          .with_hint("download it again; or, if you trust where it came from, add `--force`");
    }
  }
}

void check_against_specs(const Piece& piece, const Version& version, const LocalSetting& setting) {
  const Request* request = find_request(setting.order.specs, *piece.package);
  if (request != nullptr && !request->version().agrees_with(version)) {
    throw Error(k_bad_file, "{} contains {} {}, not {}", piece.file.string(), piece.package->title,
                version.str(), request->str())
        .with_hint("leave the version out; the file tells it");
  }
}

}  // namespace cudaenv
