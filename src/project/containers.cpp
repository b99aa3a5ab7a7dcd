#include "cudaenv/base/lines.hpp"
#include "cudaenv/project/dependencies.hpp"
#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_longest_value = 300;

/// `$NAME`, `${NAME}` and `${NAME:-default}`. What is not known leaves a `$`.
std::string substituted(std::string_view text, const auto& value_of_name) {
  constexpr std::string_view k_letters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
  std::string result;
  text = text.substr(0, 20'000);
  for (auto at = text.find('$'); at != text.npos; at = text.find('$')) {
    result += text.substr(0, at);
    text.remove_prefix(at + 1);
    const bool has_braces = consume(text, "{");
    const std::string name(text.substr(0, text.find_first_not_of(k_letters)));
    const std::size_t end = has_braces ? std::min(text.find('}'), text.size()) : name.size();
    std::string_view rest = text.substr(name.size(), end - name.size());
    const bool has_default = consume(rest, ":-") || consume(rest, "-");
    const std::string value = value_of_name(name);
    result += !value.empty() && (rest.empty() || has_default) ? value
              : has_default                                   ? std::string(rest)
                                                              : "$";
    text.remove_prefix(std::min(end + (has_braces ? 1 : 0), text.size()));
  }
  return result.append(text);
}

std::string with_defaults(std::string_view text) {
  return substituted(text, [](const std::string& /*name*/) { return std::string(); });
}

void note_cudnn(const Reading& file, std::size_t line, const Version& version, Clue base) {
  base.package = &require_package("cudnn");
  base.version = version.series();
  file.claim(line, std::string(trim("cuDNN " + base.version.str())), base);
}

/// `CUDA_VERSION=12.1`, as an argument of a build.
void note_argument(const Reading& file, std::size_t line, std::string_view assignment) {
  const auto words = split_at_any(assignment, "=");
  const std::string name = words.size() == 2 ? lowercase(words[0]) : "";
  const Version cuda = name.empty() ? Version() : leading_version(words[1]).series();
  if ((name == "cuda" || name == "cuda_version") && is_plausible_cuda(cuda)) {
    file.claim(line, "a build for CUDA " + cuda.str(),
               {.version = cuda, .trust = Trust::image, .is_alternative = true});
  } else if (!name.empty()) {
    note_image(file, line, words[1], Trust::image);
  }
}

void note_arguments(const Reading& file, const Node& build) {
  for (const Node& argument : build["args"].children) {
    note_argument(file, argument.line,
                  (argument.key.empty() ? "" : argument.key + "=") + with_defaults(argument.text));
  }
}

}  // namespace

void note_image(const Reading& file, std::size_t line, std::string_view image, Trust trust) {
  const std::string name = lowercase(image.substr(0, std::min(image.find('@'), k_longest_value)));
  const std::size_t colon = name.rfind(':');
  if (colon == name.npos || contains(name, ' ')) {
    return;
  }
  const std::string repository = name.substr(0, colon);
  const std::string tag = name.substr(colon + 1);
  Version cuda = matches_any(repository, {"*/cuda", "*/cudagl", "*/l4t-cuda", "cuda"})
                     ? leading_version(tag)
                     : Version();
  for (const char* lead : {"cuda", "cuda-", "cuda_", "cu"}) {
    cuda = cuda.empty() ? cuda_of_tag(version_after(tag, lead, 1).value_or(Version())) : cuda;
  }
  // The stage that compiles counts before the one that ships.
  const bool has_no_compiler = contains_text(tag, "-runtime") || contains_text(tag, "-base");
  const Clue base{.version = cuda.series(),
                  .trust = trust,
                  .is_alternative = true,
                  .is_implied = has_no_compiler && trust != Trust::hint};
  if (is_plausible_cuda(cuda)) {
    file.claim(line, "an image with CUDA " + cuda.first(3).str(), base);
    if (contains_text(tag, "cudnn") && trust != Trust::hint) {
      note_cudnn(file, line, version_after(tag, "cudnn", 1).value_or(Version()), base);
    }
  } else if (contains_text(repository, "nvidia/") && matches_glob(tag, "[12][0-9].[01][0-9]-*")) {
    file.claim(
        line,
        "NVIDIA's image of " + tag.substr(0, 5) + ", whose tag is a date and not a CUDA version",
        {.claim = Claim::nothing, .trust = trust});
  }
}

