#include "cudaenv/manage/run/path_map.hpp"

#include "cudaenv/binary/binary.hpp"
#include "cudaenv/front/view.hpp"
#include "cudaenv/model/standard_path.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv {
namespace {

Path marker_of_project(const World& world) {
  return world.root.cache() / "sources" / (fingerprint(project_top(world).string()) + "-maps");
}

/// It clears the variable that loads the map, or does its work in a process that lacks it.
std::string word_out_of_reach(const Strings& command) {
  const Strings words = split_words(join(command, " "));
  for (std::size_t index = 0; index < words.size(); ++index) {
    std::string name = Path(words[index]).filename();
    if (name == "env" && index + 1 < words.size() &&
        contains(Strings{"-i", "-", "--ignore-environment"}, words[index + 1])) {
      return "`env -i`";
    }
    const bool is_run = index == 0 || contains(Strings{"-c", "&&", "||", "|"}, words[index - 1]) ||
                        words[index - 1].ends_with(';');
    if (is_run &&
        contains(Strings{"sudo", "su", "ssh", "docker", "podman", "bazel", "bazelisk"}, name)) {
      return name;
    }
  }
  return {};
}

/// The Go tool is one, but it leaves the path to gcc, which the map does reach.
bool is_static_program(const std::optional<Path>& program) {
  constexpr std::string_view k_elf = "\177ELF";
  return program && program->filename() != "go" && unless_failing([&] {
           return read_file(*program, k_elf.size()) == k_elf &&
                  read_binary(*program).needed.empty();
         });
}

/// CMake keeps its options after `run` has ended, and the program is started by cudaenv itself.
void map_words(Strings& command, const Path& view) {
  const bool is_cmake = program_name(command.front()) == "cmake";
  for (std::string& word : command) {
    const bool is_an_option = is_cmake && word.starts_with("-D") && !contains_text(word, "INSTALL");
    const std::size_t start = &word == &command.front() ? 0
                              : is_an_option            ? word.find('=') + 1
                                                        : word.size();
    if (const std::size_t length = length_of_standard_path(std::string_view(word).substr(start))) {
      word.replace(start, length, view.string());
    }
  }
}

}  // namespace

std::string naming_of_standard_path(const Strings& command, const Environment& environment,
                                    const Needs& needs, const World& world) {
  if (contains_text(join(command, " "), k_standard_path)) {
    return "the command";
  }
  if (needs.standard_path) {
    return needs.standard_path->place();
  }
  // In a list of folders, the toolkit's come first anyway.
  for (const auto& [name, value] : world.variables) {
    if (contains_text(value, k_standard_path) && !environment.values.contains(name) &&
        !environment.corrections.contains(name) && !environment.leading_entries.contains(name) &&
        !matches_any(name, {"*PWD", "_", "CUDAENV_*", "*MANPATH", "LD_LIBRARY_PATH"})) {
      return name;
    }
  }
  return is_present(marker_of_project(world)) ? "the build" : "";
}

void add_path_map(Environment& environment, Strings& command, const Path& view,
                  const Install& toolkit, const World& world) {
  const auto warn = [&](const std::string& where) {
    world.reporter.warn(Error(k_unsupported, "cudaenv cannot redirect {} to {} {}", k_standard_path,
                              toolkit.title(), where)
                            .with_hint("make the build use $CUDA_HOME instead of that path"));
  };
  const Path library = world.own.path_map();
  if (length_of_standard_path(world.directory.string()) > 0 ||
      world.directory.string().starts_with((toolkit.prefix / "").string())) {
    warn("in a folder that lies inside a toolkit");
    return;
  }
  if (!is_file(library)) {
    throw incomplete_installation(library);
  }
  if (const std::string word = word_out_of_reach(command); !word.empty()) {
    warn("for a command that runs through " + word);
  } else if (is_static_program(find_program(command.front(), deactivate(world.variables)))) {
    warn(fmt::format("for {}, which is linked statically", excerpt(command.front())));
  }
  map_words(command, view);
  auto& lists = environment.leading_entries;
  // LD_PRELOAD is split at blanks, and LD_LIBRARY_PATH is not.
  if (contains(library.string(), ' ')) {
    lists["LD_LIBRARY_PATH"].push_back(library.parent_path());
  }
  lists["LD_PRELOAD"] = {contains(library.string(), ' ') ? library.filename() : library};
  // Otherwise a program with AddressSanitizer refuses to start behind another library.
  lists["ASAN_OPTIONS"] = {"verify_asan_link_order=0"};
  environment.values[k_map_variable] = view;
  environment.values[k_map_toolkit_variable] = toolkit.prefix;
}

void remember_standard_path(const World& world) {
  make_directories(marker_of_project(world).parent_path());
  write_file(marker_of_project(world), "schema 1\n");
}

}  // namespace cudaenv
