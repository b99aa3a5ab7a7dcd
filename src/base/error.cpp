#include "cudaenv/base/error.hpp"

#include <cerrno>
#include <system_error>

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
    case Failure::unreachable: break;
  }
  return 1;
}

Error errno_error(const char* action, const std::string& subject) {
  const int code = errno;
  return Error("cannot {} {}: {}", action, subject, std::generic_category().message(code));
}

}  // namespace cudaenv
