#pragma once

#include <chrono>
#include <memory>

#include "cudaenv/base/url.hpp"
#include "cudaenv/base/variables.hpp"

namespace cudaenv {

/// Why a request ended early, and whether another may fare better.
struct HttpFailure {
  Error error;
  int retries = 0;  ///< How many more tries this kind of failure is worth.
  std::chrono::seconds retry_after{};
  bool range_refused = false;
};

/// While one exists, a finished request leaves its connection to the next. A new connection has
/// to read all certificates again, which takes longer than a small download.
class KeptConnections {
 public:
  KeptConnections();
  KeptConnections(const KeptConnections&) = delete;
  KeptConnections& operator=(const KeptConnections&) = delete;
  /// Closes them, so that no child process inherits one.
  ~KeptConnections();
};

/// One GET, driven by its reader, so that a slow reader needs no buffer.
class HttpRequest {
 public:
  /// Asks for the file from `offset` on; `position` tells whether the server has obliged.
  HttpRequest(const Url& url, std::uint64_t offset, const Variables& variables);

  ~HttpRequest();

  /// False at the end, which `failure` tells from a break.
  bool await_bytes();
  /// Takes bytes that have arrived, and never waits.
  std::size_t read(std::span<char> buffer);
  /// The place in the file of the next byte, once the server has answered.
  std::uint64_t position() const;
  std::optional<HttpFailure> failure() const;
  /// The size of the whole file, once the server has said.
  std::optional<std::uint64_t> total_size() const;

 private:
  struct State;
  std::unique_ptr<State> m_state;
};

}  // namespace cudaenv
