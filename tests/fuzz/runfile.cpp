#include "cudaenv/archive/runfile.hpp"

#include "fuzz.hpp"

namespace cudaenv::fuzz {
namespace {

class Bytes final : public ByteSource {
 public:
  explicit Bytes(std::string_view bytes) : m_rest(bytes) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = m_rest.copy(buffer.data(), buffer.size());
    m_rest.remove_prefix(count);
    return count;
  }

 private:
  std::string_view m_rest;
};

}  // namespace

void feed(std::string_view bytes) {
  const std::size_t header = parse_runfile_header(bytes).length;
  Bytes file(bytes);
  std::size_t given = 0;
  for (RunfilePayload payload(file); payload.next_part();) {
    given += payload.read_up_to(SIZE_MAX).size();
  }
  require(header + given <= bytes.size());
}

}  // namespace cudaenv::fuzz
