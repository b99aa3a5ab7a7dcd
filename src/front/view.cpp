#include "cudaenv/front/view.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/front/remedies.hpp"

namespace cudaenv {
namespace {

/// A path may hold any character, so a value is the rest of its line, with its line ends escaped.
std::string settings_of(const View& view) {
  std::string text = "schema 1\n";
  const auto add = [&](std::string_view key, const std::string& value) {
    text += fmt::format("{} {}\n", key, replace_all(replace_all(value, "%", "%25"), "\n", "%0A"));
  };
  const TargetFacts& targets = view.targets;
  add("toolkit", view.toolkit);
  add("title", view.title);
  add("cuda", targets.cuda.str());
  add("targets", join(to_strings(targets.known), " "));
  add("default", targets.by_default.str());
  add("gpus", join(collect(targets.gpus, &CodeTarget::number), " "));
  add("gpu-names", view.gpu_names);
  add("jit", targets.has_jit ? "yes" : "no");
  add("native", targets.sees_a_gpu ? "yes" : "no");
  add("run-path", view.heeds_run_path ? "yes" : "no");
  add("cxx", view.cxx);
  add("additions", view.additions);
  for (const auto& [name, program] : view.programs) {
    add(name, program);
  }
  for (const auto& [name, entries] : view.lists) {
    add(name, as_list(entries));
  }
  return text;
}

void link_entries(const Path& from, const Path& into, const Strings& own) {
  make_directories(into);
  for (const std::string& name : list_directory(from)) {
    if (!contains(own, name) && !is_present(into / name)) {
      make_link(from / name, into / name);
    }
  }
}

/// Builds look for headers and libraries in the toolkit's folder, and not on any path.
void merge_additions(const View& view) {
  for (const std::string& name : list_directory(view.toolkit / "targets")) {
    const Path target = Path("targets") / name;
    for (const char* kind : {"include", "lib"}) {
      link_entries(view.toolkit / target / kind, view.folder / target / kind, {});
      link_entries(view.additions / kind, view.folder / target / kind, {});
    }
    link_entries(view.toolkit / target, view.folder / target, {});
    for (const auto& [link, kind] :
         {std::pair("include", "include"), {"lib", "lib"}, {"lib64", "lib"}}) {
      if (!is_present(view.folder / link)) {
        make_link(target / kind, view.folder / link);
      }
    }
  }
}

/// The names are hard links where they can be: ccache follows a symlink to see what a compiler is.
void place_front(const View& view, const Path& front) {
  const Path nvcc = view.folder / "bin/nvcc";
  // ccache tells compilers apart by their files, and each view is another compiler.
  const std::string content =
      read_file(front).value_or("") + fingerprint(view.folder.string() + settings_of(view));
  if (read_file(nvcc) != content) {
    replace_file(nvcc, content, true);
  }
  make_directories(view.host_folder());
  for (const auto& [name, real] : view.programs) {
    const Path place = view.host_folder() / name;
    if (read_file(place) != content) {
      std::error_code no_hard_links;
      fs::create_hard_link(nvcc, draft_for(place), no_hard_links);
      no_hard_links ? replace_file(place, content, true) : move_path(draft_for(place), place);
    }
  }
}

}  // namespace

Path views_folder(const Root& root, const InstallName& toolkit) {
  return root.path() / "views" / toolkit.str();
}

std::string settings_of_views_in(std::string_view text, const Root& root) {
  std::string settings;
  const Path views = root.path() / "views";
  for (const std::string& toolkit : list_directory(views)) {
    for (const std::string& name : list_directory(views / toolkit)) {
      if (contains_text(text, fmt::format("/views/{}/{}", toolkit, name))) {
        settings += read_or_empty(View{views / toolkit / name}.settings_file());
      }
    }
  }
  return settings;
}

View read_view(const Path& folder) {
  View view{folder};
  const auto text = read_file(view.settings_file());
  if (!text) {
    throw Error(k_not_installed, "the compiler wrapper's folder {} is missing or damaged",
                folder.string())
        .with_hint("configure the build again with `cudaenv run`");
  }
  Variables values;
  for (const std::string_view line : split_at_any(*text, "\n")) {
    const std::size_t blank = std::min(line.find(' '), line.size() - 1);
    values.emplace(line.substr(0, blank),
                   replace_all(replace_all(line.substr(blank + 1), "%0A", "\n"), "%25", "%"));
  }
  require_schema(values["schema"]);
  view.toolkit = values["toolkit"];
  view.title = values["title"];
  view.targets = {leading_version(values["cuda"]),
                  collect(split_words(values["targets"]), leading_version),
                  leading_version(values["default"]),
                  {},
                  values["jit"] == "yes",
                  values["native"] == "yes"};
  for (const std::string& number : split_words(values["gpus"])) {
    view.targets.gpus.push_back(CodeTarget::parse(number).value_or(CodeTarget()));
  }
  view.gpu_names = values["gpu-names"];
  view.heeds_run_path = values["run-path"] == "yes";
  view.cxx = values["cxx"];
  view.additions = values["additions"];
  for (const auto& [name, value] : values) {
    if (contains(k_host_programs, name)) {
      view.programs[name] = value;
    } else if (name.ends_with("PATH")) {
      view.lists[name] = split(value, k_list_separator);
    }
  }
  return view;
}

void write_view(const View& view, const Path& front) {
  if (!view.additions.empty()) {
    merge_additions(view);
  }
  link_entries(view.toolkit, view.folder, {"bin", ".cudaenv"});
  link_entries(view.toolkit / "bin", view.folder / "bin", {"nvcc"});
  // Meson looks here for the version, and otherwise in headers that it finds without following
  // links.
  if (!is_present(view.folder / "version.txt")) {
    write_file(view.folder / "version.txt",
               fmt::format("CUDA Version {}\n", view.targets.cuda.str()));
  }
  for (const auto& [name, text] : supplied_headers()) {
    const Path file = view.own_file("include") / name;
    if (read_file(file) != text) {
      make_directories(file.parent_path());
      write_file(file, text);
    }
  }
  place_front(view, front);
  replace_file(view.settings_file(), settings_of(view));
}

}  // namespace cudaenv
