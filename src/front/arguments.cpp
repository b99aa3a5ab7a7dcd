#include "cudaenv/front/arguments.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_deepest_option_file = 8;
constexpr std::size_t k_largest_option_file = std::size_t{16} << 20U;

struct Spelling {
  std::string_view name;
  std::string_view long_name{};
  bool has_value = true;
};

/// The options that matter, and those whose value could be taken for an option or a file.
constexpr auto k_nvcc_options = std::to_array<Spelling>({
    {"-arch", "--gpu-architecture"},
    {"-code", "--gpu-code"},
    {"-gencode", "--generate-code"},
    {"-ccbin", "--compiler-bindir"},
    {"-optf", "--options-file"},
    {"-o", "--output-file"},
    {"-odir", "--output-directory"},
    {"-x", "--x"},
    {"-l", "--library"},
    {"-L", "--library-path"},
    {"-I", "--include-path"},
    {"-D", "--define-macro"},
    {"-U", "--undefine-macro"},
    {"-include", "--pre-include"},
    {"-isystem", "--system-include"},
    {"-MF", "--dependency-output"},
    {"-MT", "--dependency-target-name"},
    {"-cudart", "--cudart"},
    {"-std", "--std"},
    {"-rdc", "--relocatable-device-code"},
    {"-Xcompiler", "--compiler-options"},
    {"-Xlinker", "--linker-options"},
    {"-Xptxas", "--ptxas-options"},
    {"-Xnvlink", "--nvlink-options"},
    {"-Xarchive", "--archive-options"},
    {"-Xfatbin", "--fatbin-options"},
    {"-Xcudafe"},
    {"-Xcicc"},
    {"-run-args", "--run-args"},
    {"-c", "--compile", false},
    {"-dc", "--device-c", false},
    {"-dw", "--device-w", false},
    {"-dlink", "--device-link", false},
    {"-dlto", "--dlink-time-opt", false},
    {"-E", "--preprocess", false},
    {"-M", "--generate-dependencies", false},
    {"-MM", "--generate-nonsystem-dependencies", false},
    {"-ptx", "--ptx", false},
    {"-cubin", "--cubin", false},
    {"-fatbin", "--fatbin", false},
    {"-optix-ir", "--optix-ir", false},
    {"-ltoir", "--ltoir", false},
    {"-cuda", "--cuda", false},
    {"-lib", "--lib", false},
    {"-run", "--run", false},
    {"-link", "--link", false},
    {"-lineinfo", "--generate-line-info", false},
});

constexpr auto k_gcc_options = std::to_array<Spelling>({
    {"-o"},
    {"-x"},
    {"-l"},
    {"-L"},
    {"-I"},
    {"-D"},
    {"-U"},
    {"-include"},
    {"-isystem"},
    {"-MF"},
    {"-MT"},
    {"-MQ"},
    {"-Xlinker"},
    {"-Xclang"},
    {"-Xpreprocessor"},
    {"-Xassembler"},
    {"-rpath"},
});

/// These may have their value right behind them.
constexpr std::array<std::string_view, 5> k_joined{"-l", "-L", "-I", "-D", "-U"};

struct OptionWord {
  std::string value;  ///< With its quotes and backslashes resolved.
  std::string text;
};

std::vector<OptionWord> split_option_file(std::string_view text, std::string_view quotes) {
  std::vector<OptionWord> words;
  bool is_in_word = false;
  char quote = '\0';
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char each = text[at];
    if (quote == '\0' && static_cast<unsigned char>(each) <= ' ') {
      is_in_word = false;
      continue;
    }
    OptionWord& word = std::exchange(is_in_word, true) ? words.back() : words.emplace_back();
    word.text += each;
    if (each == '\\' && at + 1 < text.size()) {
      word.value += text[++at];
      word.text += text[at];
    } else if (each == quote || (quote == '\0' && contains(quotes, each))) {
      quote = each == quote ? '\0' : each;
    } else {
      word.value += each;
    }
  }
  return words;
}

/// Named by its text, so that calls share it and a rebuild makes no other.
Path option_file_with(const std::string& text, const Path& folder) {
  Path file = folder / fingerprint(text);
  if (read_file(file) != text) {
    make_directories(folder);
    replace_file(file, text);
  }
  return file;
}

}  // namespace

Arguments::Arguments(const Strings& words, bool is_nvccs, const Variables& variables)
    : m_is_nvccs(is_nvccs) {
  const auto add_variable = [&](const char* name) {
    if (is_nvccs) {
      add_group({}, name, split_words(value_of(variables, name)));
    }
  };
  add_variable("NVCC_PREPEND_FLAGS");
  for (const Item& item : parse(words)) {
    expand(item, 0, m_groups.emplace_back(Group{item.words, "", {}}).items);
  }
  add_variable("NVCC_APPEND_FLAGS");
}

