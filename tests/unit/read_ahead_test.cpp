#include <thread>

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/parallel.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

/// Gives its text in pieces of one size, and then ends or fails.
class Pieces final : public ByteSource {
 public:
  Pieces(std::string text, std::size_t piece, bool fails = false)
      : m_text(std::move(text)), m_piece(piece), m_fails(fails) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = m_text.copy(buffer.data(), std::min(buffer.size(), m_piece), m_given);
    if (count == 0 && m_fails) {
      throw Error(k_internal, "the source broke");
    }
    m_given += count;
    return count;
  }

  std::size_t given() const { return m_given; }

 private:
  std::string m_text;
  std::size_t m_piece;
  bool m_fails;
  std::size_t m_given = 0;
};

TEST_CASE("bytes read in tandem arrive whole on another thread", "[installer]") {
  const std::string text = noise(GENERATE(0U, 1U, 5'000'000U));
  Pieces source(text, GENERATE(777U, k_block_size));
  std::string arrived;
  std::thread::id consumer;
  read_ahead(source, [&](ByteSource& bytes) {
    consumer = std::this_thread::get_id();
    arrived = bytes.read_up_to(SIZE_MAX);
    arrived += bytes.read_up_to(SIZE_MAX);
  });
  CHECK((arrived == text));
  CHECK(consumer != std::this_thread::get_id());
}

TEST_CASE("a source that fails in tandem never looks ended", "[installer]") {
  Pieces source(noise(5'000'000), k_block_size, true);
  bool saw_the_end = false;
  const auto consume = [&](ByteSource& bytes) {
    bytes.drain();
    saw_the_end = true;
  };
  CHECK_THROWS_WITH(read_ahead(source, consume), "the source broke");
  CHECK_FALSE(saw_the_end);
}

TEST_CASE("a consumer that fails in tandem stops the reading", "[installer]") {
  Pieces source(noise(5'000'000), k_block_size);
  const auto consume = [](ByteSource& /*bytes*/) { throw Error(k_internal, "the consumer broke"); };
  CHECK_THROWS_WITH(read_ahead(source, consume), "the consumer broke");
  CHECK(source.given() < 5'000'000);
}

}  // namespace
}  // namespace cudaenv::test
