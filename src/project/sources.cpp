#include <unordered_set>

#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/model/component.hpp"
#include "cudaenv/model/owners.hpp"
#include "cudaenv/model/package.hpp"
#include "cudaenv/model/standard_path.hpp"
#include "cudaenv/project/api_names.hpp"
#include "cudaenv/project/plain_sources.hpp"
#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_read_of_a_source = std::size_t{256} * 1024;

bool has_ending(std::string_view name, std::initializer_list<std::string_view> endings) {
  return contains(endings, name.substr(std::min(name.rfind('.'), name.size())));
}

bool is_header(std::string_view name) {
  return has_ending(name, {".h", ".hpp", ".cuh", ".hh", ".hxx", ".inl"});
}

/// `#if` in the words that `evaluate` takes.
Strings words_of_test(std::string_view test) {
  std::string spaced(
      test.substr(0, std::min({test.find("//"), test.find("/*"), std::size_t{400}})));
  for (const auto& [sign, word] : {std::pair("!=", " <> "),
                                   {"!", " NOT "},
                                   {"&&", " AND "},
                                   {"||", " OR "},
                                   {"(", " ( "},
                                   {")", " ) "}}) {
    spaced = replace_all(spaced, sign, word);
  }
  return filtered(split_words(spaced), [](const std::string& word) { return word != "defined"; });
}

struct Directive {
  std::size_t line;
  std::string_view text;  ///< What follows the `#`.
};

/// Ends with the line of the last include, which spares the reading of most lines of most files.
std::string_view up_to_last_include(std::string_view text) {
  std::size_t last = 0;
  for (auto at = text.find('#'); at != text.npos; at = text.find('#', at + 1)) {
    const std::size_t word = std::min(text.find_first_not_of(" \t", at + 1), text.size());
    last = text.substr(word).starts_with("include") ? word : last;
  }
  return text.substr(0, text.find('\n', last));
}

/// Only a comment that begins its line is heeded, which is how includes are commented out.
std::vector<Directive> directives_in(std::string_view text) {
  std::vector<Directive> directives;
  bool is_in_comment = false;
  consume(text, "\uFEFF");
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    while (line.starts_with(' ') || line.starts_with('\t')) {
      line.remove_prefix(1);
    }
    if (is_in_comment || line.starts_with("/*")) {
      is_in_comment = !contains_text(line, "*/");
    } else if (consume(line, "#")) {
      directives.push_back({number, trim(line)});
    }
  }
  return directives;
}

/// Empty for another directive.
std::string_view header_in(std::string_view directive) {
  const std::size_t start =
      directive.starts_with("include") ? directive.find_first_of("<\"") : directive.npos;
  directive = start == directive.npos ? "" : directive.substr(start + 1);
  directive = directive.substr(0, directive.find_first_of(">\""));
  while (consume(directive, "../") || consume(directive, "./")) {
  }
  return directive;
}

class Sources {
 public:
  explicit Sources(Survey& survey) : m_survey(&survey) {}

  void add_folder(const Folder& folder, bool is_main) {
    for (const std::string& name : folder.files) {
      // A template such as nccl.h.in makes a header of the project's own.
      const std::string made = name.ends_with(".in") ? name.substr(0, name.size() - 3) : name;
      if (is_header(made)) {
        add_header(folder, name, folder.path + made, is_main);
        if (is_main && made != name) {
          m_templates.insert(made);
        }
      }
      if (is_main && (is_header(name) || has_ending(name, {".cu", ".c", ".cc", ".cpp", ".cxx"}))) {
        m_queue.emplace_back(&folder, &name);
        m_survey->has_kernels = m_survey->has_kernels || name.ends_with(".cu");
      }
    }
  }

