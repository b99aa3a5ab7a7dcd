#pragma once

#include "cudaenv/compat/rules.hpp"

namespace cudaenv {

/// One package of a set that is to be judged, be it selected, planned or only offered.
struct Part {
  const Package* package;
  Version version;
  bool has_compiler = true;
  bool is_at_hand = false;  ///< A build for the set's toolkit is installed or planned.
  Path prefix{};            ///< Empty unless it is installed.
};

/// What the rules need to know of a set. Packages that no rule is about are passed over.
Subject subject_of(const std::vector<Part>& parts, const std::optional<Framework>& framework = {});

struct GpuTarget {
  Gpu gpu;
  std::optional<Version> target;  ///< None for a GPU that is unknown, or dropped.
};

struct Recommendation {
  Version cuda;
  /// The cuDNN series that would do, the best first. Empty where none is wanted or none runs.
  std::vector<Version> cudnns;
  Findings why_not_newer;
};

/// Holds sets against some machines.
class Judge {
 public:
  /// Where there are several machines, their `labels` lead their findings.
  Judge(Matrix matrix, std::vector<Machine> machines, Strings labels, IsOffered is_offered = {})
      : m_matrix(std::move(matrix)),
        m_machines(std::move(machines)),
        m_labels(std::move(labels)),
        m_is_offered(std::move(is_offered)) {}

  const Matrix& matrix() const { return m_matrix; }
  const std::vector<Machine>& machines() const { return m_machines; }
  const IsOffered& is_offered() const { return m_is_offered; }

  Findings findings(const Subject& subject) const;
  /// Quicker, as it looks for no way out.
  Verdict verdict(const Subject& subject) const;
  /// The newest series among `releases` that serves the most GPUs of all machines best. Compilers
  /// have no say, since another can be installed. Throws `k_incompatible` where none can run.
  Recommendation recommend(const std::vector<Version>& releases,
                           const std::optional<Framework>& framework) const;
  /// The same. Where only a release that `source` lacks would work, the error says so.
  Recommendation recommend_among(const std::vector<Version>& offered,
                                 const std::vector<Version>& all,
                                 const std::optional<Framework>& framework,
                                 const std::string& source) const;
  std::vector<GpuTarget> targets(const Version& cuda) const;

 private:
  Matrix m_matrix;
  std::vector<Machine> m_machines;
  Strings m_labels;
  IsOffered m_is_offered;
};

/// Probing the machine takes longer than all else in a `run` that has nothing to choose.
using LazyJudge = std::function<const Judge&()>;

}  // namespace cudaenv
