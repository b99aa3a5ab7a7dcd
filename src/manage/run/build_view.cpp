#include "cudaenv/manage/run/build_view.hpp"

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/base/os/process.hpp"
#include "cudaenv/binary/binary.hpp"
#include "cudaenv/machine/probe.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

/// Those that the command would find, or the ones that cudaenv has chosen in their place.
std::map<std::string, Path> host_programs(const Environment& environment, const Variables& users) {
  // Of cudaenv's own folders, only a gcc's has any of them.
  Strings folders = filtered(environment.leading_entries.at("PATH"), [](const std::string& each) {
    return contains_text(each, "/versions/gcc/");
  });
  append(folders,
         split(users.contains("PATH") ? users.at("PATH") : k_default_path, k_list_separator));
  std::map<std::string, Path> programs;
  for (const std::string_view name : k_host_programs) {
    const auto chosen =
        environment.values.find(name.ends_with("++") ? "CUDAENV_CXX" : "CUDAENV_CC");
    if (chosen != environment.values.end() && matches_any(std::string(name), {"*cc", "[cg]++"})) {
      programs[std::string(name)] = chosen->second;
    } else if (const std::string* folder = find_first(folders, [&](const std::string& each) {
                 return each.starts_with('/') && is_program(fmt::format("{}/{}", each, name));
               })) {
      programs[std::string(name)] = Path(*folder) / name;
    }
  }
  return programs;
}

/// All of a view that can be told without a look at the machine or the tables.
View outline_of(const Environment& environment, const Selection& selection,
                const Variables& users) {
  const Install& toolkit = selection.toolkit.install.value();
  const auto cxx = environment.values.find("CUDAHOSTCXX");
  View view{.toolkit = toolkit.prefix,
            .title = toolkit.title(),
            .cxx = cxx != environment.values.end() ? cxx->second : "",
            .programs = host_programs(environment, users),
            .additions = environment.additions};
  for (const char* name : {"CPATH", "LIBRARY_PATH"}) {
    view.lists[name] = environment.leading_entries.at(name);
  }
  for (const Choice* choice : selection.choices()) {
    if (choice->install &&
        (choice == &selection.toolkit || choice->install->package->kind == Kind::library)) {
      view.lists["LD_RUN_PATH"].push_back(choice->install->prefix / "lib64");
    }
  }
  if (!view.additions.empty()) {
    view.lists["LD_RUN_PATH"].push_back(view.additions / "lib");
  }
  return view;
}

/// Probing takes longer than all else in a `run`, so a view is named by what would change its
/// result.
std::string name_of(const View& outline, const Selection& selection, const Variables& users,
                    const Root& root) {
  Strings facts{outline.toolkit, outline.cxx, join(selection.architectures, " ")};
  if (const auto machine = Settings(root, users).get("machine")) {
    facts.push_back(machine->value + unless_failing([&] {
                      return read_file(machine->value, k_largest_project_file).value_or("");
                    }));
  }
  facts.push_back(shows_a_gpu(users) ? mark_of_gpus(users) : "");
  for (const auto& [name, program] : outline.programs) {
    // ccache sees only the front, and must not take a new gcc for the old.
    const FileIdentity file = name.ends_with("++") ? identify_file(program) : FileIdentity();
    facts.push_back(fmt::format("{} {} {}", program.string(), file.size, file.marks[2]));
  }
  for (const auto& [name, entries] : outline.lists) {
    append(facts, entries);
  }
  return fingerprint(join(facts, "\n"));
}

/// Is there while the view has all that its toolkit has, and this release's front.
Path stamp_of(const View& view, const OwnFiles& own) {
  std::string marks;
  for (const Path& file : {view.toolkit, view.toolkit / "bin", own.front()}) {
    const FileIdentity identity = identify_file(file);
    marks += fmt::format("{} {} {} ", identity.size, identity.marks[2], identity.marks[3]);
  }
  return view.own_file("stamp-" + fingerprint(marks));
}

/// The tables know them, except for a toolkit that is newer than they are.
std::vector<Version> targets_known_to(const Install& toolkit, const Matrix& matrix,
                                      const Variables& users) {
  std::vector<Version> listed;
  if (!contains(matrix.series(), toolkit.name.version.series())) {
    const Command question{{toolkit.nvcc(), "--list-gpu-code"}, users, std::chrono::seconds(60)};
    for (const std::string& word :
         split_words(unless_failing([&] { return run_process(question).output; }))) {
      if (const auto target =
              word.starts_with("sm_") ? CodeTarget::parse(word.substr(3)) : std::nullopt) {
        add_unique(listed, target->capability);
      }
    }
  }
  std::ranges::sort(listed);
  return listed.empty() ? matrix.targets_of(toolkit.name.version) : listed;
}

