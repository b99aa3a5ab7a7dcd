#include "cudaenv/store/receipt.hpp"

#include <nlohmann/json.hpp>

#include "cudaenv/base/lines.hpp"

namespace cudaenv {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* k_receipt = ".cudaenv/receipt.json";

Json to_json(const Archive& archive) {
  return {{"component", archive.component}, {"version", archive.version},
          {"build", archive.build},         {"file", archive.file_name()},
          {"sha256", archive.sha256},       {"size", archive.size ? Json(*archive.size) : Json()},
          {"left_out", archive.left_out}};
}

Archive archive_from(const Json& entry) {
  Archive archive{entry.at("component"), entry.at("version"), entry.at("file").get<std::string>(),
                  entry.at("sha256")};
  if (entry.at("size").is_number()) {
    archive.size = entry.at("size").get<std::uint64_t>();
  }
  archive.build = entry.at("build");
  archive.left_out = entry.at("left_out").get<Strings>();
  return archive;
}

Plan plan_from(const Json& receipt, const Install& install) {
  require_schema(receipt.at("schema").dump());
  Plan plan{install.package, install.name, receipt.at("source")};
  plan.choice = {parse_profile(receipt.at("profile").get<std::string>()), receipt.at("with"),
                 receipt.at("without")};
  plan.lacks_addresses = true;
  plan.is_cut_short = !receipt.value("whole", false) && install.package->kind == Kind::library &&
                      !install.name.origin().is_adopted;
  plan.components = receipt.at("components").get<Strings>();
  // The first receipts state none.
  plan.size = receipt.contains("size") ? receipt.at("size").get<std::uint64_t>()
                                       : listed_size(install.folder());
  plan.adopted_from = receipt.at("adopted_from").get<std::string>();
  plan.archives = collect(receipt.at("archives"), archive_from);
  return plan;
}

void write_json(const Path& file, const Json& content) {
  make_directories(file.parent_path());
  replace_file(file, content.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace

void write_receipt(const Path& tree, const Plan& plan) {
  write_json(tree / k_receipt,
             {{"schema", 1},
              {"package", plan.package->name},
              {"version", plan.name.version.str()},
              {"cuda", plan.name.cuda.empty() ? Json() : Json(plan.name.cuda.str())},
              {"source", plan.source},
              {"adopted_from", plan.adopted_from.string()},
              {"profile", to_string(plan.choice.profile.value_or(Profile::standard))},
              {"with", plan.choice.with},
              {"without", plan.choice.without},
              {"size", plan.size},
              {"whole", !plan.is_cut_short},
              {"components", plan.components},
              {"archives", collect(plan.archives, to_json)}});
}

Plan read_receipt(const Install& install) {
  const Path file = install.folder() / k_receipt;
  try {
    return plan_from(Json::parse(read_file(file).value_or("")), install);
  } catch (const Json::exception&) {
    throw Error(k_damaged_install, "the install's record, {}, is missing or damaged", file.string())
        .with_hint("reinstall it with `cudaenv install {} --force`", install.spec());
  } catch (const Error& error) {
    throw error.in(file).as(error.is(k_unknown_schema) ? k_unknown_schema : k_damaged_install);
  }
}

std::vector<Plan> read_receipts(const Root& root, const Package& package) {
  std::vector<Plan> receipts;
  for (const Install& install : root.installs(package)) {
    unless_failing([&] { receipts.push_back(read_receipt(install)); });
  }
  return receipts;
}

std::uint64_t listed_size(const Path& prefix) {
  const std::string list = read_file(prefix / k_file_list).value_or("");
  std::uint64_t total = 0;
  for (const std::string& line : split(list, '\n')) {
    total += parse_number(std::string_view(line).substr(0, line.find('\t'))).value_or(0);
  }
  return total;
}

std::map<std::string, Version> read_version_file(const Path& tree) {
  std::map<std::string, Version> versions;
  const Json content = Json::parse(read_file(tree / "version.json").value_or(""), nullptr, false);
  for (const auto& [component, details] : content.items()) {
    if (details.contains("version") && details.at("version").is_string()) {
      versions[component] =
          Version::parse(details.at("version").get<std::string>()).value_or(Version());
    }
  }
  return versions;
}

void write_version_file(const Path& tree, const Plan& plan) {
  const Version& version = plan.name.version;
  // CMake takes only three numbers for a version.
  const std::string full =
      fmt::format("{}.{}.{}", version.part(0), version.part(1), version.part(2));
  Json content{{"cuda", {{"name", "CUDA SDK"}, {"version", full}}}};
  for (const Archive& archive : plan.archives) {
    if (!content.contains(archive.component)) {
      content[archive.component] = {{"name", archive.component}, {"version", archive.version}};
    }
  }
  write_json(tree / "version.json", content);
}

}  // namespace cudaenv
