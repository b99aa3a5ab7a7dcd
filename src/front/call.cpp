#include "cudaenv/front/call.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/front/targets.hpp"
#include "cudaenv/model/owners.hpp"
#include "cudaenv/model/standard_path.hpp"

namespace cudaenv {
namespace {

bool is_a_probe(const Strings& inputs, const Path& directory) {
  const auto gives_it_away = [](const std::string& path) {
    return std::ranges::any_of(
        std::array{"/CompilerId", "/CMakeTmp", "/CMakeScratch", "meson-private", "conftest.",
                   "cgo-gcc-input", "__cmake_determine"},
        [&](const char* mark) { return contains_text(path, mark); });
  };
  return gives_it_away(directory) || std::ranges::any_of(inputs, gives_it_away);
}

/// In `-I/usr/local/cuda/include` or `-Wl,-rpath,/usr/local/cuda`, but not below another folder.
std::string with_view_for_standard_path(const std::string& word, const Path& view, Strings& named) {
  std::string result;
  for (std::size_t start = 0; start <= word.size();) {
    const std::size_t end = std::min(word.find_first_of(",=:\" ", start), word.size());
    std::string piece = word.substr(start, end - start);
    const std::size_t slash = piece.starts_with('-') ? std::min(piece.find('/'), piece.size()) : 0;
    if (const std::size_t length = length_of_standard_path(std::string_view(piece).substr(slash))) {
      add_unique(named, piece.substr(slash, length));
      piece.replace(slash, length, view.string());
    }
    result += piece + word.substr(end, 1);
    start = end + 1;
  }
  return result;
}

/// nvcc hands the values of its `-X` options to a shell.
std::string as_value_of(const std::string& option, const std::string& text,
                        const Arguments& arguments) {
  return arguments.is_nvccs() && option.starts_with("-X") && contains(text, ' ') ? '"' + text + '"'
                                                                                 : text;
}

bool is_shared_cuda_library(const std::string& name) {
  const std::string lower = lowercase(name);
  // The driver's are the system's.
  return !contains(Strings{"cuda", "nvidia-ml", "cudadevrt", "culibos"}, lower) &&
         !contains_text(lower, "_static") && !owner_of_library(lower).empty();
}

bool links_shared_cuda_library(const Arguments& arguments, Strings linked) {
  for (const std::string& input : arguments.inputs()) {
    if (const std::string file = Path(input).filename(); matches_glob(file, "lib*.so*")) {
      linked.push_back(file.substr(3, file.find('.') - 3));
    }
  }
  return std::ranges::any_of(linked, is_shared_cuda_library) ||
         contains(arguments.values_of("-cudart"), "shared");
}

/// Under any of its names, and not as the place of what other libraries need.
bool names_folder(const std::string& options, const Path& folder) {
  const auto pieces = split_at_any(options, " ,:=\"'");
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    std::error_code absent;
    if (piece != pieces.begin() && piece[-1] != "-rpath-link" && piece->starts_with('/') &&
        fs::equivalent(Path(*piece), folder, absent)) {
      return true;
    }
  }
  return false;
}

}  // namespace

Call::Call(View view, const std::string& name, const Strings& words, Variables variables,
           const Path& directory, const View* current)
    : m_view(std::move(view)),
      m_name(name),
      m_variables(std::move(variables)),
      m_directory(directory),
      m_arguments(words, name == "nvcc", m_variables),
      m_is_probe(is_a_probe(m_arguments.inputs(), directory)) {
  if (m_arguments.inputs().empty()) {
    return;
  }
  // A project that lies there itself means its own files.
  if (length_of_standard_path(directory.string()) == 0) {
    map_standard_paths();
  }
  add_lists();
  add_run_path();
  if (m_arguments.is_nvccs()) {
    settle_compiler();
    settle_targets(current);
  }
}

Command Call::command() const {
  const bool is_nvcc = m_arguments.is_nvccs();
  Command command{{is_nvcc ? m_view.toolkit / "bin/nvcc" : m_view.programs.at(m_name)},
                  m_variables};
  append(command.arguments, m_arguments.render(command.variables, m_view.own_file("options")));
  // nvcc then gives the view as its home, and FindCUDA does not go round the front.
  command.name = is_nvcc ? m_view.folder / "bin/nvcc" : "";
  // Otherwise ccache, in the place of gcc, would take the front for the real one. But CMake links
  // with the g++ that nvcc has found in its test.
  if (const auto path = command.variables.find("PATH");
      path != command.variables.end() && !(is_nvcc && m_is_probe)) {
    path->second = as_list(filtered(split(path->second, k_list_separator), [](auto& each) {
      return !each.ends_with("/.cudaenv/bin") || !is_file(each + "/../view");
    }));
  }
  return command;
}

