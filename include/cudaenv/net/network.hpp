#pragma once

#include <memory>

#include "cudaenv/base/reporter.hpp"
#include "cudaenv/base/url.hpp"
#include "cudaenv/base/variables.hpp"

namespace cudaenv {

/// Reads http(s):// and file:// addresses. A broken transfer is resumed, with backoff and within a
/// bound. What remains is thrown as `k_not_found` or `k_unreachable`.
class Network {
 public:
  Network(Variables variables, Reporter& reporter);

  struct Rest {
    std::unique_ptr<ByteSource> bytes;
    std::uint64_t start;
  };

  std::unique_ptr<ByteSource> open(const Url& url) const;
  /// A server's file from `offset` on, or from 0 where it ignores or refuses the range.
  Rest resume(const Url& url, std::uint64_t offset) const;
  /// A small file; nothing if the server says that it has none. A folder gives its names.
  std::optional<std::string> fetch_text(const Url& url) const;
  std::optional<std::uint64_t> size_of(const Url& url) const;

 private:
  Variables m_variables;
  Reporter* m_reporter;
};

}  // namespace cudaenv
