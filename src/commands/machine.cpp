#include "cudaenv/commands/commands.hpp"
#include "cudaenv/machine/machine_file.hpp"
#include "cudaenv/machine/probe.hpp"

namespace cudaenv::commands {

// It probes even where CUDAENV_MACHINE is set: that variable follows a job to the very node that
// is to be described.
void machine(Context& context) {
  context.console.print(machine_to_json(probe_this_machine(context)));
}

void ask_nvml(const std::string& library, Context& context) {
  context.console.print(nvml_report(library));
}

}  // namespace cudaenv::commands