bool Call::can_be_repeated() const {
  const Strings inputs = m_arguments.inputs();
  const auto is_a_stream = [](const std::string& each) {
    return each == "-" || each.starts_with("/dev/") || each.starts_with("/proc/");
  };
  return !inputs.empty() && std::ranges::none_of(inputs, is_a_stream) && !m_arguments.has({"-run"});
}

bool Call::writes_to_output() const {
  const Strings outputs = m_arguments.values_of("-o");
  return outputs.empty() ? m_arguments.has({"-E", "-M", "-MM"}) : outputs.back() == "-";
}

Strings Call::libraries() const {
  Strings names = split(join(m_arguments.values_of("-l"), ","), ',');
  for (const Arguments::Item& item : m_arguments.items()) {
    const bool is_passed_on =
        item.option.starts_with("-Wl,") || item.option == "-Xlinker" || item.option == "-Xcompiler";
    for (std::string_view word :
         split_at_any(is_passed_on ? std::string_view(item.words.back()) : "", ",= ")) {
      if (consume(word, "-l")) {
        names.emplace_back(word);
      }
    }
  }
  return names;
}

void Call::note(Event::Kind kind, const Strings& texts) {
  for (const std::string& text : texts) {
    add_unique(m_changes, {kind, text});
  }
}

void Call::map_standard_paths() {
  Strings named;
  m_arguments.edit_words([&](const Arguments::Item& item, const std::string& word) {
    // What a build writes there must not land in a toolkit.
    const bool is_read = contains_text(word, k_standard_path) &&
                         !contains(Strings{"-o", "-odir", "-MF", "-MT", "-D"}, item.option);
    return is_read ? with_view_for_standard_path(word,
                                                 as_value_of(contains(word, '"') ? "" : item.option,
                                                             m_view.folder, m_arguments),
                                                 named)
                   : word;
  });
  note(Event::Kind::mapped, named);
}

// CMake leaves out of its commands what it has found in these, so they have to outlast `run`.
void Call::add_lists() {
  for (const auto& [name, entries] : m_view.lists) {
    Strings list = list_in(m_variables, name);
    for (const std::string& entry : entries) {
      add_unique(list, entry);
    }
    if (name != "LD_RUN_PATH" || m_view.heeds_run_path) {
      m_variables[name] = as_list(list);
    }
  }
}

// GNU ld ignores LD_RUN_PATH beside any `-rpath`, and other linkers always do.
void Call::add_run_path() {
  const bool is_linker = m_name == "ld";
  if (m_is_probe || !m_view.lists.contains("LD_RUN_PATH") || m_arguments.has({"-static", "-r"}) ||
      (!is_linker && m_arguments.has({"-c", "-S", "-E", "-M", "-MM", "-dc", "-dw", "-dlink", "-lib",
                                      "-ptx", "-cubin", "-fatbin"})) ||
      !links_shared_cuda_library(m_arguments, libraries())) {
    return;
  }
  std::string options;
  for (const Arguments::Item& item : m_arguments.items()) {
    options += item.option == "-L" || item.option.empty() ? "" : join(item.words, " ") + " ";
  }
  const bool has_its_own = contains_text(options, "-rpath") || contains_text(options, "-Wl,-R");
  if (m_view.heeds_run_path && !has_its_own && !contains_text(options, "-fuse-ld=")) {
    return;
  }
  const auto pass = [&](const std::string& option) {
    m_arguments.add(is_linker ? Strings{option}
                              : Strings{"-Xlinker", as_value_of("-Xlinker", option, m_arguments)});
    note(Event::Kind::run_path, {""});
  };
  for (const std::string& folder : m_view.lists.at("LD_RUN_PATH")) {
    if (!has_its_own || !names_folder(options, folder)) {
      pass("-rpath=" + folder);
    }
  }
  // The older RPATH would win over LD_LIBRARY_PATH, by which `exec` switches libraries.
  if (!m_view.heeds_run_path && !contains_text(options, "-new-dtags")) {
    pass("--enable-new-dtags");
  }
}

void Call::use_fitting_compiler() {
  note(Event::Kind::compiler, m_arguments.values_of("-ccbin"));
  if (const auto variable = m_variables.extract("NVCC_CCBIN");
      variable && !m_arguments.has({"-ccbin"})) {
    note(Event::Kind::compiler, {variable.mapped()});
  }
  m_arguments.remove({"-ccbin"});
  if (!m_view.cxx.empty()) {
    m_arguments.add({"-ccbin", m_view.cxx});
  }
  std::erase(m_changes, Event{Event::Kind::compiler, m_view.cxx});
}

