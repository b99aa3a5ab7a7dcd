#include "cudaenv/machine/driver_offers.hpp"

#include "cudaenv/base/os/process.hpp"

namespace cudaenv {
namespace {

/// 550.54.15 of "3:550.54.15-1.el9".
std::optional<Version> upstream_version(std::string_view text) {
  const Version version = leading_version(text.substr(text.find(':') + 1));
  return version.part(0) > 100 ? std::optional(version) : std::nullopt;
}

bool is_apt_driver(const std::string& name) {
  const std::string branch = "[0-9][0-9][0-9]";
  return matches_any(
      name,
      {"nvidia-" + branch, "nvidia-driver-" + branch, "nvidia-driver-" + branch + "-open",
       "nvidia-driver-" + branch + "-server", "nvidia-driver", "nvidia-tesla-" + branch + "-driver",
       "nvidia-legacy-" + branch + "xx-driver", "cuda-drivers-" + branch});
}

std::vector<DriverOffer> from_apt(const Question& ask) {
  std::map<std::string, std::optional<Version>> drivers;
  Strings policy{"policy"};
  for (const std::string& line : ask({"search", "--names-only", "^(nvidia-|cuda-drivers)"})) {
    if (const std::string name = line.substr(0, line.find(' ')); is_apt_driver(name)) {
      drivers[name] =
          upstream_version(name.substr(std::min(name.find_first_of("0123456789"), name.size())));
      policy.push_back(name);
    }
  }
  // A transitional package's name tells another branch than its version.
  std::string name;
  for (const std::string& line : drivers.empty() ? Strings() : ask(policy)) {
    if (std::string_view candidate = trim(line);
        consume(candidate, "Candidate: ") && drivers.contains(name)) {
      drivers[name] = upstream_version(candidate);
    } else if (!line.starts_with(' ')) {
      name = line.substr(0, line.find(':'));
    }
  }
  std::vector<DriverOffer> offers;
  for (const auto& [package, driver] : drivers) {
    if (driver) {
      offers.push_back({package, *driver, "sudo apt-get install " + package});
    }
  }
  return offers;
}

std::vector<DriverOffer> from_dnf(const Question& ask) {
  std::vector<DriverOffer> offers;
  for (const std::string& line : ask({"--quiet", "--cacheonly", "list", "--showduplicates",
                                      "akmod-nvidia*", "nvidia-driver"})) {
    const Strings words = split_words(line);
    if (const auto driver = words.size() == 3 ? upstream_version(words[1]) : std::nullopt) {
      const std::string package = words[0].substr(0, words[0].rfind('.'));
      offers.push_back(
          {package, *driver, fmt::format("sudo dnf install {}-{}", package, driver->str())});
    }
  }
  return offers;
}

}  // namespace

std::vector<DriverOffer> offered_drivers(Variables variables) {
  variables["LC_ALL"] = std::string("C");
  const auto dnf = find_program("dnf", variables);
  const auto program = dnf ? dnf : find_program("apt-cache", variables);
  const auto ask = [&](Strings arguments) {
    arguments.insert(arguments.begin(), *program);
    return split(run_process({arguments, variables, std::chrono::seconds(30)}).output, '\n');
  };
  return program ? read_offers(dnf.has_value(), ask) : std::vector<DriverOffer>();
}

std::vector<DriverOffer> read_offers(bool is_dnf, const Question& ask) {
  const std::vector<DriverOffer> offers = is_dnf ? from_dnf(ask) : from_apt(ask);
  // Of a branch, the newest build in the package that is plainly named after it.
  const auto merit = [](const DriverOffer& offer) {
    return std::tuple(offer.driver, contains_text(offer.package, offer.driver.first(1).str()),
                      -std::ssize(offer.package));
  };
  std::map<Version, DriverOffer> by_branch;
  for (const DriverOffer& offer : offers) {
    const auto [best, is_first] = by_branch.try_emplace(offer.driver.first(1), offer);
    if (merit(offer) > merit(best->second)) {
      best->second = offer;
    }
  }
  return collect(by_branch, [](const auto& branch) { return branch.second; });
}

}  // namespace cudaenv
