#include "cudaenv/machine/mentions.hpp"

#include <array>
#include <bitset>

#include "cudaenv/base/files.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_most_named = 4;

/// People write these with no brand before them.
constexpr std::array<std::string_view, 14> k_bare_models{"a100", "a800", "a10g",  "a6000", "b200",
                                                         "b300", "gb10", "gh200", "h100",  "h200",
                                                         "h800", "l40",  "p100",  "v100"};
constexpr std::array<std::string_view, 14> k_keywords{"geforce",
                                                      "gtx",
                                                      "rtx",
                                                      "tesla",
                                                      "quadro",
                                                      "titan",
                                                      "nvidia ",
                                                      "found version",
                                                      "driver",
                                                      "libcuda.so.",
                                                      "libnvidia-ml.so.",
                                                      "capability",
                                                      "compute=",
                                                      "reported version"};

std::size_t key_with(std::size_t key, char each) {
  return ((key << 5U) | (static_cast<unsigned char>(each) & 31U)) & 0x7FFFU;
}

/// The first three letters of each keyword, so that one pass over a line finds them all.
const std::bitset<0x8000>& keyword_starts() {
  static const std::bitset<0x8000> k_starts = [] {
    std::bitset<0x8000> starts;
    for (const auto& list : {k_keywords, k_bare_models}) {
      for (const std::string_view word : list) {
        starts.set(key_with(key_with(key_with(0, word[0]), word[1]), word[2]));
      }
    }
    return starts;
  }();
  return k_starts;
}

std::string_view keyword_at(std::string_view text) {
  for (const auto* list : {&k_keywords, &k_bare_models}) {
    for (const std::string_view word : *list) {
      if (std::ranges::equal(text.substr(0, word.size()), word, {}, folded)) {
        return word;
      }
    }
  }
  return {};
}

std::string without_brackets(std::string_view word) {
  const auto pieces = split_at_any(word, "()[]{},.!?");
  return pieces.empty() ? "" : std::string(pieces.front());
}

bool is_brand(const std::string& word) {
  return contains(
      std::array{"nvidia", "geforce", "gtx", "gt", "rtx", "tesla", "quadro", "titan", "pro"}, word);
}

bool is_grade(const std::string& word) {
  return contains(std::array{"ti", "super", "d", "laptop", "sff", "pascal", "ada", "blackwell",
                             "nvl", "pcie", "x", "xp", "v"},
                  word);
}

bool is_known_alone(const PastedWords& words, std::size_t at, const std::string& model) {
  const std::string_view stem = std::string_view(model).substr(0, model.find_first_of("s-"));
  // These are also names of other things.
  const bool is_short = contains(std::array{"A10", "A30", "A40", "K80", "L4", "P40", "T4"},
                                 without_brackets(words[at].text));
  return ((model.starts_with("gtx") || model.starts_with("rtx")) && model.size() > 3) ||
         contains(k_bare_models, stem) ||
         (is_short &&
          (matches_any(words[at - 1].lower, {"a", "an"}) ||
           words[at + 1].lower.starts_with("gpu") || words[at + 3].lower.starts_with("gpu")));
}

/// Brands, a model's number, and its grades. Moves `at` behind them.
std::string name_at(const PastedWords& words, std::size_t& at) {
  Strings name;
  const auto next = [&] { return without_brackets(words[at].lower); };
  const auto take = [&] { name.push_back(without_brackets(words[at++].text)); };
  while (is_brand(next()) && name.size() < 4) {
    take();
  }
  const std::string model = next();
  const bool stands_alone = is_known_alone(words, at, model);
  // After the maker alone, a number is the driver's.
  const bool follows_brand = !name.empty() && std::ranges::any_of(model, is_digit) &&
                             (lowercase(name.back()) != "nvidia" || !is_digit(model.front()) ||
                              matches_glob(model, "[1-5]0[5-9]0*"));
  if (stands_alone || follows_brand) {
    take();
  } else if (name.empty() || !contains_text(lowercase(join(name, " ")), "titan")) {
    at += name.empty() ? 1 : 0;
    return {};
  }
  while (is_grade(next()) && !words[at - 1].ends_field) {
    take();
  }
  return join(name, " ");
}