void Call::settle_compiler() {
  const Strings named = m_arguments.values_of("-ccbin");
  const std::string name =
      named.empty() ? value_of(m_variables, "NVCC_CCBIN") : without_quotes(named.back());
  if (name.empty() || !find_program(is_folder(name) ? name + "/gcc" : name, m_variables)) {
    use_fitting_compiler();
  }
}

void Call::settle_targets(const View* current) {
  const Arguments given = m_arguments;
  Retargeting result = retarget(m_arguments, m_view.targets);
  // The build may have been configured on a machine with another GPU, or with none.
  result.has_added |= current != nullptr && retarget(m_arguments, current->targets).has_added;
  if (!result.has_changed()) {
    return;
  }
  m_asked_targets = result.asked;
  if (result.has_added && (result.dropped.empty() || result.dropped.size() < result.asked.size())) {
    TargetFacts no_gpus = m_view.targets;
    no_gpus.gpus.clear();
    retarget(m_with_own_targets.emplace(given), no_gpus);
  }
  if (!m_is_probe && !m_arguments.has({"-E", "-M", "-MM"})) {
    note(result.has_added ? Event::Kind::retargeted : Event::Kind::dropped,
         !result.has_added      ? result.dropped
         : result.asked.empty() ? Strings{""}
                                : result.asked);
  }
}

bool Call::apply_remedy(std::string_view errors) {
  bool has_changed = false;
  for (const Remedy* remedy : remedies_for(errors)) {
    const auto is_below = [&](const CodeTarget& gpu) { return gpu.capability < remedy->below; };
    // A test for a header has to get the true answer.
    if (contains(m_tried, remedy) ||
        (remedy->kind == Remedy::Kind::header ? m_is_probe : !m_arguments.is_nvccs()) ||
        (!remedy->below.empty() && !std::ranges::all_of(m_view.targets.gpus, is_below))) {
      continue;
    }
    m_tried.push_back(remedy);
    const Command before = command();
    const auto add = [&](const Strings& words, Event::Kind kind) {
      m_arguments.add(words);
      if (m_with_own_targets) {
        m_with_own_targets->add(words);
      }
      note(kind, {remedy->words.front()});
    };
    switch (remedy->kind) {
      case Remedy::Kind::header:
        add({"-include", m_view.own_file("include") / remedy->file()}, Event::Kind::header);
        break;
      case Remedy::Kind::option: add(remedy->words, Event::Kind::option); break;
      case Remedy::Kind::fitting_compiler: use_fitting_compiler(); break;
      case Remedy::Kind::older_source:
        if (lower_sources(m_arguments, Version(remedy->words.front()), m_view.targets)) {
          m_with_own_targets.reset();
          note(Event::Kind::old_source,
               {"compute_" + target_number(Version(remedy->words.front()))});
        }
        break;
      case Remedy::Kind::own_target:
        if (!m_is_probe && target_only_gpus(m_arguments, m_view.targets)) {
          m_with_own_targets.reset();
          note(Event::Kind::retargeted, m_asked_targets.empty() ? Strings{""} : m_asked_targets);
        }
        break;
    }
    has_changed = has_changed || command().arguments != before.arguments;
  }
  return has_changed;
}

bool Call::restore_targets() {
  if (!m_with_own_targets) {
    return false;
  }
  m_arguments = *std::exchange(m_with_own_targets, std::nullopt);
  m_asked_targets.clear();
  std::erase_if(m_changes, [](auto& each) { return each.kind == Event::Kind::retargeted; });
  note(Event::Kind::not_retargeted, m_is_probe ? Strings() : Strings{m_arguments.inputs().back()});
  return true;
}

// CMake 3.18 to 3.22 read from nvcc's log which targets it has used, and stop unless those are the
// ones that they have asked for.
std::string Call::errors_for_caller(std::string errors) const {
  if (m_asked_targets.empty() || !contains_text(m_directory.string(), "/CompilerId") ||
      !contains_text(errors, "-arch compute_")) {
    return errors;
  }
  errors = replace_all(errors, "-arch compute_", "-arch=compute_");
  for (const std::string& number :
       distinct(m_asked_targets, [](auto& each) { return each.substr(each.find('_') + 1); })) {
    errors += fmt::format("cudaenv has replaced -arch compute_{}\n", number);
  }
  return errors;
}

}  // namespace cudaenv
