#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/machine/driver_offers.hpp"
#include "cudaenv/machine/machine_file.hpp"
#include "cudaenv/machine/probe.hpp"
#include "fuzz.hpp"

namespace cudaenv::fuzz {

void feed(std::string_view bytes) {
  if (const auto version = parse_driver_banner(bytes)) {
    require(contains_text(bytes, version->str()));
  }
  for (const bool is_dnf : {false, true}) {
    for (const DriverOffer& offer :
         read_offers(is_dnf, [&](const Strings& /*arguments*/) { return split(bytes, '\n'); })) {
      require(contains_text(bytes, offer.package));
    }
  }
  const Machine machine = parse_machine(decode_typed_file(std::string(bytes), "file"), "file");
  require(parse_machine(machine_to_json(machine), "file").driver == machine.driver);
}

}  // namespace cudaenv::fuzz