void add_targets(View& view, const Selection& selection, const Judge& judge, const Variables& users,
                 const Root& root) {
  const Install& toolkit = selection.toolkit.install.value();
  const Machine& machine = judge.machines().front();
  const Version& cuda = toolkit.name.version;
  const auto ceiling = driver_ceiling(machine, judge.matrix());
  TargetFacts& targets = view.targets = {cuda, targets_known_to(toolkit, judge.matrix(), users),
                                         judge.matrix().default_target_of(cuda)};
  Strings names;
  for (const Gpu& gpu : machine.gpus) {
    if (gpu.capability && !contains(targets.gpus, *gpu.capability, &CodeTarget::capability)) {
      targets.gpus.push_back({*gpu.capability});
      const std::string number = "sm_" + target_number(*gpu.capability);
      names.push_back(gpu.name.empty() ? number : fmt::format("your {} ({})", gpu.title(), number));
    }
  }
  targets.has_jit = !names.empty() && ceiling && cuda.series() <= *ceiling;
  targets.sees_a_gpu =
      !names.empty() && shows_a_gpu(users) && !Settings(root, users).get("machine");
  for (const std::string& number : names.empty() ? selection.architectures : Strings()) {
    targets.gpus.push_back(CodeTarget::parse(number).value());
    names.push_back("sm_" + number);
  }
  view.gpu_names = enumerate(names);
}

/// Some linkers write the older RPATH by default, and some compilers pass an `-rpath` of their own.
bool heeds_run_path(const View& view, Variables users) {
  const auto compiler = view.programs.find("gcc");
  const Path library = view.own_file("trial.so");
  const std::string folder = users["LD_RUN_PATH"] = view.toolkit;
  if (compiler == view.programs.end()) {
    return true;
  }
  const auto binary = unless_failing([&] {
    run_process({{compiler->second, "-shared", "-x", "c", "/dev/null", "-o", library},
                 users,
                 std::chrono::seconds(60)});
    return is_file(library) ? std::optional(read_binary(library)) : std::nullopt;
  });
  remove_tree(library);
  return !binary || contains(binary->runpath, folder);
}

/// The caller holds its lock.
void write_and_stamp(const View& view, const OwnFiles& own) {
  if (!is_program(own.front())) {
    throw incomplete_installation(own.front());
  }
  const Path stamp = stamp_of(view, own);
  write_view(view, own.front());
  for (const std::string& name : list_directory(stamp.parent_path(), "stamp-")) {
    remove_tree(view.own_file(name));
  }
  write_file(stamp, "");
}

void lead_to_view(Environment& environment, const View& view) {
  for (auto* values : {&environment.values, &environment.corrections}) {
    for (auto& [name, value] : *values) {
      const auto program = view.programs.find(name == "CC"                             ? "gcc"
                                              : name == "CXX" || name == "CUDAHOSTCXX" ? "g++"
                                                                                       : "");
      if (value == view.toolkit || value == view.toolkit / "bin/nvcc") {
        value.replace(0, view.toolkit.native().size(), view.folder.string());
      } else if (program != view.programs.end() && value == program->second &&
                 !contains(view.folder.string(), ' ')) {
        value = view.host_folder() / program->first;
      }
    }
  }
  auto& lists = environment.leading_entries;
  lists["PATH"].insert(lists["PATH"].begin(), {view.folder / "bin", view.host_folder()});
  // ccache does not see what the front adds for this GPU to a call of an earlier view's.
  lists["CCACHE_EXTRAFILES"] = {view.settings_file()};
}

}  // namespace

Path stand_in_front(Environment& environment, const Selection& selection, const LazyJudge& judge,
                    const World& world) {
  const Variables users = deactivate(world.variables);
  View view = outline_of(environment, selection, users);
  view.folder = views_folder(world.root, selection.toolkit.install.value().name) /
                name_of(view, selection, users, world.root);
  if (!is_present(stamp_of(view, world.own))) {
    make_directories(view.own_file(""));
    const FileLock lock(view.own_file("view.lock"));
    add_targets(view, selection, judge(), users, world.root);
    view.heeds_run_path = heeds_run_path(view, users);
    write_and_stamp(view, world.own);
  }
  lead_to_view(environment, view);
  // This is for links that go round the front.
  if (contains_text(read_or_empty(view.settings_file()), "\nrun-path yes\n")) {
    environment.leading_entries["LD_RUN_PATH"] = view.lists["LD_RUN_PATH"];
  }
  return view.folder;
}

void update_views(const Install& toolkit, const World& world) {
  const Path all = views_folder(world.root, toolkit.name);
  for (const std::string& name : list_directory(all)) {
    world.reporter.log_on_error([&] {
      const View view = read_view(all / name);
      const FileLock lock(view.own_file("view.lock"));
      write_and_stamp(view, world.own);
    });
  }
}

}  // namespace cudaenv
