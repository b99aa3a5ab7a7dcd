#include "cudaenv/diagnose/explanation.hpp"
#include "cudaenv/machine/pasted_machine.hpp"
#include "fuzz.hpp"

namespace cudaenv::fuzz {

void feed(std::string_view bytes) {
  const LogReading reading = scan_log(bytes);
  const ExplainInput input{.matrix = built_in_matrix(),
                           .machine = reading.mentioned.value_or(Machine())};
  for (const Explanation& each : explain_reading(reading, input)) {
    require(!contains_text(each.message + join(each.hints, " "), "\033"));
  }
  for (const Gpu& gpu : parse_description(std::string(bytes), "paste").gpus) {
    require(!contains_text(gpu.title(), "\033"));
  }
}

}  // namespace cudaenv::fuzz
