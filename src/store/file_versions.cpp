#include "cudaenv/store/file_versions.hpp"

namespace cudaenv {

std::optional<Version> header_version(const Path& include_directory) {
  constexpr std::size_t k_searched = std::size_t{64} * 1024;
  const std::string header = read_file(include_directory / "cuda.h", k_searched).value_or("");
  const auto number = defined_number(header, "CUDA_VERSION");
  return number ? Version::parse(fmt::format("{}.{}", *number / 1000, *number % 1000 / 10))
                : std::nullopt;
}

std::optional<std::uint64_t> defined_number(std::string_view header, std::string_view name,
                                            bool follows_aliases) {
  for (auto at = header.find(name); at != header.npos; at = header.find(name, at + 1)) {
    const std::size_t start = header.rfind('\n', at) + 1;
    const Strings words = split_words(header.substr(start, header.find('\n', at) - start));
    if (words.size() >= 3 && words[0] == "#define" && words[1] == name) {
      // TensorRT defines its macros as others.
      return is_digit(words[2].front()) || !follows_aliases
                 ? parse_number(words[2])
                 : defined_number(header, words[2], false);
    }
  }
  return std::nullopt;
}

std::optional<Version> library_header_version(const Package& library,
                                              const Path& include_directory) {
  if (library.version_macros.empty()) {
    return std::nullopt;
  }
  std::string headers = library.version_header.empty()
                            ? ""
                            : read_or_empty(include_directory / library.version_header);
  for (const std::string& stem : library.file_stems) {
    // Every shim reads these for a linked library, so its other headers are left out.
    for (const std::string& name : list_directory(include_directory, stem)) {
      if (matches_any(lowercase(name.substr(stem.size())), {".h", "_v*.h", "version.h"})) {
        headers += "\n" + read_or_empty(include_directory / name);
      }
    }
  }
  Strings numbers;
  for (const std::string& macro : library.version_macros) {
    if (const auto number = defined_number(headers, macro)) {
      numbers.push_back(std::to_string(*number));
    }
  }
  if (numbers.size() == library.version_macros.size()) {
    return Version::parse(join(numbers, "."));
  }
  const auto packed = library.version_number.empty()
                          ? std::nullopt
                          : defined_number(headers, library.version_number);
  return packed ? Version::parse(
                      fmt::format("{}.{}.{}", *packed / 1000, *packed % 1000 / 100, *packed % 100))
                : std::nullopt;
}

Version newest_library_version(const Path& folder, const std::string& library) {
  const std::string start = library + ".so.";
  Version newest;
  for (const std::string& name : list_directory(folder, start)) {
    newest = std::max(newest, Version::parse(name.substr(start.size())).value_or(Version()));
  }
  return newest;
}

}  // namespace cudaenv
