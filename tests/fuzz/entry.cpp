#include "fuzz.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    cudaenv::fuzz::feed({reinterpret_cast<const char*>(data), size});
  } catch (const cudaenv::Error& refusal) {
    const std::string_view message = refusal.what();
    constexpr std::size_t k_short = 400;
    cudaenv::fuzz::require(message.size() < k_short && message.find('\033') == message.npos);
  }
  return 0;
}