std::vector<Arguments::Item> Arguments::parse(const Strings& words) const {
  const auto options = m_is_nvccs ? std::span<const Spelling>(k_nvcc_options) : k_gcc_options;
  std::vector<Item> items;
  for (auto word = words.begin(); word != words.end(); ++word) {
    Item& item = items.emplace_back(Item{*word, "", {*word}});
    if (!word->starts_with('-') || *word == "-") {
      const bool is_file_of_options = !m_is_nvccs && word->starts_with('@');
      item.option = is_file_of_options ? "-optf" : "";
      item.value = word->substr(is_file_of_options ? 1 : 0);
      continue;
    }
    const std::size_t equals = m_is_nvccs ? word->find('=') : word->npos;
    const std::string_view name = std::string_view(*word).substr(0, equals);
    if (const Spelling* known = find_first(options, [&](const Spelling& each) {
          return name == each.name || name == each.long_name;
        })) {
      item.option = known->name;
      if (equals != word->npos) {
        item.value = word->substr(equals + 1);
      } else if (known->has_value && word + 1 != words.end()) {
        item.value = item.words.emplace_back(*++word);
      }
    } else if (contains(k_joined, name.substr(0, 2))) {
      item.option = word->substr(0, 2);
      item.value = word->substr(2);
    }
  }
  return items;
}

// A file that cannot be read is left for the compiler to complain of.
void Arguments::expand(const Item& item, std::size_t depth, std::vector<Item>& items) const {
  std::string text;
  bool is_read = item.option == "-optf" && depth < k_deepest_option_file;
  for (const std::string& file : !is_read     ? Strings()
                                 : m_is_nvccs ? split(item.value, ',')
                                              : Strings{item.value}) {
    const auto part = is_file(file)
                          ? unless_failing([&] { return read_file(file, k_largest_option_file); })
                          : std::nullopt;
    is_read = is_read && part && part->size() < k_largest_option_file;
    text += part.value_or("") + "\n";
  }
  if (!is_read) {
    items.push_back(item);
    return;
  }
  const auto words = split_option_file(text, m_is_nvccs ? "\"" : "\"'");
  auto word = words.begin();
  for (Item& inner : parse(collect(words, &OptionWord::value))) {
    inner.text = join(collect(std::span(word, inner.words.size()), &OptionWord::text), " ");
    word += std::ssize(inner.words);
    // One that names itself would be read without end.
    expand(inner, inner.value == item.value ? k_deepest_option_file : depth + 1, items);
  }
}

void Arguments::add_group(const Strings& given, const std::string& variable, const Strings& words) {
  Group& group = m_groups.emplace_back(Group{given, variable, {}});
  for (const Item& item : parse(words)) {
    expand(item, 0, group.items);
  }
}

std::vector<Arguments::Item> Arguments::items() const {
  std::vector<Item> all;
  for (const Group& group : m_groups) {
    append(all, group.items);
  }
  return all;
}

bool Arguments::has(std::initializer_list<std::string_view> options) const {
  return std::ranges::any_of(m_groups, [&](const Group& group) {
    return std::ranges::any_of(group.items,
                               [&](auto& item) { return contains(options, item.option); });
  });
}

Strings Arguments::values_of(std::string_view option) const {
  Strings values;
  for (const Group& group : m_groups) {
    for (const Item& item : group.items) {
      if (item.option == option) {
        values.push_back(item.value);
      }
    }
  }
  return values;
}

void Arguments::add(const Strings& words) { add_group(words, "", words); }

void Arguments::remove(std::initializer_list<std::string_view> options) {
  for (Group& group : m_groups) {
    group.has_changed |=
        std::erase_if(group.items, [&](auto& item) { return contains(options, item.option); }) > 0;
  }
}

void Arguments::edit_words(
    const std::function<std::string(const Item&, const std::string&)>& edit) {
  for (Group& group : m_groups) {
    for (Item& item : group.items) {
      const Strings words = collect(item.words, [&](auto& word) { return edit(item, word); });
      if (words != item.words) {
        item = parse(words).front();
        group.has_changed = true;
      }
    }
  }
}

Strings Arguments::render(Variables& variables, const Path& folder) const {
  Strings words;
  for (const Group& group : m_groups) {
    if (!group.has_changed) {
      append(words, group.given);
      continue;
    }
    variables.erase(group.variable);
    for (auto item = group.items.begin(); item != group.items.end();) {
      std::string text;
      for (; item != group.items.end() && !item->text.empty(); ++item) {
        text += item->text + " ";
      }
      const std::string file = text.empty() ? "" : option_file_with(text, folder).string();
      append(words, text.empty() ? (item++)->words
                    : m_is_nvccs ? Strings{"-optf", file}
                                 : Strings{"@" + file});
    }
  }
  return words;
}

}  // namespace cudaenv