std::optional<Version> driver_in_file_name(const std::string& word) {
  for (const char* lead :
       {"libcuda.so.", "libnvidia-ml.so.", "nvidia-driver-", "nvidia-linux-x86_64-"}) {
    // cuda-compat's is newer than the kernel's.
    if (auto version = version_after(word, lead, 1);
        version && is_like_a_driver(*version) && !contains_text(word, "compat")) {
      return version;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Gpu> gpus_mentioned(const PastedWords& words) {
  PastedNames names;
  std::vector<Gpu> gpus;
  for (std::size_t at = 0; at < words.size() && gpus.size() < k_most_named;) {
    const std::string name = name_at(words, at);
    const auto gpu =
        name.empty() || is_a_demand(words, at - 1) ? std::nullopt : names.gpu_named(name);
    if (gpu && gpu->capability && !contains(gpus, gpu->capability, &Gpu::capability)) {
      gpus.push_back(*gpu);
    }
  }
  for (const char* lead : {"compute capability", "compute"}) {
    for (const std::size_t at : gpus.empty() ? words.after(lead) : std::vector<std::size_t>()) {
      const Version number = leading_version(words[at].text);
      if (number.size() == 2 && number.part(0) >= 2 && number.part(0) <= 12 &&
          number.part(1) < 10 && !is_a_demand(words, at)) {
        return {{"", number}};
      }
    }
  }
  return gpus;
}

std::optional<Version> driver_mentioned(const PastedWords& words) {
  for (const char* lead : {"kernel reported version is", "driver nvidia v", "driver version is",
                           "driver is", "driver", "drivers"}) {
    for (const std::size_t at : words.after(lead)) {
      std::string_view word = words[at].lower;
      consume(word, "v");
      if (Version version = leading_version(word);
          is_like_a_driver(version) && version.part(0) >= 300 && !is_a_demand(words, at)) {
        return version;
      }
    }
  }
  // Files of two drivers do not say which is loaded.
  std::optional<Version> found;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const auto version = driver_in_file_name(words[at].lower);
    if (version && found && !version->agrees_with(*found)) {
      return std::nullopt;
    }
    found = std::max(found, version);
  }
  return found;
}

bool is_a_demand(const PastedWords& words, std::size_t at) {
  constexpr std::size_t k_words_before = 7;
  for (std::size_t before = at;
       before > 0 && at - before < k_words_before && !words[before].starts_line; --before) {
    if (words[before - 1].text.ends_with('.')) {
      break;
    }
    if (matches_any(words[before - 1].lower,
                    {"requir*", "minimum", "least", "needs", "needed", "supports", "supported",
                     "compiled", "brand", "tested", "tuned", "optimi[sz]ed"})) {
      return true;
    }
  }
  return words[at].text.ends_with('+') ||
         (matches_any(words[at + 1].lower, {"or", "and"}) &&
          matches_any(words[at + 2].lower, {"newer*", "later*", "higher*", "above*", "greater*"}));
}

void Mentions::add(std::string_view line) {
  constexpr std::size_t k_around = 100;
  constexpr std::size_t k_most_pieces = 50;
  const auto& starts = keyword_starts();
  std::size_t key = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    key = key_with(key, line[at]);
    const std::string_view keyword = starts[key] && at >= 2 ? keyword_at(line.substr(at - 2)) : "";
    if (keyword.empty()) {
      continue;
    }
    const std::string_view piece = line.substr(at - std::min(at, k_around), 2 * k_around);
    if (auto& kept = m_pieces[keyword]; kept.size() < k_most_pieces && kept.emplace(piece).second) {
      m_text.append(piece).append("\n");
    }
  }
}

}  // namespace cudaenv
