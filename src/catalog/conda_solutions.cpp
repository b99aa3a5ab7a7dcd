#include "cudaenv/catalog/conda_solutions.hpp"

#include <embedded/conda_solutions.hpp>

#include "cudaenv/base/lines.hpp"

namespace cudaenv {
namespace {

CondaRecord record_in(const Line& line) {
  const Strings words = line.values();
  Archive archive{line.key,         words.at(0), {}, words.at(5), parse_number(words.at(4)),
                  Packaging::conda, words.at(1)};
  archive.subdir = words.at(2);
  archive.format = words.at(3);
  archive.url = package_file_name(archive);
  return {archive, words.size() > 6 ? Strings{"cuda-version " + words.at(6)} : Strings()};
}

}  // namespace

std::optional<std::vector<CondaRecord>> shipped_solution(const std::string& subdir,
                                                         const Strings& specs) {
  const std::string_view all = embedded::k_conda_solutions;
  const std::string heading = fmt::format("\nsolution {} {}\n", subdir, join(specs, " "));
  const std::size_t start = all.find(heading);
  if (start == all.npos) {
    return std::nullopt;
  }
  const std::string_view rest = all.substr(start + heading.size());
  return collect(parse_lines(rest.substr(0, rest.find("\n\n"))), record_in);
}

}  // namespace cudaenv
