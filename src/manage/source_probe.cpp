#include "cudaenv/manage/source_probe.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/os/process.hpp"

namespace cudaenv {

void SourceProbe::ask(const std::string& package) {
  if (contains(m_asked, package)) {
    return;
  }
  const bool is_out_of_reach = m_asked != m_answered;
  m_asked.push_back(package);
  Variables variables = m_world->variables;
  variables["MAMBA_REMOTE_MAX_RETRIES"] = '0';
  const std::chrono::milliseconds limit(is_out_of_reach ? 200 : 4000);
  const Outcome outcome =
      run_process({{m_world->own.program, "ask-source", package}, variables, limit});
  for (const Line& line : parse_lines(outcome.output)) {
    if (line.key == "source") {
      m_title = line.value;
    } else if (line.key == "compilers-from") {
      m_first_major = parse_number(line.value).value_or(0);
    } else if (!line.value.empty()) {
      m_lists[package] = collect(line.values(), leading_version);
    }
    if (line.key == "offers") {
      m_answered.push_back(package);
    }
  }
}

std::optional<std::vector<Version>> SourceProbe::releases(const std::string& package) {
  ask(package);
  return m_lists.contains(package) ? std::optional(m_lists.at(package)) : std::nullopt;
}

bool SourceProbe::may_have(const std::string& package, const Version& release) {
  const auto listed = releases(package);
  if (package == toolkit_package().name && !release.empty() && release.part(0) < m_first_major) {
    return false;
  }
  return !listed ||
         std::ranges::any_of(*listed, [&](auto& each) { return each.agrees_with(release); });
}

}  // namespace cudaenv
