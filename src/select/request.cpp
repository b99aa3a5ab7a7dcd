#include "cudaenv/select/request.hpp"

#include "cudaenv/base/error.hpp"

namespace cudaenv {
namespace {

/// Installs are named by three numbers; cuDNN's fourth is only in its file names.
constexpr std::size_t k_named_parts = 3;

Error not_a_request(const Package& package, std::string_view text) {
  return Error("{} is not a {} version", excerpt(text), package.title)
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

bool is_keyword(const std::string& word) {
  return word == "latest" || word == "system" || word == "none";
}

/// Whether a word that is neither a package nor a request was meant as a package.
bool resembles_package(const std::string& word) {
  return !is_keyword(word) &&
         std::ranges::all_of(word, [](char letter) { return letter >= 'a' && letter <= 'z'; });
}

}  // namespace

Request::Request(const Package& package, std::string_view text)
    : m_package(&package), m_text(lowercase(trim(text))) {
  if (m_text == "latest" || m_text == (package.is_toolkit() ? "system" : "none")) {
    return;
  }
  if (m_text.starts_with('v')) {
    m_text.erase(0, 1);
  }
  const auto pattern = InstallName::parse(m_text);
  if (!pattern || (package.is_toolkit() && !pattern->cuda.empty())) {
    throw not_a_request(package, text);
  }
  m_pattern = *pattern;
}

bool Request::matches(const InstallName& name) const {
  const bool any_provenance = m_pattern.provenance == Provenance::nvidia;
  return !steps_aside() && name.version.starts_with(version().first(k_named_parts)) &&
         name.cuda.starts_with(m_pattern.cuda) &&
         (any_provenance || name.provenance == m_pattern.provenance);
}

Specs parse_specs(const Strings& words) {
  Specs specs;
  const Package* awaiting_version = nullptr;
  for (const std::string& typed : split_words(join(words, " "))) {
    std::string word = lowercase(typed);
    if (awaiting_version == nullptr) {
      awaiting_version = take_package(word);
      if (awaiting_version == nullptr && resembles_package(word)) {
        require_package(typed);
      }
    }
    if (!word.empty() && word != "=") {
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
