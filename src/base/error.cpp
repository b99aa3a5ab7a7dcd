#include "cudaenv/base/error.hpp"

#include <cerrno>
#include <system_error>

#include "cudaenv/base/text.hpp"

namespace cudaenv {

Error Error::as(Failure failure) const {
  Error copy = *this;
  copy.m_failure = failure;
  return copy;
}

Error Error::in(const std::string& where) const {
  Error located("{}: {}", where, what());
  located.m_failure = m_failure;
  located.m_hints = m_hints;
  return located;
}

int Error::exit_code() const {
  switch (m_failure) {
    case Failure::usage: return 2;
    case Failure::incompatible: return 3;
    case Failure::no_program: return 127;
    case Failure::interrupted: return 130;
    case Failure::general:
    case Failure::missing:
    case Failure::storage:
    case Failure::unreachable: break;
  }
  return 1;
}

Error Error::suggesting(const std::string& typed, const std::vector<std::string>& known) const {
  const auto meant = closest(typed, known);
  return meant ? with_hint("did you mean `{}`?", *meant) : *this;
}

Error system_error(const char* action, const std::string& subject, int code) {
  Error error("cannot {} {}: {}", action, subject, std::generic_category().message(code));
  if (code == ENOSPC || code == EDQUOT || code == EFBIG) {
    return error
        .with_hint("make room, as with `cudaenv clean` or `cudaenv uninstall`, and run this again")
        .as(Failure::storage);
  }
  if (code == EACCES || code == EPERM || code == EROFS) {
    return error.with_hint("check who owns it and what its mode allows").as(Failure::storage);
  }
  return error;
}

Error errno_error(const char* action, const std::string& subject) {
  return system_error(action, subject, errno);
}

}  // namespace cudaenv
