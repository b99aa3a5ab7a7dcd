#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cudaenv/base/byte_source.hpp"

namespace cudaenv {

/// What the shell script at the head of a makeself archive says of the rest.
struct RunfileHeader {
  std::size_t length = 0;
  std::vector<std::uint64_t> part_sizes;  ///< Each part is a tar stream. Empty if not stated.
};

/// Reads the header from the file's first bytes; it is never run. Throws if there is none.
RunfileHeader parse_runfile_header(std::string_view start);

/// The payload of a runfile, read straight from the stream, one part at a time.
class RunfilePayload final : public ByteSource {
 public:
  explicit RunfilePayload(ByteSource& file);

  /// Moves to the first or the next part; false after the last.
  bool next_part();
  std::size_t read(std::span<char> buffer) override;

 private:
  ByteSource* m_file;
  std::string m_read_ahead;
  RunfileHeader m_header;
  std::size_t m_position;
  std::size_t m_parts_begun = 0;
  std::uint64_t m_left_in_part = 0;
};

}  // namespace cudaenv
