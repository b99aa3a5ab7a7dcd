#include "cudaenv/select/pin_files.hpp"

namespace cudaenv {
namespace {

std::optional<Choice> from_pin(const Pin* pin, const Package& package, Scope scope) {
  const Request* request = pin != nullptr ? find_request(pin->requests, package) : nullptr;
  return request != nullptr ? std::optional(Choice{*request, scope, pin->file}) : std::nullopt;
}

}  // namespace

bool is_planted(const Path& file) {
  const auto entry = entry_at(file);
  return entry && !entry->is_this_users && anyone_can_write(file.parent_path());
}

PinFiles::PinFiles(const Situation& situation) : m_situation(&situation) {
  for (const Path& file : pin_candidates(situation.directory)) {
    if (auto pin = admit(file) ? read_pin(file) : std::nullopt) {
      m_projects.push_back(std::move(*pin));
      if (find_request(m_projects.back().requests, toolkit_package()) != nullptr) {
        break;
      }
    }
  }
}

bool PinFiles::admit(const Path& file) {
  m_consulted.push_back(file);
  const auto entry = entry_at(file);
  if (!entry) {
    return false;
  }
  if (!entry->is_this_users && is_planted(file)) {
    m_ignored.push_back(
        Error(k_bad_pin,
              "{} is ignored: it belongs to another user, in a folder that anyone can write to",
              file.string())
            .with_hint("if you trust it, make it yours, or run `chmod o-w` on the folder"));
    return false;
  }
  if (!entry->is_file && !is_file(file)) {
    throw Error(k_bad_pin, "{} is {}", file.string(),
                is_link(file) ? "a link that leads to no file" : "not a file")
        .with_hint("remove it, or put a file in its place");
  }
  return true;
}

const Pin* PinFiles::settings() {
  const Pin* pin = nearest();
  for (const Path& file : m_situation->root.version_files()) {
    pin = pin != nullptr ? pin : consult(file);
  }
  return pin;
}

std::optional<Choice> PinFiles::choose(const Package& package) {
  if (!m_projects.empty()) {
    // Only the last can name a toolkit, since the search ends there.
    const bool inherits = package.traits().is_essential;
    const Pin& pin = inherits ? m_projects.back() : m_projects.front();
    auto choice = from_pin(&pin, package, Scope::project);
    if (choice && !choice->request.steps_aside()) {
      follow_lock(pin, *choice);
    }
    if (choice || !inherits) {
      return choice;
    }
  }
  for (const Path& file : m_situation->root.version_files()) {
    if (auto choice = from_pin(consult(file), package, Scope::user)) {
      return choice;
    }
  }
  return std::nullopt;
}

const Pin* PinFiles::consult(const Path& file) {
  if (!m_read.contains(file)) {
    m_consulted.push_back(file);
    m_read[file] = read_pin(file);
  }
  const std::optional<Pin>& pin = m_read[file];
  return pin ? &*pin : nullptr;
}

void PinFiles::follow_lock(const Pin& pin, Choice& choice) {
  const Path file = lock_file_beside(pin.file);
  if (!m_locks.contains(file)) {
    m_locks[file] = admit(file) ? read_lock(file) : std::nullopt;
  }
  const std::optional<LockFile>& lock = m_locks[file];
  if (!lock || lock->pinned != summary_of(pin.requests, pin.components)) {
    return;
  }
  const LockedInstall* locked =
      lock->find(detect_platform(m_situation->variables).name, choice.request.package());
  if (locked != nullptr && choice.request.matches(locked->name)) {
    choice.request = locked->narrow(choice.request);
    choice.locked = *locked;
  }
}

}  // namespace cudaenv