void note_command(const Reading& file, std::size_t line, std::string_view command, Trust trust) {
  const Clue base{.trust = trust, .is_alternative = true, .is_implied = true};
  const std::string joined = replace_all(command, "--torch-backend ", "--torch-backend=");
  for (const std::string_view part : split_at_any(joined, " \t\"'&;")) {
    if (!contains_text(part, "cu")) {
      continue;
    }
    const std::string word(part.substr(0, k_longest_value));
    Clue clue = base;
    if (contains_text(word, "/whl/")) {
      clue.version = tagged_cuda(build_of_index(word));
    } else if (matches_any(word, {"--torch-backend=cu*", "UV_TORCH_BACKEND=cu*"})) {
      clue.version = tagged_cuda(word.substr(word.find('=')));
    } else if (word.starts_with("torch==")) {
      clue.version = tagged_cuda(word);
    } else if (word.starts_with("cuda-") &&
               matches_any(word, {"cuda-toolkit-[0-9]*-*", "cuda-nvcc-[0-9]*-*"})) {
      clue.version = leading_version(replace_all(word.substr(word.find('-', 5) + 1), "-", "."));
    } else if (contains_text(word, "cuda") && contains(word, '=')) {
      note_conda_spec(file, line, word, base);
    }
    if (is_plausible_cuda(clue.version)) {
      file.claim(line, "an install for CUDA " + clue.version.str(), clue);
    }
  }
}

void read_dockerfile(const Reading& file) {
  Variables arguments;
  // Two letters may stand for hundreds, so all values together get a share of the file's size.
  std::size_t room = (4 * file.text.size()) + (std::size_t{16} * 1024);
  bool has_run_out = false;
  const auto value_of_name = [&](const std::string& name) {
    std::string value = has_run_out ? "" : value_of(arguments, name);
    has_run_out = has_run_out || value.size() > room;
    room -= std::min(value.size(), room);
    return value;
  };
  for_each_statement(file.text, [&](const Statement& statement) {
    const auto& [line, text] = statement;
    const Strings words = split_words(replace_all(without_quotes(substituted(text, value_of_name)),
                                                  "--torch-backend ", "--torch-backend="));
    const std::string instruction = words.empty() ? "" : uppercase(words.front());
    for (const std::string& word : std::span(words).subspan(words.empty() ? 0 : 1)) {
      const std::size_t equals = word.find('=');
      if ((instruction == "ARG" || instruction == "ENV") && equals != word.npos) {
        arguments[word.substr(0, equals)] = word.substr(equals + 1, k_longest_value);
        note_command(file, line, word.starts_with("UV_TORCH_BACKEND") ? word : "", Trust::image);
      } else if (instruction == "FROM" || instruction == "FROM:") {
        note_image(file, line, word, Trust::image);
      } else if (instruction == "RUN") {
        note_command(file, line, word, Trust::image);
      }
    }
  });
  if (has_run_out) {
    file.survey.project.note(
        file.survey.project.display(file.path) +
        " is too large once its variables are expanded, so cudaenv skips the later ones");
  }
}

void read_compose(const Reading& file) {
  parse_yaml(file).visit([&](const Node& node) {
    if (node.key == "image") {
      note_image(file, node.line, with_defaults(node.text), Trust::image);
    } else if (node.key == "build") {
      note_arguments(file, node);
    }
  });
}

void read_devcontainer(const Reading& file) {
  const Node top = parse_json(file);
  note_image(file, top["image"].line, top["image"].text, Trust::image);
  note_arguments(file, top["build"]);
  for (const Node& feature : top["features"].children) {
    const Node& toolkit = feature["cudaVersion"];
    const Node& cudnn = feature["cudnnVersion"];
    const Clue base{.version = leading_version(toolkit.text).series(),
                    .trust = Trust::image,
                    .is_alternative = true};
    if (is_plausible_cuda(base.version)) {
      file.claim(toolkit.line, "a dev container feature with CUDA " + base.version.str(), base);
    }
    if (const Version version = leading_version(cudnn.text);
        !version.empty() && feature["installCudnn"].text != "false") {
      note_cudnn(file, cudnn.line, version, base);
    }
  }
}

}  // namespace cudaenv
