#include "cudaenv/model/request.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/model/compiler_builds.hpp"

namespace cudaenv {
namespace {

/// Installs are named by three numbers; cuDNN's fourth is only in its file names.
constexpr std::size_t k_named_parts = 3;

Error not_a_request(const Package& package, std::string_view text) {
  return Error(k_usage, "{} is not a {} version", excerpt(text), package.title)
      .suggesting(std::string(text), {"latest", package.traits().nothing})
      .with_hint("write a version such as {}, or `latest` or `{}`", package.traits().example,
                 package.traits().nothing);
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

std::string plain_version(std::string text, const Package& package) {
  if (text.starts_with('v')) {
    text.erase(0, 1);
  }
  while (text.ends_with(".x") || text.ends_with(".*")) {
    text.resize(text.size() - 2);
  }
  const bool is_tag = package.traits().is_cuda_release && text.starts_with("cu") &&
                      text.size() <= 5 && parse_number(text.substr(2));
  return is_tag ? cuda_of_tag(Version(text.substr(2))).str() : text;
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

/// Refuses a word that is neither a package nor a request, if it was meant as a package.
void refuse_misspelt_package(const std::string& word) {
  const std::string name = word.substr(0, word.find_first_of("@=:"));
  const bool is_a_name = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == name.npos;
  const bool is_keyword = word == "latest" || word == "system" || word == "none";
  if (is_a_name && !name.empty() && !is_keyword) {
    if (closest(name, {"latest", "system"})) {
      throw not_a_request(toolkit_package(), word);
    }
    require_package(name);
  }
}

}  // namespace

Request::Request(const Package& package, std::string_view text)
    : m_package(&package), m_text(lowercase(trim(text))) {
  if (m_text == "latest" || m_text == package.traits().nothing) {
    return;
  }
  m_text = plain_version(m_text, package);
  const auto pattern = InstallName::parse(m_text);
  if (!pattern || (package.traits().is_cuda_release && !pattern->cuda.empty())) {
    throw not_a_request(package, text);
  }
  m_pattern = *pattern;
  if (package.traits().is_cuda_release && !m_pattern.names_its_origin() &&
      is_compiler_build(version())) {
    const std::vector<Version> releases = releases_with_compiler(version());
    // conda's trees are named by their series alone.
    m_same_compiler = {version(), version().series()};
    append(m_same_compiler, releases);
    m_pattern.version = m_same_compiler.back();
  }
}

bool Request::matches(const InstallName& name) const {
  if (contains(m_same_compiler, name.version)) {
    return true;
  }

  return !is_system_or_none() && name.version.starts_with(version().first(k_named_parts)) &&
         name.cuda.starts_with(m_pattern.cuda) &&
         (!m_pattern.names_its_origin() || name.provenance == m_pattern.provenance);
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

  if (awaiting_version != nullptr && !awaiting_version->traits().needs_version) {
    add_request(specs, Request(*awaiting_version, "latest"));
  } else if (awaiting_version != nullptr) {
    throw Error(k_usage, "{} needs a version", awaiting_version->name)
        .with_hint("for the newest, write `{} latest`", awaiting_version->name);
  }
  return specs;
}

void add_request(Specs& specs, const Request& request) {
  if (const Request* earlier = find_request(specs, request.package())) {
    if (earlier->str() == request.str()) {
      return;
    }
    throw Error(k_usage, "{} is given twice, as {} and as {}", request.package().title,
                earlier->str(), request.str())
        .with_hint("give one version of each package");
  }
  specs.insert(request.package().traits().is_implied ? specs.begin() : specs.end(), request);
}

std::string to_string(const Specs& specs) { return join(collect(specs, &Request::spec), " "); }

const Request* find_request(const Specs& specs, const Package& package) {
  return find_first(specs, [&](const Request& each) { return &each.package() == &package; });
}

Specs with_needed_packages(Specs specs) {
  for (const Request& request : Specs(specs)) {
    const Strings& needed = request.package().needed_package;
    if (!needed.empty() && !request.is_system_or_none() &&
        find_request(specs, require_package(needed.at(0))) == nullptr) {
      specs.emplace_back(require_package(needed.at(0)), needed.at(1));
    }
  }
  return specs;
}

Strings needed_components(const Specs& specs) {
  Strings components;
  for (const Request& request : filtered(specs, std::not_fn(&Request::is_system_or_none))) {
    append(components, request.package().needed_components);
  }
  return distinct(components);
}

Strings take_libraries(const Strings& words, Specs& specs) {
  Strings others;
  for (const std::string& word : split_list(join(words, " "))) {
    const Package* package = find_package(word);
    if (package == nullptr || package->kind != Kind::library) {
      others.push_back(word);
    } else if (find_request(specs, *package) == nullptr) {
      add_request(specs, Request(*package, "latest"));
    }
  }
  return others;
}

Specs with_no_other_library(Specs specs) {
  specs = with_needed_packages(std::move(specs));
  for (const Package& library : library_packages()) {
    if (find_request(specs, library) == nullptr) {
      specs.emplace_back(library, library.traits().nothing);
    }
  }
  return specs;
}

}  // namespace cudaenv
