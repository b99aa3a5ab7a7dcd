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
          "if you have conda, run `conda install -c conda-forge micromamba`; cudaenv's tarball and "
          ".deb include micromamba");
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

}  // namespace

std::vector<Path> CondaHome::packages() const {
  Strings names = list_directory(path / "pkgs");
  std::erase(names, "cache");
  return collect(names, [&](const std::string& name) { return path / "pkgs" / name; });
}

Strings CondaChannel::addresses_of(const std::vector<Archive>& archives) const {
  const auto is_lost = [](const Archive& each) {
    return each.subdir.empty() || each.sha256.empty();
  };
  if (address.empty() || std::ranges::any_of(archives, is_lost)) {
    return {};
  }
  return collect(archives, [&](const Archive& each) {
    return (Path(address) / each.subdir / package_file_name(each)).string();
  });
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
    const CondaCache cached = cache();
    for (const Archive& archive : archives) {
      if (const std::uint64_t size = cached.downloaded_size(archive); size > 0) {
        m_reporter->progress(archive.component, size, archive.size);
      }
    }
  };
  return run(create_arguments({"--download-only", "--no-deps"}, arguments), show_progress);
}

// micromamba applies none of these settings to an address.
CondaChannel Micromamba::channel() const {
  const std::string channel = m_channel().unredacted();
  const Json settings = answer_of(run_process(
      {{locate_program(m_variables), "config", "list", "--json", "channel_alias", "custom_channels",
        "custom_multichannels", "mirrored_channels", "proxy_servers", "ssl_verify", "offline"},
       m_variables}));
  const auto at = [&](const std::string& pointer) {
    const Json value = settings.value(Json::json_pointer(pointer), Json());
    return value.is_string() ? value.get<std::string>() : "";
  };
  std::string address = channel;
  if (!contains(channel, '/')) {
    const std::string custom = at("/custom_channels/" + channel);
    const std::string server = custom.empty() ? at("/channel_alias") : custom;
    const std::string mirror = at("/mirrored_channels/" + channel + "/0");
    const bool is_plain = !server.empty() && at("/custom_multichannels/" + channel + "/0").empty();
    address = !mirror.empty() ? mirror : is_plain ? std::string(Path(server) / channel) : "";
  }
  return {!Url(address).has_secret() && !contains(address, '*') ? address : "",
          !settings.value("proxy_servers", Json()).empty() ||
              settings.value("offline", Json()) == true ||
              !contains(Strings{"", "<system>"}, at("/ssl_verify"))};
}

bool Micromamba::download_directly(const std::vector<Archive>& archives) {
  const Strings addresses = channel().addresses_of(archives);
  if (addresses.empty()) {
    return false;
  }
  std::string list = "@EXPLICIT\n";
  for (std::size_t index = 0; index < archives.size(); ++index) {
    list += fmt::format("{}#{}\n", addresses[index], archives[index].sha256);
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
  CondaCache cached = cache();
  const auto is_whole = [&](const Archive& archive) { return cached.holds_whole(archive); };
  if (!through_index && !std::ranges::all_of(archives, is_whole) && download_directly(archives)) {
    cached = cache();
  }
  if (!std::ranges::all_of(archives, is_whole)) {
    download(archives);
    cached = cache();
  }
  std::vector<Path> folders;
  for (const Archive& archive : archives) {
    const auto found = cached.folder_of(archive);
    if (!found) {
      throw Error(k_wrong_hash, "micromamba did not download {} with the sha256 {} into {}",
                  package_folder_name(archive), archive.sha256, m_variables["CONDA_PKGS_DIRS"])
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

}  // namespace cudaenv
