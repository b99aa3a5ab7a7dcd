// The ways in which pastes list GPUs.

#include "cudaenv/machine/pasted_words.hpp"

namespace cudaenv {
namespace {

constexpr std::uint64_t k_most_gpus = 100;
constexpr std::size_t k_longest_name = 9;

/// From `0`, `0.`, `0,1,2` or `0-7`; none for another word.
std::vector<std::uint64_t> indices_in(std::string_view word) {
  std::vector<std::uint64_t> indices;
  for (const std::string_view piece : split_at_any(word.substr(0, 300), ",")) {
    const std::size_t dash = piece.find('-');
    const auto first =
        parse_number(piece.substr(0, piece.ends_with('.') ? piece.size() - 1 : dash));
    const auto last = dash == piece.npos ? first : parse_number(piece.substr(dash + 1));
    if (!first || !last || *last >= k_most_gpus) {
      return {};
    }
    for (std::uint64_t index = *first; index <= *last; ++index) {
      indices.push_back(index);
    }
  }
  return indices;
}

class Lists {
 public:
  explicit Lists(const PastedWords& words) : m_words(words) {}

  /// `GPU 0: NAME` of `nvidia-smi -L` and collect_env; `Device 0: "NAME"` of deviceQuery.
  std::vector<Gpu> numbered() {
    std::map<std::uint64_t, Gpu> gpus;
    for (std::size_t at = 0; at < m_words.size(); ++at) {
      if (!is_label(at)) {
        continue;
      }
      const auto gpu = gpu_at(at + (m_words[at + 2].lower == "name" ? 3 : 2));
      const auto stated = capability_after(at + 2);
      for (const std::uint64_t index : indices_in(m_words[at + 1].text)) {
        if (gpu) {
          gpus.try_emplace(index, *gpu);
        }
        if (stated && gpus.contains(index)) {
          gpus[index] = {gpus[index].name, stated};
        }
      }
    }
    return collect(gpus, [](auto& each) { return each.second; });
  }

  /// nvidia-smi's rows: a number, the name, a mode (not before 2013), and an address.
  std::vector<Gpu> tabulated() {
    std::map<std::uint64_t, Gpu> gpus;
    for (std::size_t at = 0; at < m_words.size(); ++at) {
      const auto index = indices_in(m_words[at].text);
      std::string name;
      for (std::size_t end = at + 1; index.size() == 1 && end <= at + k_longest_name; ++end) {
        if (const bool has_mode = is_mode(end); has_mode || is_address(end)) {
          const auto gpu = m_names.gpu_named(std::string(trim(name)));
          if (gpu && (!has_mode || is_address(end + 1) || m_words[end + 1].text == "N/A" ||
                      m_words[end].ends_field)) {
            gpus.try_emplace(index.front(), *gpu);
          }
          break;
        }
        name += " " + m_words[end].text;
      }
    }
    return collect(gpus, [](auto& each) { return each.second; });
  }

  /// A line for each GPU, as from `nvidia-smi -q`, lspci and /proc.
  std::vector<Gpu> each_after(std::string_view lead) {
    std::vector<Gpu> gpus;
    for (const std::size_t at : m_words.after(lead)) {
      if (const auto gpu = gpus.size() < k_most_gpus ? gpu_at(at) : std::nullopt) {
        gpus.push_back(*gpu);
      }
    }
    return gpus;
  }

  /// One line that speaks for all, or a list below it.
  std::vector<Gpu> first_after(std::string_view lead) {
    for (std::size_t at : m_words.after(lead)) {
      at += matches_any(m_words[at].lower, {"[0-9]x", "[0-9][0-9]x"}) ? 1 : 0;
      std::vector<Gpu> gpus;
      for (auto gpu = gpu_at(at); gpu && gpus.size() < k_most_gpus; gpu = gpu_at(at)) {
        gpus.push_back(*gpu);
        at += split_words(gpu->name).size();
      }
      if (const auto stated = gpus.size() == 1 ? capability_after(at) : std::nullopt) {
        gpus.front() = {gpus.front().name, stated};
      }
      if (!gpus.empty()) {
        return gpus;
      }
    }
    return {};
  }

