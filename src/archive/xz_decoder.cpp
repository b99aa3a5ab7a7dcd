#include "cudaenv/archive/xz_decoder.hpp"

#include <lzma.h>

#include <utility>

#include "cudaenv/base/error.hpp"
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
  return start.size() == XzDecoder::k_telling_bytes &&
         (static_cast<unsigned char>(start.back()) & k_both_sizes) == k_both_sizes;
}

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

struct XzDecoder::State {
  ByteSource* input = nullptr;
  DecoderMemory* memory = nullptr;
  std::uint64_t held = 0;
  std::string block;
  lzma_stream stream{};
  lzma_action action = LZMA_RUN;
  lzma_ret status = LZMA_OK;

  ~State() {
    lzma_end(&stream);
    release();
  }

  void release() {
    if (memory != nullptr) {
      memory->give_back(std::exchange(held, 0));
    }
  }

  // All is given back first, so that two decoders never wait for each other.
  void hold(std::uint64_t bytes) {
    release();
    if (memory != nullptr) {
      memory->take(bytes);
      held = bytes;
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
      status = lzma_stream_decoder_mt(&stream, &options);
      return;
    }
#else
    (void)threads;
#endif
    // With no memory allowed, the decoder stops at the first block and says what it needs.
    status = lzma_stream_decoder(&stream, 1, flags);
  }

  void allow_more_memory() {
    const std::uint64_t needed = lzma_memusage(&stream);
    if (needed > k_largest_dictionary) {
      throw Error(k_unsafe_archive, "it needs {} of memory to decode, and the limit is {}",
                  format_size(needed), format_size(k_largest_dictionary))
          .with_hint("do not trust this archive; if it is your own, pack it with `xz -9` or less");
    }
    hold(needed);
    status = lzma_memlimit_set(&stream, needed);
  }

  void offer(std::size_t count) {
    stream.next_in = reinterpret_cast<const std::uint8_t*>(block.data());
    stream.avail_in = count;
    action = count == 0 ? LZMA_FINISH : LZMA_RUN;
  }

  void advance() {
    if (status == LZMA_MEMLIMIT_ERROR) {
      allow_more_memory();
    }
    if (status == LZMA_MEM_ERROR) {
      throw Error(k_system, "there is no memory to decode it")
          .with_hint("raise the limit on memory");
    }
    if (status != LZMA_OK) {
      throw Error(k_damaged_archive, "the archive is cut off or damaged (xz)")
          .with_hint("download it again");
    }
    if (stream.avail_in == 0 && action == LZMA_RUN) {
      offer(input->read(block));
    }
    status = lzma_code(&stream, action);
  }
};

bool XzDecoder::recognises(std::string_view start) { return start.starts_with("\3757zXZ"); }

XzDecoder::XzDecoder(const std::string& start, ByteSource& input, DecoderShare share)
    : m_state(std::make_unique<State>()) {
  m_state->input = &input;
  m_state->memory = share.memory;
  m_state->block = start;
  m_state->block.resize(k_block_size);
  m_state->offer(start.size());
  m_state->begin(comes_in_blocks(start) ? share.threads : 1,
                 LZMA_CONCATENATED | (share.has_known_hash ? LZMA_IGNORE_CHECK : 0));
}

XzDecoder::~XzDecoder() = default;

std::size_t XzDecoder::read(std::span<char> buffer) {
  lzma_stream& stream = m_state->stream;
  stream.next_out = reinterpret_cast<std::uint8_t*>(buffer.data());
  stream.avail_out = buffer.size();
  while (stream.avail_out == buffer.size() && m_state->status != LZMA_STREAM_END) {
    m_state->advance();
  }
  return buffer.size() - stream.avail_out;
}

}  // namespace cudaenv
