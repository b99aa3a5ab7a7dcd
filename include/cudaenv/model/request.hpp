#pragma once

#include "cudaenv/model/install_name.hpp"
#include "cudaenv/model/package.hpp"

namespace cudaenv {

/// What a user typed for one package: `12`, `12.4-conda`, `latest`, `system` or `none`.
class Request {
 public:
  /// Throws a usage error unless `text` is a request for `package`.
  Request(const Package& package, std::string_view text);

  const Package& package() const { return *m_package; }
  /// `system` or `none`: cudaenv supplies nothing.
  bool is_system_or_none() const { return m_text == "system" || m_text == "none"; }
  /// The parts of a name that were given. The version is empty for `latest`.
  const InstallName& pattern() const { return m_pattern; }
  const Version& version() const { return m_pattern.version; }
  /// Whether it is nvcc's own number; `version` is then the newest release that has that nvcc.
  bool names_a_compiler() const { return !m_same_compiler.empty(); }
  bool matches(const InstallName& name) const;

  const std::string& str() const { return m_text; }
  /// As typed on a command line: "cudnn 9.1".
  std::string spec() const { return m_package->spec(m_text); }
  /// As written in a sentence: "cuDNN 9.1".
  std::string title() const { return m_package->title + " " + m_text; }

 private:
  const Package* m_package;
  InstallName m_pattern;
  std::string m_text;
  std::vector<Version> m_same_compiler;
};

/// At most one request for each package, the toolkit's first.
using Specs = std::vector<Request>;

/// Reads `[package] request`, repeated. Throws a usage error.
Specs parse_specs(const Strings& words);
/// Adds a request; throws if `specs` holds another for the same package.
void add_request(Specs& specs, const Request& request);
/// For `--with cublas,nccl`: adds a request for each library among `words` that `specs` lack, and
/// returns the other words.
Strings take_libraries(const Strings& words, Specs& specs);

/// `specs`, and a request for none of each library that they do not name.
Specs with_no_other_library(Specs specs);

/// As `parse_specs` reads them.
std::string to_string(const Specs& specs);

const Request* find_request(const Specs& specs, const Package& package);

/// `specs`, and the packages that they need and do not name.
Specs with_needed_packages(Specs specs);
/// The toolkit's components that they need.
Strings needed_components(const Specs& specs);

}  // namespace cudaenv
