
#include "cudaenv/compat/rules.hpp"

namespace cudaenv {
namespace {

/// conda-forge has no older gcc.
constexpr std::uint32_t k_oldest_conda_gcc = 7;

std::string how_to_get_gcc(const Version& limit, const Case& given) {
  if (!given.subject.is_managed) {
    return "add this toolkit with `cudaenv link`, and cudaenv then finds it a gcc that fits";
  }
  if (const auto& named = given.machine.build_gccs;
      !named.empty() && !named.front().origin.starts_with("CC") && named.front().origin != "CXX") {
    return fmt::format("{} names that compiler; unset it", named.front().origin);
  }
  if (limit.part(0) >= k_oldest_conda_gcc) {
    return fmt::format(
        "run `cudaenv install gcc {} --source conda`, which needs no sudo; cudaenv then uses that "
        "gcc automatically",
        limit.str());
  }
  const std::string& manager = given.machine.package_manager;
  return (manager == "apt"
              ? fmt::format("if the distribution has it, `sudo apt-get install g++-{}`\n",
                            limit.str())
              : "") +
         fmt::format("put a g++-{} on PATH, or run `cudaenv config set host-compiler PATH`",
                     limit.str());
}

std::optional<Version> usual_gcc(const Case& given) {
  return given.subject.gcc ? given.subject.gcc : given.machine.gcc;
}

Version gcc_limit_of(const Case& given) {
  const Version& own = given.subject.limits.gcc;
  return own.empty() ? given.matrix.limits_of(given.subject.cuda).gcc : own;
}

Finding judge_gcc(const Version& limit, const Case& given) {
  const auto usual = usual_gcc(given);
  const std::string cuda = given.subject.cuda.series().str();
  const auto used = gcc_for_nvcc(given);
  if (used && (used == usual || (usual && is_admitted(*usual, limit)))) {
    return {"gcc-ok", Verdict::ok, fmt::format("nvcc {} supports gcc {}", cuda, used->str())};
  }
  if (used) {
    return {"gcc-replaced", given.subject.gcc ? Verdict::limited : Verdict::ok,
            fmt::format(
                "{} nvcc {}, so cudaenv makes it use gcc {}",
                usual ? "gcc " + usual->str() + " is too new for" : "there is no default g++ for",
                cuda, used->str())};
  }
  if (!usual) {
    return {"gcc-missing", Verdict::limited,
            fmt::format("nvcc {} needs a g++ {} or older, and there is none; programs that are "
                        "already built still run",
                        cuda, limit.str()),
            how_to_get_gcc(limit, given)};
  }
  return {
      "gcc-too-new", Verdict::limited,
      fmt::format(
          "nvcc {} needs gcc {} or older, and gcc is {}; programs that are already built still run",
          cuda, limit.str(), usual->str()),
      how_to_get_gcc(limit, given)};
}

void add_named_misfits(const Version& limit, const Case& given, Findings& findings) {
  const std::string cuda = given.subject.cuda.series().str();
  if (const auto& setting = given.machine.gcc_setting;
      setting && !is_admitted(setting->version, limit)) {
    findings.push_back(
        {"gcc-setting-unfit", Verdict::ok,
         fmt::format("the host-compiler setting ({}) names gcc {}, which is too new for nvcc {}",
                     setting->origin, setting->version.str(), cuda)});
  }
  for (const auto& [variable, version] : given.machine.build_gccs) {
    if (!is_admitted(version, limit)) {
      findings.push_back(
          {"gcc-variable-unfit", Verdict::limited,
           fmt::format("your {} is gcc {}, which is too new for nvcc {}; a build that passes it to "
                       "nvcc fails",
                       variable, version.str(), cuda),
           fmt::format("unset {}; cudaenv sets it when a build needs it", variable)});
    }
  }
}

}  // namespace

std::optional<Version> gcc_for_nvcc(const Case& given) {
  const Machine& machine = given.machine;
  const auto chosen = choose_gcc(gcc_limit_of(given), given.subject.gcc, [&](GccRank rank) {
    if (!given.subject.is_managed && rank != GccRank::usual) {
      return std::vector<Compiler>();
    }
    std::vector<Version> described =
        rank == GccRank::other ? machine.other_gccs : std::vector<Version>();
    if (machine.gcc && (rank == GccRank::usual || rank == GccRank::other)) {
      described.push_back(*machine.gcc);
    }
    std::ranges::sort(described, std::greater());
    return machine.found_gccs.contains(rank)
               ? machine.found_gccs.at(rank)
               : collect(described, [](auto& each) { return Compiler{{}, each}; });
  });
  // A probe knows the usual one's version in full.
  return !chosen                           ? std::nullopt
         : chosen->first == GccRank::usual ? usual_gcc(given)
                                           : chosen->second.version;
}

Findings judge_compilers(const Case& given) {
  const Machine& machine = given.machine;
  Findings findings;
  if (!given.builds_with_gcc()) {
    return findings;
  }
  const CompilerLimits listed = given.matrix.limits_of(given.subject.cuda);
  const Version gcc_limit = gcc_limit_of(given);
  const Version clang_limit =
      given.subject.limits.clang.empty() ? listed.clang : given.subject.limits.clang;
  if ((usual_gcc(given) || machine.lacks_gxx) && !gcc_limit.empty()) {
    findings.push_back(judge_gcc(gcc_limit, given));
    add_named_misfits(gcc_limit, given, findings);
  }
  if (machine.clang && !is_admitted(*machine.clang, clang_limit)) {
    findings.push_back(
        {"clang-too-new", Verdict::limited,
         fmt::format("nvcc {} needs clang {} or older, and clang is {}",
                     given.subject.cuda.series().str(), clang_limit.str(), machine.clang->str()),
         "name an older clang, or a gcc: `cudaenv config set host-compiler PATH`"});
  }
  return findings;
}

}  // namespace cudaenv
