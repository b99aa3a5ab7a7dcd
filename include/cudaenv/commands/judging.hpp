#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cudaenv/commands/commands.hpp"
#include "cudaenv/commands/output.hpp"
#include "cudaenv/compat/rules.hpp"

// What the commands that give or act on a verdict have in common.

namespace cudaenv::commands {

/// A prompt reads files only; a command may also start processes to ask.
enum class Probing : std::uint8_t { files_only, thorough };

/// The matrix, and the machines that the options describe; else the one in CUDAENV_MACHINE; else
/// this one.
class Judge {
 public:
  explicit Judge(const Context& context, const MachineOptions& options = {},
                 Probing probing = Probing::thorough);

  const Matrix& matrix() const { return m_matrix; }
  const std::vector<Machine>& machines() const { return m_machines; }

  /// Nothing need be installed. Under `system` the toolkit is the one on PATH, if there is one.
  Subject subject_of(const Selection& selection) const;
  /// The same, and throws a usage error where there is no toolkit.
  Subject subject_named(const Strings& specs) const;

  Findings findings(const Subject& subject) const;
  /// For a switch: under `system` cudaenv has no say in the toolkit.
  Findings findings(const Selection& selection) const;

 private:
  const Context* m_context;
  Matrix m_matrix;
  std::vector<Machine> m_machines;
  Strings m_labels;
};

/// The framework that `--for` names, with the active venv's version if it names none.
std::optional<Framework> framework_named(const std::string& text, const Matrix& matrix,
                                         const Context& context);

Error as_error(const Finding& finding);
/// Warns of the limited and incompatible findings, and notes the unknown ones.
void report_findings(const Findings& findings, const Context& context);

Json::Fields verdict_fields(const Findings& findings);
std::string describe_verdict(const std::string& heading, const Findings& findings);
/// Prints the verdict as `check` does, and sets the exit code.
void print_verdict(const std::string& heading, const Findings& findings, bool json,
                   Context& context);

}  // namespace cudaenv::commands
