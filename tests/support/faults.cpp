#include "support/faults.hpp"

#include <fmt/core.h>

#include <atomic>

namespace cudaenv::test {

std::string with_faults(const std::string& variables) {
  return fmt::format("env LD_PRELOAD='{}/tests/libfaults.so' {} ", build_directory().string(),
                     variables);
}

std::string with_memory_cap() { return k_sanitized ? "" : "prlimit --data=400000000 "; }

Server::Meddler on(const std::string& part, const Fault& fault, int times) {
  return [=, left = std::make_shared<std::atomic<int>>(times)](const std::string& path) {
    return contains_text(path, part) && (*left)-- > 0 ? std::optional(fault) : std::nullopt;
  };
}

void publish_with(const Sandbox& box, const Components& extra) {
  Components components = toolkit_components("12.4.1");
  for (const auto& [name, files] : extra) {
    components[name] = components[name] + files;
  }
  publish_toolkit(box.mirror(), "12.4.1", components);
}

std::string unfinished_work(const Sandbox& box) {
  return box.run("test ! -d .cudaenv/work || find .cudaenv/work -mindepth 1 ! -name '*.lock'")
      .output;
}

std::uint64_t test_setting(const char* name, std::uint64_t usual) {
  return parse_number(value_of(process_variables(), name)).value_or(usual);
}

}  // namespace cudaenv::test
