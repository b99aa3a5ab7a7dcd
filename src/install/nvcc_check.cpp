#include "cudaenv/install/nvcc_check.hpp"

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {
namespace {

bool is_for_another_system(const Path& program) {
  constexpr std::size_t k_processor_at = 18;
  constexpr std::size_t k_enough = k_processor_at + 2;
  const std::string start = read_file(program, k_enough).value_or("");
  if (start.size() == k_enough && start.starts_with("\177ELF")) {
    return !read_file(this_executable(), k_enough)
                .value_or("")
                .ends_with(start.substr(k_processor_at));
  }
  // macOS's, thin or fat.
  return start.find("\xFA\xED\xFE") == 1 || start.starts_with("\xCA\xFE\xBA\xBE");
}

/// Empty if it starts.
std::string complaint_of(const Path& nvcc, const Variables& variables) {
  try {
    const Outcome outcome = run_process({{nvcc, "--version"}, variables, std::chrono::seconds(60)});
    return outcome.status == 0
               ? ""
               : fmt::format("it ends with status {}\n{}", outcome.status, trim(outcome.errors));
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

void require_starting_nvcc(const Path& tree, const Plan& plan, const Variables& variables) {
  const Path nvcc = tree / k_own_system.nvcc;
  if (!is_file(nvcc) || is_for_another_system(nvcc)) {
    return;
  }
  if (const std::string complaint = complaint_of(nvcc, variables); !complaint.empty()) {
    throw Error(k_bad_file, "the nvcc of {} does not start, so nothing was changed", plan.title())
        .with_details(split(trim(complaint), '\n'))
        .with_hint("it needs {}", k_own_system.nvcc_needs);
  }
}

}  // namespace cudaenv
