// The program that stands in a view as nvcc, and as the host's compilers. It changes a call where
// that would fail, or give a program that cannot run here. docs/concepts/changed-calls.md has the
// rules.

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/base/os/held_process.hpp"
#include "cudaenv/base/os/terminal.hpp"
#include "cudaenv/front/call.hpp"
#include "cudaenv/front/guards.hpp"
#include "print_plainly.hpp"

namespace cudaenv {
namespace {

/// How much of a failed call's errors is searched for a remedy, and kept for `run` to explain.
constexpr std::size_t k_errors_read = std::size_t{64} * 1024;

/// Has the components that calls lack installed, one at a time.
class Supplier {
 public:
  Supplier(const View& view, const Variables& variables)
      : m_lock(view.own_file("supply.lock")),
        m_variables(variables),
        m_journal(supply_journal(value_of(variables, k_journal_variable))) {}

  /// Returns whether the call is worth repeating. `events` is the journal from before the call.
  bool supply(const std::string& component, const Events& events) {
    if (m_journal.empty()) {
      return false;
    }
    const auto lock = unless_failing([&] { return std::make_unique<FileLock>(m_lock); });
    const Events now = read_journal(m_journal);
    // A call that has run beside an install may have seen half of it.
    if (texts_of(now, Event::Kind::installed) != texts_of(events, Event::Kind::installed)) {
      return true;
    }
    if (component.empty() || contains(m_asked, component) ||
        contains(now, Event{Event::Kind::not_installed, component})) {
      return false;
    }
    m_asked.push_back(component);
    Command command{split(value_of(m_variables, k_supply_variable), '\t'), m_variables};
    const bool may_install = !command.arguments.empty();
    command.arguments.push_back(component);
    if (may_install && run_in_place(command, Held::nothing).status == 0) {
      return true;
    }
    add_to_journal(m_journal, {{Event::Kind::not_installed, component}});
    return false;
  }

  bool has_refused(const std::string& component) const {
    return contains(read_journal(m_journal), Event{Event::Kind::not_installed, component});
  }

 private:
  Path m_lock;
  Variables m_variables;
  Path m_journal;
  Strings m_asked;
};

/// The errors of an attempt that is repeated are not shown.
int compile(Call& call, const View& view, const Variables& variables) {
  const Path journal = value_of(variables, k_journal_variable);
  std::optional<Supplier> supplier;
  for (;;) {
    const Events before = read_journal(supply_journal(journal));
    const Outcome outcome =
        run_in_place(call.command(), call.writes_to_output() ? Held::both : Held::errors);
    Events events;
    if (outcome.status != 0) {
      const std::string errors = without_colours(outcome.errors.substr(0, k_errors_read));
      const std::string component = missing_component(errors, call.libraries());
      if ((supplier ? *supplier : supplier.emplace(view, variables)).supply(component, before) ||
          (component.empty() && (call.apply_remedy(errors) || call.restore_targets()))) {
        continue;
      }
      events =
          filtered(call.changes(), [](auto& each) { return each.kind == Event::Kind::mapped; });
      if (!call.is_probe()) {
        events.push_back(supplier->has_refused(component) ? Event{Event::Kind::lacked, component}
                                                          : Event{Event::Kind::failed, errors});
      }
    }
    add_to_journal(journal, outcome.status == 0 ? call.changes() : events);
    write_to(Stream::errors, call.errors_for_caller(outcome.errors));
    // A compiler cache shows this again, where `run` would hear of nothing.
    for (const std::string& file :
         outcome.status == 0 ? texts_of(call.changes(), Event::Kind::not_retargeted) : Strings()) {
      print_plainly("warning",
                    Error(k_incompatible,
                          "{} keeps its own targets, as it does not compile for this GPU", file));
    }
    write_to(Stream::output, outcome.output);
    return outcome.status;
  }
}

/// CMake would take the toolkit's folders for the compiler's own, and write no RUNPATH for them.
[[noreturn]] void become_cmake(const View& view, Strings words, Variables variables) {
  const auto ours = view.lists.find("LIBRARY_PATH");
  const bool configures =
      !words.empty() && !matches_any(words.front(), {"--build", "--workflow", "-E", "-P"});
  if (configures && ours != view.lists.end()) {
    variables["LIBRARY_PATH"] =
        as_list(filtered(list_in(variables, "LIBRARY_PATH"),
                         [&](auto& each) { return !contains(ours->second, each); }));
    // gcc takes an empty one for the working folder.
    std::erase_if(variables,
                  [](auto& each) { return each.first == "LIBRARY_PATH" && each.second.empty(); });
  }
  words.insert(words.begin(), view.programs.at("cmake"));
  replace_process({words, variables});
}

int stand_in(const Strings& words) {
  const Path program = this_executable();
  const std::string name = program.filename();
  const Path above = program.parent_path().parent_path();
  const View view = read_view(name == "nvcc" ? above : above.parent_path());
  const Variables variables = process_variables();
  if (name == "cmake") {
    become_cmake(view, words, variables);
  }
  const Path directory = working_directory();
  const auto current = name == "nvcc" ? other_view_of_run(view, variables) : std::nullopt;
  if (name != "nvcc") {
    check_calling_nvcc(view, variables, directory);
  }
  Call call(view, name, words, variables, directory, current ? &*current : nullptr);
  if (!call.can_be_repeated()) {
    add_to_journal(value_of(variables, k_journal_variable), call.changes());
    replace_process(call.command());
  }
  return compile(call, view, variables);
}

}  // namespace
}  // namespace cudaenv

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only for want of memory.
  using namespace cudaenv;
  try {
    return stand_in(Strings(argv + std::min(argc, 1), argv + argc));
  } catch (const Error& error) {
    print_plainly("error", error);
    return error.exit_code();
  } catch (const std::exception& error) {
    print_plainly("error", Error(k_internal, "{}", error.what()));
    return 1;
  }
}