  /// Lines that are a known GPU's name and no more, as people type it beside the driver's version.
  std::vector<Gpu> bare() {
    std::vector<Gpu> gpus;
    for (std::size_t at = 0; at < m_words.size() && gpus.size() < k_most_gpus; ++at) {
      const auto gpu = m_words[at].starts_line ? gpu_at(at) : std::nullopt;
      if (gpu && gpu->capability) {
        gpus.push_back(*gpu);
      }
    }
    return gpus;
  }

 private:
  bool is_label(std::size_t at) const {
    return (m_words[at].lower == "gpu" || m_words[at].lower == "device") &&
           !indices_in(m_words[at + 1].text).empty();
  }

  bool is_mode(std::size_t at) const {
    static const Strings k_modes{"on", "off", "n/a", "tcc", "wddm", "mcdm", "err!"};
    return contains(k_modes, m_words[at].lower);
  }

  bool is_address(std::size_t at) const { return matches_glob(m_words[at].text, "000*:??:??.?*"); }

  /// Where a paste has lost its line breaks, the next key ends a name.
  bool ends_a_name(std::size_t at) const {
    const std::string& word = m_words[at].lower;
    return is_label(at) || (word.starts_with('(') && word != "(nvgpu)") ||
           m_words.has_at(at, "nvidia driver") ||
           (word == "with" && !m_words.has_at(at + 1, "max-q")) ||
           contains(Strings{"cuda", "cuda_home", "driver", "product", "and", "but", "for", "i",
                            "in", "is", "on", "to", "using"},
                    word);
  }

  std::optional<Gpu> gpu_at(std::size_t start) {
    Strings name;
    for (std::size_t at = start; name.size() < k_longest_name && !ends_a_name(at); ++at) {
      const std::string& word = m_words[at].text;
      // nvidia-smi cuts a long name short with three dots.
      const bool ends_a_sentence = word.ends_with('.') && !word.ends_with("..");
      name.push_back(word.substr(0, word.size() - (ends_a_sentence ? 1 : 0)));
      if (m_words[at].ends_field || ends_a_sentence) {
        break;
      }
    }
    return m_names.gpu_named(join(name, " "));
  }

  std::optional<Version> capability_after(std::size_t start) const {
    for (std::size_t at = start; at < start + 40 && !is_label(at); ++at) {
      if (m_words.has_at(at, "compute capability") || m_words.has_at(at, "version number") ||
          matches_any(m_words[at + 1].lower, {"(arch", "*compute_capability"})) {
        Version number = leading_version(m_words[at + 2].text);
        if (number.size() == 2 && number.part(0) < 100 && number.part(1) < 10) {
          return number;
        }
      }
    }
    return std::nullopt;
  }

  const PastedWords& m_words;
  PastedNames m_names;
};

}  // namespace

std::vector<Gpu> gpus_in(const PastedWords& words) {
  Lists lists(words);
  std::vector<std::vector<Gpu>> found{lists.numbered(), lists.each_after("product name"),
                                      lists.each_after("product_name"), lists.tabulated()};
  found.push_back(lists.each_after("compatible controller nvidia corporation"));
  append(found.back(), lists.each_after("3d controller nvidia corporation"));
  found.push_back(lists.each_after("model"));
  for (const char* lead : {"gpu models and configuration", "gpu type", "gpu.name", "gpu model",
                           "gpu name", "gpu(s)", "gpus", "gpu", "accelerator", "name"}) {
    found.push_back(lists.first_after(lead));
  }
  found.push_back(lists.bare());
  const auto* best = find_first(found, [](const std::vector<Gpu>& gpus) {
    return !gpus.empty() && !contains(gpus, std::nullopt, &Gpu::capability);
  });
  best = best != nullptr ? best : find_by(found, false, &std::vector<Gpu>::empty);
  return best != nullptr ? *best : std::vector<Gpu>();
}

}  // namespace cudaenv
