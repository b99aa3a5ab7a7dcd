#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/resolve/resolution.hpp"
#include "cudaenv/select/host_compiler.hpp"
#include "cudaenv/store/compilers.hpp"

namespace cudaenv {
namespace {

constexpr std::uint32_t k_oldest_gcc = 7;

/// Those that fit and have no known clash, the newest first; but the system's own generation leads
/// where it is a recent one, since then programs can share the system's libstdc++.
Specs gccs_to_add(const Version& cuda, const Version& limit, const Resolver& resolver) {
  constexpr std::uint32_t k_recent = 11;
  const std::uint32_t own =
      gcc_of_system_libstdcxx(detect_platform(resolver.inventory.variables)).value_or(0);
  std::vector<std::uint32_t> majors;
  for (std::uint32_t major = limit.part(0); major >= k_oldest_gcc; --major) {
    const Machine machine{.gcc = Version(fmt::format("{}.9", major))};
    if (major == k_oldest_gcc ||
        verdict_of(judge_clashes({{cuda}, machine, resolver.judge().matrix()})) == Verdict::ok) {
      majors.push_back(major);
    }
  }
  std::ranges::stable_partition(
      majors, [&](std::uint32_t major) { return own < k_recent || major <= own; });
  return collect(majors,
                 [](std::uint32_t major) { return Request(gcc_package(), std::to_string(major)); });
}

/// For a mirror, a machine that the user has described knows better than this one.
bool is_lacking(const CompilerChoice& choice, const Subject& subject, const Resolver& resolver) {
  if (!resolver.wanted.is_for_mirror || choice.limit.empty()) {
    return choice.is_lacking;
  }
  Machine machine = resolver.judge().machines().front();
  machine.found_gccs.erase(GccRank::managed);
  return machine.gcc || machine.lacks_gxx
             ? !gcc_for_nvcc({subject, machine, resolver.judge().matrix()})
             : choice.is_lacking;
}

void add_gcc(const Resolved& toolkit, const Resolver& resolver, Resolution& resolution) {
  const Version& limit = resolution.compiler->limit;
  const Error lack(k_no_program,
                   "this machine has no compiler for {}, whose nvcc needs gcc {} or older",
                   toolkit.plan.title(), limit.str());
  const bool may_fetch = !resolver.wanted.order.locked && resolver.offers.carries(gcc_package());
  const Specs gccs = gccs_to_add(toolkit.plan.name.version, limit, resolver);
  if (gccs.empty()) {
    resolution.compiler_problem = lack.with_hint(
        "put a g++-{} on PATH yourself, because conda-forge has no gcc that old", limit.str());
    return;
  }
  Error& problem = resolution.compiler_problem.emplace(
      lack.with_hint("run `cudaenv install {} --source conda`", gccs.front().spec()));
  // A mirror may hold another gcc than the one that suits this machine best.
  const Requirement gcc{.choice = {gccs.front(), Scope::run, ""},
                        .alternatives = {gccs.begin() + 1, gccs.end()}};
  try {
    resolution.gcc = may_fetch ? std::optional(resolve_package(gcc, {}, resolver)) : std::nullopt;
  } catch (const Error& error) {
    throw_if_interrupted();
    problem = problem.with_details({error.what()});
  }
  if (resolution.gcc) {
    resolution.compiler = {limit, resolution.gcc->install.prefix / "bin/g++", true};
  }
}

}  // namespace

void resolve_compiler(const Resolver& resolver, Resolution& resolution) {
  const auto& [wanted, inventory, judge, offers] = resolver;
  const auto install_of = [&](const Package& package) {
    const Resolved* resolved = resolution.find(package);
    return resolved != nullptr ? &resolved->install
           : wanted.selection  ? wanted.selection->install_of(package)
                               : nullptr;
  };
  const Resolved* toolkit = resolution.toolkit();
  const Install* install =
      wanted.packages.empty() || toolkit != nullptr ? install_of(toolkit_package()) : nullptr;
  if (install == nullptr || (toolkit != nullptr && !wanted.adds_gcc && !wanted.selection)) {
    return;
  }
  // The toolkit's own header has the last word, once it is there.
  const bool has_header =
      toolkit == nullptr ||
      (toolkit->missing.empty() || (is_folder(install->prefix) && !install->is_runtime_only()));
  const Version limit = has_header ? read_compiler_limits(install->prefix).gcc
                                   : judge().matrix().limits_of(install->name.version).gcc;
  if (resolution.compiler && resolution.compiler->limit == limit) {
    return;
  }
  const Install* gcc = install_of(gcc_package());
  resolution.compiler = choose_compiler(limit, gcc, inventory);
  resolution.compiler_problem.reset();
  resolution.gcc.reset();
  const Subject subject{.cuda = install->name.version,
                        .gcc = gcc != nullptr ? std::optional(gcc->name.version) : std::nullopt};
  if (toolkit != nullptr && wanted.adds_gcc && toolkit->plan.choice.profile != Profile::runtime &&
      is_native_linux(detect_platform(inventory.variables)) &&
      is_lacking(*resolution.compiler, subject, resolver)) {
    add_gcc(*toolkit, resolver, resolution);
  }
}

}  // namespace cudaenv
