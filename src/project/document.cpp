#include "cudaenv/project/document.hpp"

namespace cudaenv {

const Node& Node::operator[](std::string_view wanted) const {
  static const Node k_absent;
  const Node* found = find_by(children, wanted, &Node::key);
  return found != nullptr ? *found : k_absent;
}

void Node::visit(const std::function<void(const Node&)>& look) const {
  look(*this);
  for (const Node& child : children) {
    child.visit(look);
  }
}

Strings extras_in(const Node& list) {
  constexpr std::size_t k_most = 32;
  return collect(std::span(list.children).first(std::min(list.children.size(), k_most)),
                 [](const Node& extra) { return extra.text.substr(0, 40); });
}

Error unreadable(const Reading& file, std::size_t line, std::string_view why) {
  return Error(k_bad_file, "{}:{}: {}", file.survey.project.display(file.path), line,
               why.substr(0, 120));
}

Error nested_too_deeply(const Reading& file, std::size_t line) {
  return unreadable(file, line, "it is nested too deeply");
}

}  // namespace cudaenv
