#include "cudaenv/machine/gpu_names.hpp"

#include <embedded/gpus.hpp>
#include <nlohmann/json.hpp>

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
          (is_digit(word[series.size()]) || matches_glob(word, "rtxa[0-9]*"))) {
        words += std::string(series) + " ";
        word.erase(0, series.size());
      }
    }
    for (const std::string_view grade : {"ti", "super"}) {
      if (word.ends_with(grade) && is_digit(word.front())) {
        word.insert(word.size() - grade.size(), 1, ' ');
      }
    }
    // A regional model: the RTX 4090D is sold as "RTX 4090 D".
    if (matches_glob(word, "[0-9][0-9][0-9][0-9]d")) {
      word.insert(4, 1, ' ');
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

struct Known {
  Strings row;
  std::string words;
};

const std::vector<Known>& known_names() {
  static const std::vector<Known> k_names = collect(
      read_table("names"), [](const Strings& row) { return Known{row, normalised(row[0])}; });
  return k_names;
}

Table rows_where(const std::function<bool(const Known&)>& fits) {
  return collect(filtered(addresses_of(known_names()), [&](auto* known) { return fits(*known); }),
                 [](const Known* known) { return known->row; });
}

/// NVIDIA reuses numbers: an RTX 6000 is of another generation with each of these.
bool names_another_generation(const std::string& typed, const std::string& known) {
  return std::ranges::any_of(std::array{" ada ", " blackwell ", " pro "}, [&](const char* word) {
    return contains_text(typed, word) && !contains_text(known, word) &&
           contains_text(known, "000 ");
  });
}

/// People leave the brand out, and drivers add to the rest: "K80", "Tesla V100-SXM2-16GB".
Table rows_within(const std::string& typed) {
  const auto length_of = [&](const Known& known) -> std::size_t {
    const std::string bare = replace_all(replace_all(known.words, " tesla ", " "), " quadro ", " ");
    if (names_another_generation(typed, known.words)) {
      return 0;
    }
    return contains_text(typed, known.words)                  ? known.words.size()
           : !is_digit(bare[1]) && contains_text(typed, bare) ? bare.size()
                                                              : 0;
  };
  const std::size_t longest = std::ranges::max(collect(known_names(), length_of));
  return rows_where([&](const Known& known) { return longest > 0 && length_of(known) == longest; });
}

/// The rows for a typed name: its own; else all that it is a part of; else the longest part of it.
Table rows_named(const std::string& typed) {
  const Strings words = split_words(typed);
  const auto has_every_word = [&](const Known& known) {
    return std::ranges::all_of(
        words, [&](auto& word) { return contains_text(known.words, " " + word + " "); });
  };
  Table rows = rows_where([&](const Known& known) { return known.words == typed; });
  if (rows.empty()) {
    rows = rows_where([&](const Known& known) { return contains_text(known.words, typed); });
  }
  rows = rows.empty() ? rows_within(typed) : rows;
  return rows.empty() ? rows_where(has_every_word) : rows;
}

/// nvidia-smi's table cuts a name short: "GeForce RTX 208...".
Table rows_starting(const std::string& start) {
  std::string typed = normalised(start);
  if (std::isalnum(static_cast<unsigned char>(start.back())) != 0) {
    typed.pop_back();
  }
  const bool is_geforce = contains_text(lowercase(start), "geforce");
  Table rows = rows_where([&](const Known& known) {
    return (known.words.starts_with(typed) ||
            lowercase(known.row[0]).starts_with(lowercase(start))) &&
           (!is_geforce || known.row[0].starts_with("GeForce"));
  });
  const std::string whole_words = typed.substr(0, typed.rfind(' ') + 1);
  return rows.empty() && !trim(whole_words).empty() ? rows_named(whole_words) : rows;
}

/// A virtual GPU is its board and a profile: "GRID A100D-4C", "NVIDIA A100-1-10C".
std::optional<std::string> board_of_virtual(const std::string& text) {
  Strings pieces = split(lowercase(trim(text)), '-');
  if (pieces.size() < 2 ||
      !matches_any(pieces.back(), {"[0-9][abcq]", "[0-9][0-9][abcq]", "[0-9][0-9][0-9][abcq]"})) {
    return std::nullopt;
  }
  pieces.pop_back();
  if (pieces.size() > 1 && matches_glob(pieces.back(), "[1-7]")) {
    pieces.pop_back();
  }
  return replace_all(normalised(join(pieces, " ")), " grid ", " ");
}

Table rows_for(const std::string& text) {
  const std::size_t cut = std::min(text.find("..."), text.find("…"));
  if (cut != std::string::npos) {
    return cut == 0 ? Table() : rows_starting(text.substr(0, cut));
  }
  const auto board = board_of_virtual(text);
  const std::string typed = board.value_or(normalised(text));
  const Table own =
      rows_where([&](auto& known) { return board && known.words == " grid" + typed; });
  return !own.empty() || trim(typed).empty() ? own : rows_named(typed);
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
          "give its whole name in quotes, as `nvidia-smi -L` prints it, its capability "
          "(`--gpu X.Y`), or its line from `lspci`");
}

}  // namespace

Gpu identify_gpu(const std::string& text) {
  if (auto capability = typed_capability(text)) {
    return {"", capability};
  }
  if (auto gpu = contains(text, '[') ? by_chip(text) : std::nullopt) {
    return *gpu;
  }
  const Table rows = rows_for(text);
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
