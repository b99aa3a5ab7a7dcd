#include "cudaenv/select/pin.hpp"

#include "cudaenv/base/typed_file.hpp"
#include "fuzz.hpp"

namespace cudaenv::fuzz {

void feed(std::string_view bytes) {
  const Pin pin = parse_pin(decode_typed_file(std::string(bytes), "pin"), "pin");
  for (const Request& request : pin.requests) {
    // A request goes into variables and files, and has to be plain and mean the same there.
    require(request.str().find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-") ==
            std::string::npos);
    const Specs again = parse_specs({request.spec()});
    require(again.size() == 1 && again.front().spec() == request.spec() &&
            again.front().pattern() == request.pattern());
  }
}

}  // namespace cudaenv::fuzz
