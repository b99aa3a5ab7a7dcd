#include "cudaenv/manage/install/jobs.hpp"

namespace cudaenv {
namespace {

/// Longer than clusters let a job run.
constexpr std::chrono::days k_longest_job(30);

bool is_among(const Specs& installs, const Install& install) {
  return contains(installs, install.spec(), &Request::spec);
}

}  // namespace

bool names_install(std::string_view text, const Install& install) {
  const std::string ending =
      fmt::format("/versions/{}/{}", install.package->name, install.name.str());
  const Path real = real_path(install.folder());
  for (auto at = text.find(ending); at != text.npos; at = text.find(ending, at + 1)) {
    const std::size_t end = at + ending.size();
    if (end < text.size() && (std::isalnum(static_cast<unsigned char>(text[end])) != 0 ||
                              contains(std::string_view(".-"), text[end]))) {
      continue;
    }
    // Nothing marks where a path starts in `-I/a b/c`, so each slash is tried.
    const std::size_t start = text.find_last_of(std::string_view("\n\0:;", 4), at) + 1;
    for (auto slash = text.find('/', start); slash <= at; slash = text.find('/', slash + 1)) {
      if (real_path(text.substr(slash, end - slash)) == real) {
        return true;
      }
    }
  }
  return false;
}

Jobs::Jobs(const Situation& situation)
    : m_root(situation.root),
      m_has_scheduler(std::ranges::any_of(
          Strings{"sbatch", "qsub", "bsub"},
          [&](auto& name) { return find_program(name, situation.variables).has_value(); })),
      m_usage(read_usage(m_root)),
      m_processes(other_processes()) {}

bool Jobs::is_using(const RunningProcess& process, const Install& install) const {
  if (names_install(process.paths, install)) {
    return true;
  }
  // A shell's variables have changed since it started, and only its record tells how.
  if (const Usage* shell = find_first(m_usage, [&](const Usage& each) {
        return each.is_shell && each.holder.str() == process.holder.str();
      })) {
    return is_among(shell->installs, install);
  }
  const auto names_it = [&](const auto& variable) {
    return names_install(variable.second, install);
  };
  if (std::ranges::any_of(process.variables, names_it)) {
    return true;
  }
  // With only the shims on PATH, a job shows nothing but its request.
  const std::string request = value_of(process.variables, install.package->selector_variable());
  return !request.empty() && unless_failing([&] {
    const auto matches = m_root.matching({*install.package, request});
    return real_path(Root::own(process.variables).path()) == real_path(m_root.path()) &&
           !matches.empty() && matches.front().name.version == install.name.version;
  });
}

std::string Jobs::running_with(const Install& install) const {
  const RunningProcess* job =
      !m_processes ? nullptr
                   : find_first(*m_processes, [&](auto& each) { return is_using(each, install); });
  return job != nullptr ? fmt::format("process {} ({}) is using it", job->holder.process, job->name)
                        : "";
}

std::string Jobs::possibly_running_with(const Install& install) const {
  const Usage* use = find_first(m_usage, [&](const Usage& each) {
    const bool is_known_to_be_over =
        (m_processes && each.holder.can_be_seen()) || each.holder.is_from_an_earlier_boot(each.age);
    // A batch job takes its variables from where it was submitted, and need never call cudaenv.
    return is_among(each.installs, install) && each.age < k_longest_job &&
           (m_has_scheduler || !is_known_to_be_over);
  });
  return use == nullptr ? ""
                        : fmt::format(
                              "it was used on {} within the last {} days, and a job from there may "
                              "still be running",
                              use->holder.host, k_longest_job.count());
}

}  // namespace cudaenv
