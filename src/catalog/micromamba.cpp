#include "cudaenv/catalog/micromamba.hpp"

#include <nlohmann/json.hpp>

#include "cudaenv/net/url.hpp"

namespace cudaenv {
namespace {

using Json = nlohmann::json;

/// Before 2 it is built on conda, and has other options and answers.
std::optional<Version> old_mamba(const Path& program, const Variables& variables) {
  const std::string said = program_name(program) == "micromamba"
                               ? ""
                               : run_process({{program, "--version"}, variables}).output;
  const auto version = version_after(said, "mamba ");
  return version && version->part(0) < 2 ? version : std::nullopt;
}

Path locate_program(const Variables& variables) {
  std::string lack = "neither is on PATH";
  for (const std::string& name : Strings{"micromamba", value_of(variables, "MAMBA_EXE"), "mamba",
                                         this_executable().parent_path() / "micromamba"}) {
    if (const auto program = find_program(name, variables)) {
      const auto old = old_mamba(*program, variables);
      if (!old) {
        return *program;
      }
      lack = fmt::format("{} is mamba {}", program->string(), old->str());
    }
  }
  throw Error(k_unreachable, "the conda source needs micromamba or mamba 2, and {}", lack)
      .with_hint(
          "micromamba is one file and needs no sudo: `\"$SHELL\" <(curl -L "
          "https://micro.mamba.pm/install.sh)`")
      .with_hint(
          "with conda, `conda install -c conda-forge micromamba`; cudaenv's tarball and .deb bring "
          "one");
}

// A private root prefix would hide the settings files that stand in the user's own.
void keep_settings_of_root_prefix(Variables& variables) {
  const Path prefix = value_of(variables, "MAMBA_ROOT_PREFIX");
  for (const auto& [file, name] : {std::pair(".mambarc", "MAMBARC"), {".condarc", "CONDARC"}}) {
    if (!prefix.empty() && is_file(prefix / file)) {
      variables.try_emplace(name, prefix / file);
    }
  }
}

Json answer_of(const Outcome& outcome) {
  Json answer = Json::parse(outcome.output, nullptr, false);
  return answer.is_object() ? answer : Json::object();
}

/// The first lines of what micromamba itself calls the cause.
std::string cause_of(const Outcome& outcome) {
  std::string cause = outcome.errors;
  for (const Json& entry : answer_of(outcome).value("log_history", Json::array())) {
    if (entry.value("level", "") == "critical") {
      cause = entry.value("message", "");
    }
  }
  Strings lines = split(trim(cause), '\n');
  lines.resize(std::min<std::size_t>(lines.size(), 2));
  const std::string words = without_secrets(join(split_words(join(lines, " ")), " "));
  return words.empty() ? fmt::format("exit status {}", outcome.status) : words;
}

Error failed_to_reach(const Outcome& outcome) {
  return Error(k_unreachable, "micromamba cannot read conda-forge: {}", cause_of(outcome))
      .with_hint("check the network, and that `micromamba search -c conda-forge cudnn` works");
}

std::vector<CondaRecord> read_records(const Json& answer, const char* pointer) {
  std::vector<CondaRecord> records;
  for (const Json& entry : answer.value(Json::json_pointer(pointer), Json::array())) {
    Archive archive{entry.value("name", ""), entry.value("version", ""),
                    Url(entry.value("url", "")).redacted(), entry.value("sha256", "")};
    archive.size = entry.value("size", std::uint64_t{0});
    archive.packaging = Packaging::conda;
    archive.build = entry.value("build", entry.value("build_string", ""));
    archive.subdir = Path(archive.url.location()).parent_path().filename();
    archive.format = archive.file_name().ends_with(".conda") ? "conda" : "tar.bz2";
    records.push_back({archive, entry.value("depends", Strings())});
  }
  return records;
}

std::string folder_name(const Archive& archive) {
  return fmt::format("{}-{}-{}", archive.component, archive.version, archive.build);
}

bool was_unpacked_from(const Path& folder, const Archive& archive) {
  const Json record =
      Json::parse(read_file(folder / "info/repodata_record.json").value_or(""), nullptr, false);
  return record.is_object() && record.value("sha256", "") == archive.sha256;
}

std::optional<Path> unpacked_folder(const Archive& archive,
                                    const std::multimap<std::string, Path>& cached) {
  const auto [first, last] = cached.equal_range(folder_name(archive));
  const auto found = std::find_if(
      first, last, [&](const auto& entry) { return was_unpacked_from(entry.second, archive); });
  return found == last ? std::nullopt : std::optional(found->second);
}

/// What the package says of each of its files; null if that cannot be read.
Json paths_in(const Path& folder) {
  const Json list = Json::parse(read_file(folder / "info/paths.json").value_or(""), nullptr, false);
  return list.is_object() ? list.value("paths", Json()) : Json();
}

/// The check that micromamba makes of its own cache: a cleaner may have been at the folder.
bool holds_its_files(const Path& folder) {
  const Json paths = paths_in(folder);
  const auto is_there = [&](const Json& entry) {
    const Path file = folder / entry.value("_path", "");
    std::error_code absent;
    return entry.value("path_type", "") == "hardlink"
               ? fs::file_size(file, absent) == entry.value("size_in_bytes", std::uintmax_t{0})
               : is_present(file);
  };
  return paths.is_array() && std::all_of(paths.begin(), paths.end(), is_there);
}

// Old releases keep packages at the top of the cache, new ones below the channel's address.
void index_cache(const Path& folder, std::multimap<std::string, Path>& index, int depth) {
  for (const std::string& name : list_directory(folder)) {
    index.emplace(name, folder / name);
    if (depth > 0 && is_real_folder(folder / name) && !is_folder(folder / name / "info")) {
      index_cache(folder / name, index, depth - 1);
    }
  }
}

}  // namespace

std::vector<Path> CondaHome::packages() const {
  Strings names = list_directory(path / "pkgs");
  std::erase(names, "cache");
  return collect(names, [&](const std::string& name) { return path / "pkgs" / name; });
}

Micromamba::Micromamba(CondaHome home, const Platform& platform, Variables variables,
                       std::function<Url()> channel, Reporter& reporter)
    : m_home(std::move(home)),
      m_variables(std::move(variables)),
      m_channel(std::move(channel)),
      m_reporter(&reporter) {
  keep_settings_of_root_prefix(m_variables);
  m_variables["MAMBA_ROOT_PREFIX"] = m_home.path;
  m_variables["CONDA_SUBDIR"] = platform.conda_subdir;
  // Otherwise the solver refuses toolkits that this host's driver cannot run; cudaenv only warns.
  m_variables["CONDA_OVERRIDE_CUDA"] = "";
  if (value_of(m_variables, "CONDA_PKGS_DIRS").empty()) {
    m_variables["CONDA_PKGS_DIRS"] = m_home.path / "pkgs";
  }
}

const std::vector<CondaRecord>& Micromamba::search(const std::string& name) {
  if (!m_searches.contains(name)) {
    const Outcome outcome = run({"search", name});
    const Json answer = answer_of(outcome);
    if (!answer.contains("result")) {
      throw failed_to_reach(outcome);
    }
    m_searches[name] = read_records(answer, "/result/pkgs");
  }
  return m_searches[name];
}

std::optional<std::vector<CondaRecord>> Micromamba::solve(const Strings& specs) {
  const Outcome outcome = run(create_arguments({"--dry-run"}, specs));
  const Json answer = answer_of(outcome);
  if (outcome.status == 0) {
    return read_records(answer, "/actions/LINK");
  }
  // The problems are not shown: they often blame an unrelated version.
  if (answer.contains("solver_problems")) {
    return std::nullopt;
  }
  throw failed_to_reach(outcome);
}

Outcome Micromamba::run_download(const std::vector<Archive>& archives, const Strings& arguments) {
  const auto show_progress = [&] {
    const auto cached = cached_packages();
    for (const Archive& archive : archives) {
      std::error_code gone;
      const auto file = cached.find(package_file_name(archive));
      const auto size = file != cached.end() ? fs::file_size(file->second, gone) : 0;
      if (size > 0 && !gone && !cached.contains(folder_name(archive))) {
        m_reporter->progress(archive.component, size, archive.size);
      }
    }
  };
  return run(create_arguments({"--download-only", "--no-deps"}, arguments), show_progress);
}

// micromamba applies none of these settings to an address.
std::string Micromamba::channel_address() const {
  const std::string channel = m_channel().unredacted();
  std::string address = channel;
  if (!contains(channel, '/')) {
    const Json settings = answer_of(
        run_process({{locate_program(m_variables), "config", "list", "--json", "channel_alias",
                      "custom_channels", "custom_multichannels", "mirrored_channels"},
                     m_variables}));
    const auto at = [&](const std::string& pointer) {
      const Json value = settings.value(Json::json_pointer(pointer), Json());
      return value.is_string() ? value.get<std::string>() : "";
    };
    const std::string custom = at("/custom_channels/" + channel);
    const std::string server = custom.empty() ? at("/channel_alias") : custom;
    const std::string mirror = at("/mirrored_channels/" + channel + "/0");
    const bool is_plain = !server.empty() && at("/custom_multichannels/" + channel + "/0").empty();
    address = !mirror.empty() ? mirror : is_plain ? std::string(Path(server) / channel) : "";
  }
  return !Url(address).has_secret() && !contains(address, '*') ? address : "";
}

bool Micromamba::download_directly(const std::vector<Archive>& archives) {
  const auto is_lost = [](const Archive& each) {
    return each.subdir.empty() || each.sha256.empty();
  };
  const std::string channel = std::ranges::any_of(archives, is_lost) ? "" : channel_address();
  if (channel.empty()) {
    return false;
  }
  std::string list = "@EXPLICIT\n";
  for (const Archive& archive : archives) {
    list += fmt::format("{}#{}\n",
                        (Path(channel) / archive.subdir / package_file_name(archive)).string(),
                        archive.sha256);
  }
  const ScratchDirectory environments(m_home.path / "unused");
  const Path file = environments.path() / "packages.txt";
  write_file(file, list);
  return run_download(archives, {"--file", file}).status == 0;
}

void Micromamba::download(const std::vector<Archive>& archives) {
  const ScratchDirectory environments(m_home.path / "unused");
  const Outcome outcome = run_download(archives, collect(archives, exact_spec));
  if (outcome.status != 0) {
    throw Error(k_download_failed, "micromamba could not download the packages: {}",
                cause_of(outcome))
        .with_hint("run the install again; `--verbose` shows the micromamba command");
  }
}

std::vector<Path> Micromamba::fetch(const std::vector<Archive>& archives, bool through_index) {
  auto cached = cached_packages();
  const auto is_whole = [&](const Archive& archive) {
    const auto folder = unpacked_folder(archive, cached);
    return folder && holds_its_files(*folder);
  };
  if (!through_index && !std::ranges::all_of(archives, is_whole) && download_directly(archives)) {
    cached = cached_packages();
  }
  if (!std::ranges::all_of(archives, is_whole)) {
    download(archives);
    cached = cached_packages();
  }
  std::vector<Path> folders;
  for (const Archive& archive : archives) {
    const auto found = unpacked_folder(archive, cached);
    if (!found) {
      throw Error(k_wrong_hash, "micromamba left no {} with the sha256 {} in {}",
                  folder_name(archive), archive.sha256, m_variables["CONDA_PKGS_DIRS"])
          .with_hint("remove that package from the folder and run the install again");
    }
    folders.push_back(*found);
  }
  return folders;
}

std::vector<CondaDownload> Micromamba::fetch_files(const std::vector<Archive>& archives) {
  // Only the index has the corrections that conda-forge makes to a package's dependencies.
  const std::vector<Path> folders = fetch(archives, true);
  std::vector<CondaDownload> downloads;
  for (const Path& folder : folders) {
    const Path file =
        folder.string() + (is_file(folder.string() + ".conda") ? ".conda" : ".tar.bz2");
    if (!is_file(file) && keeps_packages()) {
      // The user's cache has been cleaned of archives, and micromamba would not fetch them again.
      m_variables["CONDA_PKGS_DIRS"] = m_home.path / "pkgs";
      return fetch_files(archives);
    }
    downloads.push_back({archives[downloads.size()], file, folder});
  }
  return downloads;
}

void Micromamba::discard_packages() const {
  for (const Path& package : m_home.packages()) {
    remove_tree(package);
  }
}

void Micromamba::refresh() {
  m_searches.clear();
  // From 2.6, the option does not hold for sharded repodata.
  m_variables["MAMBA_REPODATA_SHARDS_TTL"] = "0";
  const Outcome outcome = run({"search", "cuda-version", "--repodata-ttl", "0"});
  if (outcome.status != 0) {
    throw failed_to_reach(outcome);
  }
}

Outcome Micromamba::run(Strings arguments, const std::function<void()>& while_running) {
  arguments.insert(arguments.begin(), locate_program(m_variables));
  make_directories(m_home.path / "pkgs");
  std::string channel = m_channel().unredacted();
  Variables variables = m_variables;
  // Every user can read a program's arguments, and only its owner its variables.
  if (m_channel().has_secret()) {
    variables["CUDAENV_CHANNEL"] = std::exchange(channel, "cudaenv-mirror");
    replace_file(m_home.path / ".mambarc",
                 "# Written by cudaenv (schema 1).\n"
                 "custom_multichannels: {cudaenv-mirror: [\"${CUDAENV_CHANNEL}\"]}\n");
  }
  arguments.insert(arguments.end(), {"--channel", channel, "--override-channels", "--json"});
  // It refuses to start on a machine with no certificates, even for a mirror that needs none.
  if (local_path(m_channel())) {
    arguments.insert(arguments.end(), {"--ssl-verify", "false"});
  }
  m_reporter->detail(join(arguments, " "));
  return run_process({arguments, variables, std::nullopt, while_running});
}

Strings Micromamba::create_arguments(const Strings& options, const Strings& specs) const {
  Strings arguments{"create", "--yes", "--no-pin", "--prefix", m_home.path / "unused/env"};
  append(arguments, options);
  append(arguments, specs);
  return arguments;
}

std::multimap<std::string, Path> Micromamba::cached_packages() const {
  constexpr int k_deepest = 10;
  std::multimap<std::string, Path> index;
  for (const std::string& folder : split(m_variables.at("CONDA_PKGS_DIRS"), ',')) {
    index_cache(folder, index, k_deepest);
  }
  return index;
}

std::map<Path, std::string> listed_hashes(const Path& folder) {
  std::map<Path, std::string> hashes;
  for (const Json& entry : paths_in(folder)) {
    if (entry.value("path_type", "") == "hardlink" && entry.contains("sha256")) {
      hashes[folder / entry.value("_path", "")] = entry.value("sha256", "");
    }
  }
  return hashes;
}

std::string exact_spec(const Archive& archive) {
  return fmt::format("{}={}={}", archive.component, archive.version, archive.build);
}

std::string package_file_name(const Archive& archive) {
  return folder_name(archive) + "." + archive.format;
}

}  // namespace cudaenv