  void read_all() {
    std::ranges::sort(m_elsewhere, {}, &Header::backwards);
    constexpr std::size_t k_worth_a_cache = 32;
    PlainSources plain(m_queue.size() < k_worth_a_cache ? Path() : m_survey->source_cache,
                       context());
    // The queue grows as includes lead out of the main folders.
    for (std::size_t next = 0; next < m_queue.size(); ++next) {
      const Source source = m_queue[next];
      const std::string path = source.first->path + *source.second;
      const std::string file = m_survey->project.top().native() + "/" + path;
      plain.read_unless_known(file, [&] {
        const auto text = unless_failing([&] {
          return std::optional(decode_text(read_file(file, k_read_of_a_source).value_or(""), file));
        });
        return text && !read({*m_survey, *source.first, path, *text});
      });
    }
    plain.save();
    // A project that makes nccl.h is NCCL.
    std::erase_if(m_survey->uses,
                  [&](const Use& use) { return m_templates.contains(use.name + ".h"); });
  }

 private:
  using Source = std::pair<const Folder*, const std::string*>;

  /// What decides whether an include matters.
  std::string context() const {
    Strings words = collect(m_elsewhere, &Header::backwards);
    for (const Component& component : known_components()) {
      append(words, component.header_starts);
    }
    for (const Package& library : library_packages()) {
      append(words, library.file_stems);
    }
    return join(words, "\n") + (m_survey->weighs_names ? fingerprint(api_names_text()) : "");
  }

  /// One outside the main folders. Sorted, those that an include may mean stand together.
  struct Header {
    std::string backwards;
    Source source;
  };

  static std::string backwards(std::string_view path) {
    return std::string(path.rbegin(), path.rend()) + '/';
  }

  std::vector<Header>::const_iterator first_elsewhere(const std::string& ending) const {
    return std::ranges::lower_bound(m_elsewhere, ending, {}, &Header::backwards);
  }

  bool is_elsewhere(std::string_view header) const {
    const std::string ending = backwards(header);
    const auto first = first_elsewhere(ending);
    return first != m_elsewhere.end() && first->backwards.starts_with(ending);
  }

  /// Queues the headers whose paths end in this, in the order of the folders.
  void follow_elsewhere(const std::string& header) {
    const std::string ending = backwards(header);
    std::vector<Source> found;
    for (auto each = first_elsewhere(ending);
         each != m_elsewhere.end() && each->backwards.starts_with(ending); ++each) {
      if (m_followed.insert(each->source.second).second) {
        found.push_back(each->source);
      }
    }
    std::ranges::sort(found);
    append(m_queue, found);
  }

  void add_header(const Folder& folder, const std::string& name, std::string_view path,
                  bool is_main) {
    if (!is_main) {
      m_elsewhere.push_back({backwards(path), {&folder, &name}});
    }
    // Under each name by which it could be included.
    for (; !path.empty(); path.remove_prefix(std::min(path.find('/'), path.size() - 1) + 1)) {
      if (!owner_of_include(path).empty()) {
        m_own_headers.emplace(path);
      }
      if (is_main && path == name) {
        m_main_names.emplace(path);
      }
    }
  }

  bool matters(std::string_view header) const {
    return !header.empty() && (!owner_of_include(header).empty() || is_torchs(header) ||
                               (!m_elsewhere.empty() && is_elsewhere(header)));
  }

  static bool is_torchs(std::string_view header) {
    return header.starts_with("ATen/cuda/") || header.starts_with("THC/") ||
           header == "torch/extension.h";
  }

  /// A macro is not defined unless a build file does that.
  Condition condition_of(std::string_view test) const {
    const Strings all = words_of_test(test);
    const std::vector<std::string_view> views(all.begin(), all.end());
    return evaluate(views, [&](TestWords words) {
      const std::string name(words.front());
      if (words.size() > 1 || is_digit(name.front())) {
        return name == "0" && words.size() == 1 ? Condition{Truth::no} : unknown_condition(words);
      }
      const std::string* value = m_survey->value_of_option(name);
      return condition_by_name(name).value_or(
          condition_by_value(name, value != nullptr ? *value : ""));
    });
  }

