#pragma once

#include "cudaenv/base/variables.hpp"

namespace cudaenv {

/// What a compiler is called with, less its own name.
class Arguments {
 public:
  /// One word, or an option with its value.
  struct Item {
    std::string option{};  ///< The short name. Empty for an input file.
    std::string value{};
    Strings words{};
    std::string
        text{};  ///< Of one that stands unchanged in an option file: as it is written there.
  };

  /// An option file's items stand in its place, and those of nvcc's variables around the rest.
  Arguments(const Strings& words, bool is_nvccs, const Variables& variables);

  bool is_nvccs() const { return m_is_nvccs; }
  std::vector<Item> items() const;
  bool has(std::initializer_list<std::string_view> options) const;
  Strings values_of(std::string_view option) const;
  Strings inputs() const { return values_of(""); }

  void add(const Strings& words);
  void remove(std::initializer_list<std::string_view> options);
  /// `edit` gives the new text of one word of an item.
  void edit_words(const std::function<std::string(const Item&, const std::string&)>& edit);

  /// The words as they were given, except where something in them has changed. A variable whose
  /// items have changed is taken out of `variables`. What is left of an option file that has
  /// changed goes into a new one in `folder`, since a word means something else outside it.
  Strings render(Variables& variables, const Path& folder) const;

 private:
  /// What one item, option file or variable of the call comes to.
  struct Group {
    Strings given;
    std::string variable;
    std::vector<Item> items;
    bool has_changed = false;
  };

  std::vector<Item> parse(const Strings& words) const;
  void expand(const Item& item, std::size_t depth, std::vector<Item>& items) const;
  void add_group(const Strings& given, const std::string& variable, const Strings& words);

  bool m_is_nvccs;
  std::vector<Group> m_groups;
};

}  // namespace cudaenv
