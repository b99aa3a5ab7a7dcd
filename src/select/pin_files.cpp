#include "cudaenv/select/pin_files.hpp"

#include "cudaenv/base/os/process.hpp"

namespace cudaenv {
namespace {

std::optional<Choice> from_pin(const Pin* pin, const Package& package, Scope scope) {
  const Request* request = pin != nullptr ? find_request(pin->requests, package) : nullptr;
  return request != nullptr ? std::optional(Choice{*request, scope, pin->file}) : std::nullopt;
}

bool names_a_toolkit(const Pin& pin) {
  return find_request(pin.requests, toolkit_package()) != nullptr;
}

}  // namespace

std::vector<Path> working_folder_names(const Situation& situation) {
  const Path& real = situation.directory;
  std::vector<Path> names(real.is_absolute() ? 1 : 0, real);
  const Path typed = value_of(situation.variables, "PWD");
  // A program that changes folder leaves PWD behind.
  if (typed != real && typed.is_absolute() && typed == typed.lexically_normal() &&
      (real == k_deleted_folder || is_same_folder(typed, real))) {
    names.push_back(typed);
  }
  return names;
}

Strings pin_candidates(const Situation& situation) {
  Strings files;
  for (const Path& name : working_folder_names(situation)) {
    const std::size_t top = name.root_path().native().size();
    for (std::string folder = name_in(name.native(), ""); folder.size() >= top;
         folder.resize(folder.rfind('/') + 1)) {
      add_unique(files, folder + std::string(k_pin_name));
      folder.pop_back();
    }
  }
  return files;
}

bool is_planted(const Path& file) {
  const auto entry = entry_at(file);
  return entry && !entry->is_this_users && anyone_can_write(file.parent_path());
}

PinFiles::PinFiles(const Situation& situation) : m_situation(&situation) {
  for (const std::string& file : pin_candidates(situation)) {
    if (auto pin = admit(file) ? read_pin(file) : std::nullopt) {
      m_projects.push_back(std::move(*pin));
      if (names_a_toolkit(m_projects.back())) {
        break;
      }
    }
  }
}

bool PinFiles::admit(const std::string& file) {
  m_consulted.push_back(file);
  const auto entry = entry_at(file);
  if (!entry) {
    return false;
  }
  if (!entry->is_this_users && is_planted(file)) {
    m_ignored.push_back(
        Error(k_bad_pin,
              "{} is ignored: it belongs to another user, in a folder that anyone can write to",
              file)
            .with_hint("if you trust the file, make yourself its owner, or run `chmod o-w` on the "
                       "folder"));
    return false;
  }
  if (!entry->is_file && !is_file(file)) {
    throw Error(k_bad_pin, "{} is {}", file, is_link(file) ? "a broken link" : "not a file")
        .with_hint("remove it, or put a file in its place");
  }
  return true;
}

template <typename Value>
Value PinFiles::inherited(Value Pin::* setting) {
  const auto decides = [&](const Pin& pin) {
    return pin.*setting != Value() || names_a_toolkit(pin);
  };
  const Pin* pin = find_first(m_projects, decides);
  for (const Path& file : m_situation->root.version_files()) {
    if (pin == nullptr || !decides(*pin)) {
      pin = consult(file);
    }
  }
  return pin == nullptr ? Value() : pin->*setting;
}

bool PinFiles::names_toolkit() const {
  return !m_projects.empty() && names_a_toolkit(m_projects.back());
}

std::optional<bool> PinFiles::library_path() { return inherited(&Pin::library_path); }

Strings PinFiles::architectures() { return inherited(&Pin::architectures); }

ComponentChoice components_of(const std::vector<Pin>& pins) {
  ComponentChoice merged;
  std::for_each(pins.rbegin(), pins.rend(),
                [&](const Pin& pin) { merged.overlay(pin.components); });
  return merged;
}

std::optional<Choice> PinFiles::choose(const Package& package) {
  if (package.traits().is_essential && m_situation->directory == k_deleted_folder &&
      working_folder_names(*m_situation).empty()) {
    throw Error(k_bad_pin, "the working folder has been deleted, so its project is unknown")
        .with_hint("change to a folder that exists");
  }
  // So that one pin serves a team with both systems.
  if (package.is_linux_only && is_for_windows(m_situation->variables)) {
    return std::nullopt;
  }
  if (!m_projects.empty()) {
    // Only the last can name a toolkit, since the search ends there.
    const bool inherits = package.traits().is_essential;
    const Pin& pin = inherits ? m_projects.back() : m_projects.front();
    auto choice = from_pin(&pin, package, Scope::project);
    if (choice && !choice->request.is_system_or_none()) {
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
  if (!m_locks.contains(pin.file.native())) {
    const Path file = lock_file_beside(pin.file);
    m_locks[pin.file.native()] = admit(file) ? read_lock(file) : std::nullopt;
  }
  const std::optional<LockFile>& lock = m_locks[pin.file.native()];
  if (!lock || !lock->was_made_for(pin)) {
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
