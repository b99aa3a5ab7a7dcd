#include "cudaenv/select/request.hpp"

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/lines.hpp"
#include "cudaenv/select/compiler_builds.hpp"

namespace cudaenv {
namespace {

/// Installs are named by three numbers; cuDNN's fourth is only in its file names.
constexpr std::size_t k_named_parts = 3;

Error not_a_request(const Package& package, std::string_view text) {
  return Error("{} is not a {} version", excerpt(text), package.title)
      .suggesting(std::string(text), {"latest", package.is_toolkit() ? "system" : "none"})
      .with_hint("write a version such as {}, or `latest` or `{}`",
                 package.is_toolkit() ? "12.4" : "9.1", package.is_toolkit() ? "system" : "none")
      .as(Failure::usage);
}

/// Takes a leading package name and its separator off `word`: "cudnn@7.0" leaves "7.0".
const Package* take_package(std::string& word) {
  const Package* longest = nullptr;
  for (const Package& package : all_packages()) {
    if (word.starts_with(package.name) &&
        (longest == nullptr || package.name.size() > longest->name.size())) {
      longest = &package;
    }
  }
  if (longest == nullptr) {
    return nullptr;
  }
  const std::string rest = word.substr(longest->name.size());
  const std::size_t start = std::min(rest.find_first_not_of("@=:-"), rest.size());
  if (start == 0 && !rest.empty() && !is_digit(rest.front())) {
    return nullptr;
  }
  word = rest.substr(start);
  return longest;
}

/// As pip's indexes write it: cu121 is 12.1, cu92 is 9.2, and cu12 is any 12.
std::optional<std::string> from_wheel_tag(std::string_view tag) {
  constexpr std::uint64_t k_cuda_6 = 60;
  const auto number = consume(tag, "cu") && tag.size() <= 3 ? parse_number(tag) : std::nullopt;
  if (!number) {
    return std::nullopt;
  }
  return *number < k_cuda_6 ? std::to_string(*number)
                            : fmt::format("{}.{}", *number / 10, *number % 10);
}

std::string plain_version(std::string text, const Package& package) {
  if (text.starts_with('v')) {
    text.erase(0, 1);
  }
  while (text.ends_with(".x") || text.ends_with(".*")) {
    text.resize(text.size() - 2);
  }
  return package.is_toolkit() ? from_wheel_tag(text).value_or(text) : text;
}

/// A word without what people carry over from YAML, pip and conda.
std::string plain_word(const std::string& typed) {
  std::string word = lowercase(without_quotes(typed));
  if (word.ends_with(',') || word.ends_with(';')) {
    word.pop_back();
  }
  for (const std::string_view alias : {"cudatoolkit", "cuda-toolkit", "cuda-version"}) {
    if (word.starts_with(alias)) {
      word.replace(0, alias.size(), "cuda");
    }
  }
  return word;
}

bool is_keyword(const std::string& word) {
  return word == "latest" || word == "system" || word == "none";
}

/// Refuses a word that is neither a package nor a request, if it was meant as a package.
void refuse_misspelt_package(const std::string& word) {
  const std::string name = word.substr(0, word.find_first_of("@=:"));
  const bool is_a_name = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == name.npos;
  if (is_a_name && !name.empty() && !is_keyword(word)) {
    if (closest(name, {"latest", "system"})) {
      throw not_a_request(toolkit_package(), word);
    }
    require_package(name);
  }
}

}  // namespace

Request::Request(const Package& package, std::string_view text)
    : m_package(&package), m_text(lowercase(trim(text))) {
  if (m_text == "latest" || m_text == (package.is_toolkit() ? "system" : "none")) {
    return;
  }
  m_text = plain_version(m_text, package);
  const auto pattern = InstallName::parse(m_text);
  if (!pattern || (package.is_toolkit() && !pattern->cuda.empty())) {
    throw not_a_request(package, text);
  }
  m_pattern = *pattern;
  if (package.is_toolkit() && m_pattern.provenance == Provenance::nvidia &&
      is_compiler_build(version())) {
    const std::vector<Version> releases = releases_with_compiler(version());
    // conda's trees are named by their series alone.
    m_same_compiler = {version(), version().series()};
    m_same_compiler.insert(m_same_compiler.end(), releases.begin(), releases.end());
    m_pattern.version = m_same_compiler.back();
  }
}

bool Request::matches(const InstallName& name) const {
  if (contains(m_same_compiler, name.version)) {
    return true;
  }
  const bool any_provenance = m_pattern.provenance == Provenance::nvidia;
  return !steps_aside() && name.version.starts_with(version().first(k_named_parts)) &&
         name.cuda.starts_with(m_pattern.cuda) &&
         (any_provenance || name.provenance == m_pattern.provenance);
}

Specs parse_specs(const Strings& words) {
  Specs specs;
  const Package* awaiting_version = nullptr;
  for (const std::string& typed : split_words(with_plain_blanks(join(words, " ")))) {
    std::string word = plain_word(typed);
    if (awaiting_version != nullptr) {
      word.erase(0, word.find_first_not_of("=:@"));
    } else {
      awaiting_version = take_package(word);
      if (awaiting_version == nullptr) {
        refuse_misspelt_package(word);
      }
    }
    if (!word.empty() || awaiting_version == nullptr) {
      const Package& package = awaiting_version != nullptr ? *awaiting_version : toolkit_package();
      add_request(specs, Request(package, word));
      awaiting_version = nullptr;
    }
  }
  // Nobody knows cuda-compat by its version.
  if (awaiting_version != nullptr && awaiting_version->is_driver()) {
    add_request(specs, Request(*awaiting_version, "latest"));
  } else if (awaiting_version != nullptr) {
    throw Error("{} needs a version", awaiting_version->name)
        .with_hint("for the newest, write `{} latest`", awaiting_version->name)
        .as(Failure::usage);
  }
  return specs;
}

void add_request(Specs& specs, const Request& request) {
  if (const Request* earlier = find_request(specs, request.package())) {
    if (earlier->str() == request.str()) {
      return;
    }
    throw Error("{} is given twice, as {} and as {}", request.package().title, earlier->str(),
                request.str())
        .with_hint("give one version of each package")
        .as(Failure::usage);
  }
  specs.insert(request.package().is_toolkit() ? specs.begin() : specs.end(), request);
}

const Request* find_request(const Specs& specs, const Package& package) {
  const auto found =
      std::ranges::find_if(specs, [&](const Request& each) { return &each.package() == &package; });
  return found == specs.end() ? nullptr : &*found;
}

}  // namespace cudaenv
