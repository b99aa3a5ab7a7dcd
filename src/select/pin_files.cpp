#include "cudaenv/select/pin_files.hpp"

#include "cudaenv/select/platform.hpp"

namespace cudaenv {
namespace {

std::optional<Choice> from_pin(const Pin* pin, const Package& package, Scope scope) {
  const Request* request = pin != nullptr ? find_request(pin->requests, package) : nullptr;
  return request != nullptr ? std::optional(Choice{*request, scope, pin->file}) : std::nullopt;
}

}  // namespace

PinFiles::PinFiles(const Situation& situation) : m_situation(&situation) {
  for (const Path& file : pin_candidates(situation.directory)) {
    if (const Pin* pin = consult(file)) {
      m_projects.push_back(*pin);
      if (find_request(pin->requests, toolkit_package()) != nullptr) {
        break;
      }
    }
  }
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
    const Pin& pin = package.is_toolkit() ? m_projects.back() : m_projects.front();
    auto choice = from_pin(&pin, package, Scope::project);
    if (choice && !choice->request.steps_aside()) {
      follow_lock(pin, *choice);
    }
    if (choice || !package.is_toolkit()) {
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
    m_consulted.push_back(file);
    m_locks[file] = read_lock(file);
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
