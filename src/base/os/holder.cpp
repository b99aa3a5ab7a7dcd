#include "cudaenv/base/os/holder.hpp"

#include "cudaenv/base/text.hpp"

namespace cudaenv {

std::optional<Holder> Holder::parse(std::string_view text) {
  const Strings fields = split(text, '+');
  if (fields.size() != 4 || parse_number(fields[0]).value_or(0) == 0) {
    return std::nullopt;
  }
  return Holder{fields[0], fields[1], fields[2], fields[3]};
}

std::string Holder::str() const { return join({process, started, table, host}, "+"); }

bool Holder::can_be_seen() const { return table == this_process().table; }

}  // namespace cudaenv
