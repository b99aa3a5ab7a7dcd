#include "cudaenv/machine/gpu_names.hpp"

#include <embedded/gpus.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "cudaenv/base/files.hpp"

namespace cudaenv {
namespace {

using Table = std::vector<Strings>;

/// Found by the file's layout, since a prompt may be waiting and cannot parse all of it.
std::string_view table_text(const char* name) {
  const std::string_view text = embedded::k_gpus;
  const std::size_t start = text.find('[', text.find(fmt::format("\n  \"{}\":", name)));
  return text.substr(start, text.find("\n  ]", start) + 4 - start);
}

Table read_table(const char* name) { return nlohmann::json::parse(table_text(name)).get<Table>(); }

std::optional<Strings> read_row(const char* table, const std::string& key) {
  std::string_view text = table_text(table);
  const std::size_t start = text.find(fmt::format("[\"{}\",", key));
  if (start == std::string_view::npos) {
    return std::nullopt;
  }
  text = text.substr(start, text.find('\n', start) - start);
  return nlohmann::json::parse(text.substr(0, text.rfind(']') + 1)).get<Strings>();
}

Gpu gpu_from(std::string name, const std::string& capability) {
  return {std::move(name), Version(replace_all(capability, "?", "")), !capability.ends_with('?')};
}

/// A name as whole words between blanks, so that "gtx1080ti" and "GeForce GTX 1080 Ti" agree.
std::string normalised(const std::string& name) {
  std::string text = lowercase(name);
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0; }, ' ');
  std::string words = " ";
  for (std::string word : split_words(text)) {
    for (const std::string_view series : {"gtx", "rtx", "gts", "gt"}) {
      if (word.starts_with(series) && word.size() > series.size() &&
          is_digit(word[series.size()])) {
        words += std::string(series) + " ";
        word.erase(0, series.size());
      }
    }
    for (const std::string_view grade : {"ti", "super"}) {
      if (word.ends_with(grade) && is_digit(word.front())) {
        word.insert(word.size() - grade.size(), 1, ' ');
      }
    }
    words += word == "nvidia" || word == "geforce" || word == "corporation" || word == "nvgpu"
                 ? ""
                 : word + " ";
  }
  return words;
}

std::optional<Version> typed_capability(const std::string& text) {
  const std::string lower = lowercase(trim(text));
  std::string_view digits = lower;
  if (consume(digits, "sm_") || consume(digits, "compute_") || consume(digits, "sm")) {
    const auto number = parse_number(digits.substr(0, digits.find_first_of("af")));
    return number ? Version::parse(fmt::format("{}.{}", *number / 10, *number % 10)) : std::nullopt;
  }
  auto version = Version::parse(digits);
  return version && version->size() == 2 ? version : std::nullopt;
}

/// lspci leads with the chip and adds letters to it: "GK107GL [Quadro K600]".
std::optional<Gpu> by_chip(const std::string& text) {
  std::optional<Gpu> found;
  std::size_t longest = 0;
  for (const Strings& row : read_table("chips")) {
    for (const std::string& word : split_words(uppercase(text.substr(0, text.rfind('['))))) {
      const std::string& chip = row[0];
      if (word.starts_with(chip) && !is_digit(word[chip.size()]) && chip.size() > longest) {
        longest = chip.size();
        found = gpu_from(text, row[1]);
      }
    }
  }
  return found;
}

/// The rows for a typed name: its own; else all that it is a part of; else the longest part of it.
Table rows_named(const std::string& typed) {
  Table exact;
  Table wider;
  Table narrower;
  std::size_t longest = 0;
  for (const Strings& row : read_table("names")) {
    const std::string known = normalised(row[0]);
    // People leave the brand out, and drivers add to the rest: "K80", "Tesla V100-SXM2-16GB".
    const std::string bare = replace_all(replace_all(known, " tesla ", " "), " quadro ", " ");
    if (known == typed) {
      exact.push_back(row);
    } else if (contains_text(known, typed)) {
      wider.push_back(row);
    } else if (const std::size_t length = contains_text(typed, known) ? known.size()
                                          : !is_digit(bare[1]) && contains_text(typed, bare)
                                              ? bare.size()
                                              : 0;
               length > 0 && length >= longest) {
      narrower.resize(length == longest ? narrower.size() : 0);
      narrower.push_back(row);
      longest = length;
    }
  }
  return !exact.empty() ? exact : !wider.empty() ? wider : narrower;
}

Error question(const std::string& text, const std::map<std::string, std::string>& examples) {
  Strings options;
  for (const auto& [capability, name] : examples) {
    options.push_back(normalised(name) == normalised(text)
                          ? capability
                          : fmt::format("{} ({})", capability, name));
  }
  options.resize(std::min<std::size_t>(options.size(), 6));
  return Error(k_option_needed, "which {} is it? That name has been given to GPUs of capability {}",
               excerpt(text), enumerate(options, "or"))
      .with_hint(
          "give its whole name in quotes, its capability (`--gpu {}`), or the line that `lspci` "
          "prints for it",
          "X.Y");
}

}  // namespace

Gpu identify_gpu(const std::string& text) {
  if (auto capability = typed_capability(text)) {
    return {"", capability};
  }
  if (auto gpu = contains(text, '[') ? by_chip(text) : std::nullopt) {
    return *gpu;
  }
  const std::string typed = normalised(text);
  const Table rows = trim(typed).empty() ? Table() : rows_named(typed);
  if (rows.empty()) {
    return by_chip(text).value_or(Gpu{text});
  }
  std::map<std::string, std::string> examples;
  for (const Strings& row : rows) {
    for (const std::string& capability : split_words(row[1])) {
      examples.try_emplace(replace_all(capability, "?", ""), row[0]);
    }
  }
  if (examples.size() > 1) {
    throw question(text, examples);
  }
  return gpu_from(text, rows.front()[1]);
}

Gpu gpu_as_reported(const std::string& name) {
  return unless_failing([&] { return std::optional(identify_gpu(name)); }).value_or(Gpu{name});
}

std::optional<Gpu> gpu_with_pci_id(const std::string& device) {
  if (const auto row = read_row("pci_devices", device)) {
    return gpu_from(row->at(2), row->at(1));
  }
  for (const Strings& row : read_table("pci_ranges")) {
    if (row[0].substr(0, 4) <= device && device <= row[0].substr(5)) {
      return gpu_from(row[2], row[1]);
    }
  }
  return std::nullopt;
}

std::optional<bool> is_data_centre_gpu(const Gpu& gpu) {
  const std::string name = normalised(gpu.name);
  const auto fits = [&](const Strings& patterns) { return matches_any(name, patterns); };
  if (contains_text(lowercase(gpu.name), "geforce") ||
      fits(
          {"* gt *", "* gtx *", "* titan *", "* mx*", "* rtx [2-5]0[5-9]0 *", " [1-5]0[5-9]0 *"})) {
    return false;
  }
  // Of the workstation models only some are admitted.
  if (fits({"* quadro *", "* rtx *"})) {
    return std::nullopt;
  }
  const bool only_in_servers = contains(Strings{"3.7", "8.0", "9.0", "10.0", "10.3"},
                                        gpu.capability.value_or(Version()).str());
  if (only_in_servers || fits({"* tesla *", "* grid *", " [ahlpvkm][0-9]*", " t4 *", " t4g *"})) {
    return true;
  }
  return std::nullopt;
}

}  // namespace cudaenv
