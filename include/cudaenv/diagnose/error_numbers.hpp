#pragma once

#include "cudaenv/diagnose/known_errors.hpp"

namespace cudaenv {

/// One row of data/error-numbers.txt.
struct Status {
  std::string family;
  std::uint64_t number;
  const KnownError* error;
  Strings names;
  std::string words;

  std::string meaning;

  /// "error 35 of CUDA is cudaErrorInsufficientDriver", for a log that has only the number.
  std::string title() const;
};

const std::vector<Status>& known_statuses();

struct NumberedError {
  const Status* status;
  bool names_family;  ///< Otherwise the line says no more than "error 804".
};

/// The first error that a line gives by its number, under whatever wording.
std::optional<NumberedError> numbered_error_in(std::string_view line);

}  // namespace cudaenv