  void follow(const Directive& directive, Branches& branches) const {
    std::string_view text = directive.text;
    if (consume(text, "ifndef")) {
      branches.open(!condition_of(text));
    } else if (consume(text, "ifdef") || consume(text, "if")) {
      branches.open(condition_of(text));
    } else if (consume(text, "elif")) {
      branches.otherwise(condition_of(text));
    } else if (text.starts_with("else")) {
      branches.otherwise();
    } else if (text.starts_with("endif")) {
      branches.close();
    }
  }

  /// Returns whether any of its includes matters.
  bool read(const Reading& file) {
    const std::vector<Directive> directives = directives_in(up_to_last_include(file.text));
    bool has_mattered = false;
    Branches branches({});
    // Conditions are costly, and are worked out only as far as the last include that matters.
    auto followed = directives.begin();
    for (auto directive = directives.begin(); directive != directives.end(); ++directive) {
      const std::string_view header = header_in(directive->text);
      if (header.starts_with("tensorflow/")) {
        m_survey->extends_tensorflow = has_mattered = true;
      }
      if (length_of_standard_path(header) > 0) {
        m_survey->standard_path = {m_survey->project.display(file.path), directive->line,
                                   std::string(k_standard_path)};
        has_mattered = true;
      }
      if (matters(header)) {
        has_mattered = true;
        for (; followed != directive; ++followed) {
          follow(*followed, branches);
        }
        include(file, directive->line, std::string(header), branches.now());
      }
    }
    const bool may_use_cuda = has_mattered || has_ending(file.path, {".cu", ".cuh"});
    return (m_survey->weighs_names && may_use_cuda && read_names(file)) || has_mattered;
  }

  /// Returns whether it has any that a toolkit lacks. Code that tests for a version, or that a
  /// default build leaves out, sets no limit.
  bool read_names(const Reading& file) const {
    const std::vector<ApiUse> uses = api_uses_in(file.text);
    const auto directives = uses.empty() ? std::vector<Directive>() : directives_in(file.text);
    Branches branches({});
    auto followed = directives.begin();
    for (const ApiUse& use : uses) {
      for (; followed != directives.end() && followed->line <= use.line; ++followed) {
        follow(*followed, branches);
      }
      const bool is_in_a_directive =
          followed != directives.begin() && followed[-1].line == use.line;
      if (branches.now().truth == Truth::yes && !is_in_a_directive) {
        claim_for(use, file);
      }
    }
    return !uses.empty();
  }

  void include(const Reading& file, std::size_t line, const std::string& header,
               const Condition& when) {
    if (!is_torchs(header) && !m_own_headers.contains(header)) {
      file.include(line, header, when);
    } else if (is_torchs(header) && when.truth != Truth::no &&
               (header != "torch/extension.h" || m_survey->has_kernels)) {
      file.extend_torch(line, "#include <" + header + ">", when);
    }
    if (when.truth != Truth::no && !m_main_names.contains(header) && is_elsewhere(header) &&
        m_followed_includes.insert(header).second) {
      follow_elsewhere(header);
    }
  }

  Survey* m_survey;
  std::vector<Source> m_queue;
  std::unordered_set<std::string> m_own_headers;  ///< Those that are named as NVIDIA's are.
  std::unordered_set<std::string> m_main_names;
  std::unordered_set<std::string> m_templates;
  std::vector<Header> m_elsewhere;
  std::unordered_set<std::string> m_followed_includes;
  std::unordered_set<const std::string*> m_followed;
};

}  // namespace

void read_sources(const std::vector<bool>& is_main, Survey& survey) {
  Sources sources(survey);
  for (std::size_t index = 0; index < is_main.size(); ++index) {
    const Folder& folder = survey.project.folders()[index];
    sources.add_folder(folder, is_main[index] && !folder.is_above);
  }
  sources.read_all();
}

}  // namespace cudaenv
