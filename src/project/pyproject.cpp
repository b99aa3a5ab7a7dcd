#include "cudaenv/project/dependencies.hpp"
#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

/// A table, or each of a list of tables.
std::span<const Node> one_or_more(const Node& node) {
  const bool is_a_list = !node.children.empty() && node.children.front().key.empty();
  return is_a_list ? std::span(node.children) : std::span(&node, 1);
}

/// One marker, or any in a list or a table of them.
bool holds_here(const Node& markers) {
  return markers.children.empty() ? may_hold_here(markers.text)
                                  : std::ranges::any_of(markers.children, [](const Node& each) {
                                      return may_hold_here(each.text);
                                    });
}

/// The builds that a project's named indexes hold.
class Indexes {
 public:
  Indexes(const Node& uv, const Node& tool) {
    // uv takes torch from there, whatever its other indexes are.
    for (const Node* table : {&uv, &uv["pip"]}) {
      add("", (*table)["torch-backend"], true);
    }
    for (const Node* list : {&uv["index"], &tool["poetry"]["source"], &tool["pdm"]["source"]}) {
      for (const Node& index : list->children) {
        const bool is_for_all =
            index["explicit"].text != "true" && index["priority"].text != "explicit";
        add(index["name"].text, index["url"], is_for_all);
      }
    }
    for (const char* key : {"index-url", "extra-index-url", "find-links"}) {
      for (const Node* table : {&uv, &uv["pip"]}) {
        (*table)[key].visit([&](const Node& url) { add("", url, true); });
      }
    }
  }

  std::string build_of(const std::string& name) const {
    return m_named.contains(name) && !name.empty() ? m_named.at(name) : "";
  }
  /// The address of the first that is asked for every package.
  const Node* general() const { return m_general; }
  const std::string& general_build() const { return m_general_build; }

 private:
  void add(const std::string& name, const Node& url, bool is_for_all) {
    const std::string& build = m_named[name] = build_of_index(url.text);
    if (is_for_all && !build.empty() && m_general == nullptr) {
      m_general = &url;
      m_general_build = build;
    }
  }

  std::map<std::string, std::string> m_named;
  const Node* m_general = nullptr;
  std::string m_general_build;
};

class Pyproject {
 public:
  Pyproject(const Reading& file, const Node& tool)
      : m_file(&file),
        m_torch_sources(&tool["uv"]["sources"]["torch"]),
        m_indexes(tool["uv"], tool) {}

  void read_list(const Node& list, bool is_optional) {
    for (const Node& entry : list.children) {
      if (auto requirement = requirement_here(entry.text)) {
        note(entry.line, *requirement, is_optional || leaves_a_choice(entry.text));
      }
    }
  }

  /// Poetry's: `torch = "2.1.0"`, or a table, or several.
  void read_table(const Node& table, bool is_optional) {
    for (const Node& entry : table.children) {
      for (const Node& way : one_or_more(entry)) {
        if (auto requirement = poetry_requirement(entry.key, way)) {
          note(way.line, *requirement,
               is_optional || &way != &entry || way["optional"].text == "true");
        }
      }
    }
  }

 private:
  std::optional<PipRequirement> poetry_requirement(const std::string& name, const Node& way) const {
    if (!may_hold_here(way["markers"].text) ||
        !contains(Strings{"", std::string(k_own_system.sys_platform)}, way["platform"].text)) {
      return std::nullopt;
    }
    if (contains_text(way["url"].text, ".whl")) {
      return requirement_here(way["url"].text);
    }
    std::string version = (way.text + way["version"].text).substr(0, 100);
    version = version.starts_with('^') ? ">=" + version.substr(1)
              : matches_glob(version, "~[0-9]*")
                  ? "==" + leading_version(version.substr(1)).series().str()
                  : version;
    auto requirement =
        parse_requirement(name.substr(0, 200) + " " + (version == "*" ? "" : version));
    if (requirement) {
      requirement->extras = extras_in(way["extras"]);
      requirement->build =
          requirement->build.empty() ? m_indexes.build_of(way["source"].text) : requirement->build;
    }
    return requirement;
  }

  void note(std::size_t line, PipRequirement requirement, bool is_optional) {
    const bool is_open = requirement.name == "torch" && requirement.build.empty();
    if (is_open && !m_torch_sources->children.empty()) {
      note_sources(requirement, is_optional);
      return;
    }
    if (const Node* index = is_open ? m_indexes.general() : nullptr) {
      requirement.build = m_indexes.general_build();
      line = index->line;
    }
    note_requirement(*m_file, line, requirement, {.is_alternative = is_optional});
  }

  void note_sources(PipRequirement torch, bool is_optional) {
    for (const Node& way : std::exchange(m_unread_sources, {})) {
      torch.build = m_indexes.build_of(way["index"].text);
      const bool is_chosen = !way["extra"].text.empty() || !way["group"].text.empty();
      if (may_hold_here(way["marker"].text)) {
        note_requirement(
            *m_file, way.line, requirement_here(way["url"].text).value_or(torch),
            {.is_alternative = is_optional || is_chosen || leaves_a_choice(way["marker"].text)});
      }
    }
  }

  const Reading* m_file;
  const Node* m_torch_sources;
  std::span<const Node> m_unread_sources = one_or_more(*m_torch_sources);
  Indexes m_indexes;
};

}  // namespace

void read_pyproject(const Reading& file) {
  const Node top = parse_toml(file);
  const Node& tool = top["tool"];
  Pyproject project(file, tool);
  project.read_list(top["project"]["dependencies"], false);
  project.read_list(top["build-system"]["requires"], true);
  for (const Node* groups : {&top["project"]["optional-dependencies"], &top["dependency-groups"]}) {
    for (const Node& group : groups->children) {
      project.read_list(group, true);
    }
  }
  project.read_table(tool["poetry"]["dependencies"], false);
  for (const Node& group : tool["poetry"]["group"].children) {
    project.read_table(group["dependencies"], true);
  }
  read_pixi_tables(tool["pixi"], file);
  // It holds for a torch in a requirements file too.
  for (const Node* backend : {&tool["uv"]["torch-backend"], &tool["uv"]["pip"]["torch-backend"]}) {
    note_index(file, backend->line, build_of_index(backend->text), {});
  }
}

void read_uv_toml(const Reading& file) {
  const Node top = parse_toml(file);
  const Indexes indexes(top, {});
  if (const Node* index = indexes.general()) {
    note_index(file, index->line, indexes.general_build(), {});
  }
}

void read_python_lock(const Reading& file) {
  const Node top = parse_toml(file);
  std::vector<std::pair<PipRequirement, Evidence>> packages;
  for (const Node& package : top[file.path.ends_with(".toml") ? "packages" : "package"].children) {
    const Node& version = package["version"];
    auto requirement =
        parse_requirement(package["name"].text.substr(0, 200) + "==" + version.text.substr(0, 200));
    if (requirement && may_bear_on_cuda(*requirement) && holds_here(package["marker"]) &&
        holds_here(package["markers"]) && holds_here(package["resolution-markers"])) {
      const Node& source = package["source"];
      if (requirement->name == "torch" && requirement->build.empty()) {
        requirement->build =
            build_of_index(source["registry"].text + source["url"].text + package["index"].text);
      }
      packages.emplace_back(std::move(*requirement), Evidence{file.path, version.line, ""});
    }
  }
  note_resolved(packages, Trust::locked, file);
}

}  // namespace cudaenv
