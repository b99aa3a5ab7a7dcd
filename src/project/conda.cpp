#include "cudaenv/project/pip_list.hpp"
#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

bool is_numbered_as_cuda(const std::string& name) {
  static const Strings k_names{"pytorch-cuda", "cuda-version",    "cudatoolkit",  "cudatoolkit-dev",
                               "cuda",         "cuda-toolkit",    "cuda-nvcc",    "cuda-compiler",
                               "cuda-cudart",  "cuda-cudart-dev", "cuda-runtime", "nvcc-linux-64"};
  return contains(k_names, name);
}

/// The requirement in a spec, and its build string apart.
std::pair<std::optional<PipRequirement>, std::string> parse_spec(std::string_view spec) {
  const std::size_t start =
      std::min(spec.find_first_of("0123456789*", spec.find_first_of(" =<>~")), spec.size());
  std::size_t end = start;
  // A blank or `=` leads the build only where it follows a version.
  while (end < spec.size() && (!contains_text(" =", spec.substr(end, 1)) ||
                               contains_text(" ,<>=!~", spec.substr(end - 1, 1)))) {
    ++end;
  }
  const bool is_any = spec.substr(start, end - start) == "*";
  return {parse_requirement(spec.substr(0, is_any ? spec.find_first_of(" =<>~") : end)),
          std::string(spec.substr(end))};
}

void note_bounds(const Reading& file, std::size_t line, const PipRequirement& requirement,
                 Clue base) {
  for (const auto& [relation, version] : requirement.bounds) {
    const bool is_floor = relation.starts_with('>');
    base.claim = is_floor ? Claim::at_least : Claim::at_most;
    base.version = relation == "<" ? series_below(version) : version.series();
    if (relation != "!=" && !base.is_alternative) {
      file.claim(line, requirement.name + " " + relation + version.str(), base);
    }
  }
}

void note_channel(const Reading& file, std::size_t line, std::string_view channel, Clue base) {
  base.version = version_after(channel, "label/cuda-").value_or(Version()).series();
  if (is_plausible_cuda(base.version)) {
    file.claim(line, "the conda channel for CUDA " + base.version.str(), base);
  }
}

/// pixi asks its extra indexes first.
void note_pixi_indexes(const Node& options, const Reading& file, const Clue& base) {
  bool is_found = false;
  for (const char* key : {"extra-index-urls", "index-url", "find-links"}) {
    options[key].visit([&](const Node& url) {
      const std::string build = is_found ? "" : build_of_index(url.text);
      is_found = is_found || !build.empty();
      note_index(file, url.line, build, base);
    });
  }
}

/// This is the driver that the solver may assume.
void note_pixi_driver(const Node& driver, const Reading& file) {
  if (const Version cuda = leading_version(driver.text); is_plausible_cuda(cuda)) {
    file.claim(driver.line, "a driver for CUDA " + cuda.str(),
               {.version = cuda.first(1), .trust = Trust::hint, .is_alternative = true});
  }
}

void read_pixi_table(const Node& table, const Reading& file, const Clue& base) {
  for (const Node& entry : table["dependencies"].children) {
    note_conda_spec(
        file, entry.line,
        fmt::format(
            "{} {}{} {}", entry.key, entry.text,
            entry.children.empty() || !entry["version"].text.empty() ? entry["version"].text : "*",
            entry["build"].text),
        base);
    note_channel(file, entry.line, entry["channel"].text, base);
  }
  for (const Node& entry : table["pypi-dependencies"].children) {
    const std::string version = entry.text + entry["version"].text;
    if (auto requirement = requirement_here(entry.key + (version == "*" ? "" : version))) {
      requirement->extras = extras_in(entry["extras"]);
      requirement->build += requirement->build.empty() ? build_of_index(entry["index"].text) : "";
      note_requirement(file, entry.line, *requirement, base);
    }
  }
  for (const Node* holder : {&table, &table["project"], &table["workspace"]}) {
    (*holder)["channels"].visit(
        [&](const Node& channel) { note_channel(file, channel.line, channel.text, base); });
    note_pixi_indexes((*holder)["pypi-options"], file, base);
    for (const Node& platform : (*holder)["platforms"].children) {
      if (platform["platform"].text.starts_with(k_own_system.conda)) {
        note_pixi_driver(platform["cuda"], file);
      }
    }
  }
  note_pixi_driver(table["system-requirements"]["cuda"], file);
  for (const Node& target : table["target"].children) {
    // A project may give a platform several names, and choose among them by a pattern.
    const bool is_a_variant = contains(target.key, '*') || contains_text(target.key, "cuda");
    if (target.key.starts_with(k_own_system.conda) || target.key == k_own_system.conda_family ||
        matches_any(target.key, {"[*]*", "cuda*"})) {
      read_pixi_table(target, file, {.is_alternative = base.is_alternative || is_a_variant});
    }
  }
}

}  // namespace

