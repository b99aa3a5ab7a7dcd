#include "cudaenv/archive/xz_decoder.hpp"

#include <lzma.h>

#include <utility>

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/base/os/host.hpp"

namespace cudaenv {
namespace {

constexpr std::uint64_t k_mebibyte = std::uint64_t{1} << 20U;
/// What a stream from `xz -9`, the highest preset, needs.
constexpr std::uint64_t k_memory_per_core = 65 * k_mebibyte;
/// A block of `xz -6 -T` before and after decoding, with its dictionary.
constexpr std::uint64_t k_memory_per_thread = 52 * k_mebibyte;
constexpr std::uint64_t k_largest_dictionary = 257 * k_mebibyte;

/// Only a block whose header states both its sizes can be handed to another thread.
bool comes_in_blocks(std::string_view start) {
  constexpr unsigned k_both_sizes = 0xC0;
  return start.size() == k_telling_bytes &&
         (static_cast<unsigned char>(start.back()) & k_both_sizes) == k_both_sizes;
}

class XzDecoder final : public ByteSource {
 public:
  XzDecoder(const std::string& start, ByteSource& input, DecoderShare share)
      : m_input(&input), m_memory(share.memory), m_block(start) {
    m_block.resize(k_block_size);
    offer(start.size());
    begin(comes_in_blocks(start) ? share.threads : 1,
          LZMA_CONCATENATED | (share.has_known_hash ? LZMA_IGNORE_CHECK : 0));
  }

  ~XzDecoder() override {
    lzma_end(&m_stream);
    release();
  }

  std::size_t read(std::span<char> buffer) override {
    m_stream.next_out = reinterpret_cast<std::uint8_t*>(buffer.data());
    m_stream.avail_out = buffer.size();
    while (m_stream.avail_out == buffer.size() && m_status != LZMA_STREAM_END) {
      advance();
    }
    return buffer.size() - m_stream.avail_out;
  }

 private:
  void release() {
    if (m_memory != nullptr) {
      m_memory->give_back(std::exchange(m_held, 0));
    }
  }

  // All is given back first, so that two decoders never wait for each other.
  void hold(std::uint64_t bytes) {
    release();
    if (m_memory != nullptr) {
      m_memory->take(bytes);
      m_held = bytes;
    }
  }

  void begin(unsigned threads, std::uint32_t flags) {
#if LZMA_VERSION_MAJOR > 5 || LZMA_VERSION_MINOR >= 4
    if (threads > 1) {
      lzma_mt options{};
      options.flags = flags;
      options.threads = threads;
      options.memlimit_threading = options.memlimit_stop = threads * k_memory_per_thread;
      hold(options.memlimit_stop);
      m_status = lzma_stream_decoder_mt(&m_stream, &options);
      return;
    }
#else
    (void)threads;
#endif
    // With no memory allowed, the decoder stops at the first block and says what it needs.
    m_status = lzma_stream_decoder(&m_stream, 1, flags);
  }

  void allow_more_memory() {
    const std::uint64_t needed = lzma_memusage(&m_stream);
    if (needed > k_largest_dictionary) {
      throw Error(k_unsafe_archive, "it needs {} of memory to decode, and the limit is {}",
                  format_size(needed), format_size(k_largest_dictionary))
          .with_hint("do not trust this archive; if it is your own, pack it with `xz -9` or less");
    }
    hold(needed);
    m_status = lzma_memlimit_set(&m_stream, needed);
  }

  void offer(std::size_t count) {
    m_stream.next_in = reinterpret_cast<const std::uint8_t*>(m_block.data());
    m_stream.avail_in = count;
    m_action = count == 0 ? LZMA_FINISH : LZMA_RUN;
  }

  void advance() {
    if (m_status == LZMA_MEMLIMIT_ERROR) {
      allow_more_memory();
    }
    if (m_status == LZMA_MEM_ERROR) {
      throw Error(k_system, "there is not enough memory to decode it")
          .with_hint("raise the limit on memory");
    }
    if (m_status != LZMA_OK) {
      throw Error(k_damaged_archive, "the archive is cut off or damaged (xz)")
          .with_hint("download it again");
    }
    if (m_stream.avail_in == 0 && m_action == LZMA_RUN) {
      offer(m_input->read(m_block));
    }
    m_status = lzma_code(&m_stream, m_action);
  }

  ByteSource* m_input;
  DecoderMemory* m_memory;
  std::uint64_t m_held = 0;
  std::string m_block;
  lzma_stream m_stream{};
  lzma_action m_action = LZMA_RUN;
  lzma_ret m_status = LZMA_OK;
};

}  // namespace

unsigned decoding_cores() { return std::min(available_cores(), 8U); }

DecoderMemory::DecoderMemory(unsigned cores) : m_limit(cores * k_memory_per_core) {}

void DecoderMemory::take(std::uint64_t bytes) {
  std::unique_lock lock(m_mutex);
  while (m_taken > 0 && m_taken + bytes > m_limit) {
    m_freed.wait_for(lock, k_interrupt_latency);
    throw_if_interrupted();
  }
  m_taken += bytes;
}

void DecoderMemory::give_back(std::uint64_t bytes) {
  const std::scoped_lock lock(m_mutex);
  m_taken -= bytes;
  m_freed.notify_all();
}

std::unique_ptr<ByteSource> decode_xz(const std::string& start, ByteSource& input,
                                      DecoderShare share) {
  return std::make_unique<XzDecoder>(start, input, share);
}

}  // namespace cudaenv
