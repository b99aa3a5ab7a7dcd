#include "cudaenv/catalog/source.hpp"

#include "cudaenv/catalog/conda_source.hpp"
#include "cudaenv/catalog/nvidia_source.hpp"

namespace cudaenv {
namespace {

template <typename Made>
std::unique_ptr<Source> open(const Situation& situation, const Network& network,
                             Reporter& reporter) {
  return std::make_unique<Made>(situation, network, reporter);
}

}  // namespace

const std::vector<KnownSource>& known_sources() {
  static const std::vector<KnownSource> k_known{
      {Provenance::nvidia, open<NvidiaSource>},
      {Provenance::conda, open<CondaSource>, CondaSource::leftovers}};
  return k_known;
}

Strings source_names() {
  return collect(known_sources(), [](const KnownSource& each) -> std::string {
    return origin_of(each.provenance).name;
  });
}

}  // namespace cudaenv
