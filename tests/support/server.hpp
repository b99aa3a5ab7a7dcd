#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "cudaenv/base/files.hpp"

namespace cudaenv::test {

/// What the server does in place of answering properly.
struct Fault {
  int status = 0;
  std::optional<std::size_t> cut_after{};  ///< Drops the connection after this many bytes.
  bool stall = false;                      ///< In place of dropping it, keeps it open in silence.
  bool ignore_range = false;
  std::string retry_after{};
  std::string body{};  ///< Sent in place of the file.
  std::string location{};
};

/// Serves a folder on loopback, with ranges and with listings in the style of NVIDIA's.
class Server {
 public:
  /// Given a request's path; may block. Called on the server's threads.
  using Meddler = std::function<std::optional<Fault>(const std::string&)>;

  explicit Server(const Path& folder);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// Waits for the requests that are being answered.
  void stop();
  std::string url() const;
  void meddle(Meddler meddler);
  /// "PATH" or "PATH RANGE" for each request since the last call, if it holds `part`.
  Strings take_requests(const std::string& part = "");

 private:
  struct State;
  std::unique_ptr<State> m_state;
};

}  // namespace cudaenv::test
