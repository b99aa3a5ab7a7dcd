#include "cudaenv/front/remedies.hpp"
#include "cudaenv/front/targets.hpp"
#include "fuzz.hpp"

namespace cudaenv::fuzz {

void feed(std::string_view bytes) {
  const TargetFacts facts{
      Version("12.9"),
      {Version("5.0"), Version("5.2"), Version("8.0"), Version("8.9"), Version("9.0")},
      Version("5.2"),
      {{Version("8.9")}}};
  const Strings words = split(bytes, ' ');
  Arguments arguments(words, true, {});
  Variables variables;
  require(retarget(arguments, facts).has_changed() || arguments.render(variables, {}) == words);
  remedies_for(without_colours(bytes));
  missing_component(bytes, words);
}

}  // namespace cudaenv::fuzz