void note_conda_spec(const Reading& file, std::size_t line, std::string_view spec, Clue base) {
  spec = trim(spec.substr(0, 200));
  if (const std::size_t colons = spec.find("::"); colons != spec.npos) {
    note_channel(file, line, spec.substr(0, colons), base);
    spec.remove_prefix(colons + 2);
  }
  const auto [requirement, build] = parse_spec(spec);
  if (!requirement) {
    return;
  }
  const std::string says(trim(requirement->name + " " + requirement->version.str()));
  const Package* library = find_package(requirement->name);
  base.version = requirement->version.series();
  if (is_numbered_as_cuda(requirement->name)) {
    if (is_plausible_cuda(base.version)) {
      file.claim(line, says, base);
    }
    note_bounds(file, line, *requirement, base);
  } else if (library != nullptr && library->kind == Kind::library) {
    base.package = library;
    file.claim(line, says, base);
  } else if (contains(std::array{"pytorch", "pytorch-gpu", "libtorch"}, requirement->name)) {
    // conda's builds are not pip's, so only the build string tells.
    base.version = tagged_cuda(build);
    base.framework = {"torch"};
    if (is_plausible_cuda(base.version) || base.version.empty()) {
      file.claim(line, says + (base.version.empty() ? "" : " for CUDA " + base.version.str()),
                 base);
    }
  }
}

void read_environment_yml(const Reading& file) {
  const Node top = parse_yaml(file);
  const Clue base{.is_alternative = is_one_variant(file.path)};
  for (const Node& channel : top["channels"].children) {
    note_channel(file, channel.line, channel.text, base);
  }
  PipList list;
  for (const Node& entry : top["dependencies"].children) {
    note_conda_spec(file, entry.line, entry.text, base);
    for (const Node& line : entry["pip"].children) {
      list.add(file, {line.line, line.text});
    }
  }
  list.finish();
}

void read_pixi_tables(const Node& top, const Reading& file) {
  read_pixi_table(top, file, {});
  for (const Node& feature : top["feature"].children) {
    read_pixi_table(feature, file, {.is_alternative = true});
  }
}

void read_pixi_toml(const Reading& file) { read_pixi_tables(parse_toml(file), file); }

// pixi's, conda-lock's and `conda list --explicit`'s all have one package's address to a line, and
// run to megabytes.
void read_conda_lock(const Reading& file) {
  const std::string folder = fmt::format("/{}-", k_own_system.conda);
  std::set<std::string> seen;
  std::vector<std::pair<PipRequirement, Evidence>> wheels;
  for_each_statement(file.text, [&](const Statement& statement) {
    const auto& [line, text] = statement;
    const std::string name = text.substr(text.rfind('/') + 1, 200);
    const bool is_conda = contains_text(name, ".conda") || contains_text(name, ".tar.bz2");
    if (is_conda && (contains_text(text, folder) || contains_text(text, "/noarch/")) &&
        seen.insert(name).second) {
      std::string spec = name;
      for (int dashes = 0; dashes < 2 && contains(spec, '-'); ++dashes) {
        spec[spec.rfind('-')] = '=';
      }
      note_conda_spec(file, line, spec, {.trust = Trust::locked, .is_alternative = true});
    } else if (contains_text(name, ".whl") && seen.insert(name).second) {
      if (auto wheel = requirement_here(name); wheel && may_bear_on_cuda(*wheel)) {
        wheels.emplace_back(std::move(*wheel), Evidence{file.path, line, ""});
      }
    }
  });
  note_resolved(wheels, Trust::locked, file);
}

}  // namespace cudaenv
