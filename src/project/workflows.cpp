#include "cudaenv/project/dependencies.hpp"
#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

/// `cuda`, `cuda-version`, `CUDA_VER`; not `cuda-arch`.
bool names_a_version(const std::string& key) {
  const std::string plain = replace_all(replace_all(lowercase(key), "-", ""), "_", "");
  return matches_any(plain, {"cuda", "cudas", "*cudaver", "*cudaversion", "*cudaversions",
                             "cudatoolkit", "cuver*", "ctk"});
}

void read_node(const Node& node, bool is_a_version, const Reading& file) {
  if (node.key == "exclude") {
    return;
  }
  is_a_version = node.key.empty() ? is_a_version : names_a_version(node.key);
  const std::string& text = node.text;
  const Version cuda =
      text.starts_with("cu") ? tagged_cuda(text) : cuda_of_tag(leading_version(text));
  if (is_a_version && is_plausible_cuda(cuda) && !contains(text, ':')) {
    file.claim(node.line, "a job with CUDA " + cuda.first(3).str(),
               {.version = cuda.series(), .trust = Trust::hint, .is_alternative = true});
  } else if (contains_text(text, "cu")) {
    note_image(file, node.line, text, Trust::hint);
    // A block's text begins on the line after its mark.
    const bool is_block = contains(text, '\n');
    for_each_statement(text, [&](const Statement& statement) {
      note_command(file, node.line + (is_block ? statement.line : 0), statement.text, Trust::hint);
    });
  }
  for (const Node& child : node.children) {
    read_node(child, is_a_version, file);
  }
}

}  // namespace

void read_workflow(const Reading& file) { read_node(parse_yaml(file), false, file); }

}  // namespace cudaenv
