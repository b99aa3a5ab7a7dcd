#pragma once

#include "cudaenv/manage/world.hpp"

namespace cudaenv {

/// What the first of the user's sources has, for advice. It is asked once, when that is first
/// needed, in a process that is given up on after a few seconds.
class SourceProbe {
 public:
  explicit SourceProbe(const World& world) : m_world(&world) {}

  /// Toolkits count only with a compiler. Nothing where the source has never given a list.
  std::optional<std::vector<Version>> releases(const std::string& package);
  bool may_have(const std::string& package, const Version& release);
  const std::string& title() const { return m_title; }
  /// Whether it has answered just now.
  bool has_answered(const std::string& package) const { return contains(m_answered, package); }

 private:
  void ask(const std::string& package);

  const World* m_world;
  std::string m_title = "the source";
  std::uint64_t m_first_major = 0;
  Strings m_asked;
  Strings m_answered;
  std::map<std::string, std::vector<Version>> m_lists;
};

/// The other end: tells what is known without asking, and then what the source says.
void answer_source_probe(const Package& package, const World& world,
                         const std::function<void(const std::string&)>& tell);

}  // namespace cudaenv
