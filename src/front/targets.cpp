#include "cudaenv/front/targets.hpp"

#include "cudaenv/base/lines.hpp"

namespace cudaenv {
namespace {

/// One piece of device code that a call asks for.
struct DeviceCode {
  /// The virtual architecture that the source is compiled for. Empty for a word that is no target.
  CodeTarget source;
  std::string form;  ///< "sm" for machine code, "compute" for PTX, or "lto".
  CodeTarget target;
  std::string word{};
  bool is_cmakes = false;  ///< It is spelt as CMake spells its list of architectures.

  std::string name() const { return form + "_" + target.number(); }
};
using DeviceCodes = std::vector<DeviceCode>;

DeviceCode parse_code(const CodeTarget& source, std::string_view word) {
  const std::size_t bar = std::min(word.find('_'), word.size());
  const std::string form(word.substr(0, bar));
  const auto target = contains(Strings{"sm", "compute", "lto"}, form) && bar < word.size()
                          ? CodeTarget::parse(word.substr(bar + 1))
                          : std::nullopt;
  return {source, form, target.value_or(CodeTarget()), std::string(word)};
}

CodeTarget source_for(const CodeTarget& target) {
  // There is no compute_21.
  return target.number() == "21" ? CodeTarget{Version("2.0")} : target;
}

std::vector<std::string_view> list_of_codes(std::string_view text) {
  return split_at_any(text, ",[]\"'\\ ");
}

/// `arch=compute_70,code=[sm_70,compute_70]`, in either order.
void add_gencode(std::string_view value, bool is_cmakes, DeviceCodes& codes) {
  CodeTarget source;
  std::vector<std::string_view> words;
  for (std::string_view word : list_of_codes(value)) {
    if (consume(word, "arch=")) {
      source = parse_code({}, word).target;
    } else if (consume(word, "code="); !word.empty()) {
      words.push_back(word);
    }
  }
  for (const std::string_view word : words) {
    codes.emplace_back(parse_code(source, word)).is_cmakes = is_cmakes;
  }
}

/// `-arch=sm_70` alone stands for that machine code and its PTX.
void add_short_form(const std::string& arch, DeviceCodes& codes) {
  DeviceCode code = parse_code({}, arch);
  code.source = source_for(code.target);
  codes.push_back(code);
  if (code.form == "sm") {
    codes.push_back({code.source, "compute", {code.source.capability}, arch});
  }
}

DeviceCodes codes_of_keyword(const std::string& keyword, const TargetFacts& facts) {
  DeviceCodes codes;
  const auto add = [&](const Version& target, const char* form) {
    codes.push_back({{target}, form, {target}, keyword});
  };
  if (keyword == "native" && facts.sees_a_gpu && facts.cuda >= Version("11.6")) {
    for (const CodeTarget& gpu : facts.gpus) {
      add(gpu.capability, "sm");
    }
  } else if (keyword.starts_with("all") && facts.cuda >= Version("11.5")) {
    for (const Version& target : facts.known) {
      if (keyword == "all" || target.part(1) == 0 || target == facts.known.front()) {
        add(target, "sm");
      }
    }
    add(Version(facts.known.back().first(1).str() + ".0"), "compute");
  } else if (keyword == "native" && facts.gpus.empty()) {
    add(facts.by_default, "sm");
  } else {
    add({}, "sm");
  }
  return codes;
}

/// As nvcc reads them: the last `-arch` counts, and every `-code` and `-gencode`.
DeviceCodes asked_codes(const Arguments& arguments, const TargetFacts& facts) {
  DeviceCodes codes;
  const Strings archs = arguments.values_of("-arch");
  const std::string arch = archs.empty() ? "" : without_quotes(archs.back());
  const std::string listed = join(arguments.values_of("-code"), ",");
  for (const std::string_view word : list_of_codes(listed)) {
    codes.push_back(parse_code(parse_code({}, arch).target, word));
  }
  if (!archs.empty() && listed.empty() && contains(Strings{"native", "all", "all-major"}, arch)) {
    codes = codes_of_keyword(arch, facts);
  } else if (!archs.empty() && listed.empty()) {
    add_short_form(arch, codes);
  }
  for (const Arguments::Item& item : arguments.items()) {
    if (item.option == "-gencode") {
      add_gencode(item.value,
                  item.words.front().starts_with("--generate-code=") && contains(item.value, '['),
                  codes);
    }
  }
  return codes;
}

bool is_known(const CodeTarget& target, const TargetFacts& facts) {
  const Version first(target.suffix == "f" ? "12.9" : target.suffix == "a" ? "12.0" : "1.0");
  return contains(facts.known, target.capability) && facts.cuda >= first;
}

bool is_too_old(const CodeTarget& target, const TargetFacts& facts) {
  return !target.capability.empty() && target.capability < facts.known.front();
}

/// The GPU's own target, or else the nearest below it. Nothing where the toolkit has dropped it.
std::optional<CodeTarget> target_of_gpu(const CodeTarget& gpu, const TargetFacts& facts) {
  if (is_known(gpu, facts)) {
    return gpu;
  }
  std::optional<CodeTarget> nearest;
  for (const Version& each : facts.known) {
    // The others of a major may be for embedded GPUs alone.
    if (each <= gpu.capability && (each.part(1) == 0 || each == gpu.capability)) {
      nearest = {each};
    }
  }
  return nearest;
}

bool runs_on(const CodeTarget& gpu, const DeviceCodes& codes, bool counts_ptx) {
  return std::ranges::any_of(codes, [&](const DeviceCode& code) {
    return (code.form != "compute" || counts_ptx) &&
           best_for(gpu.capability, {code.target}, code.form != "sm");
  });
}

/// The newest that the call compiles for anyway and the GPU can take, as the driver would choose.
/// Old code keeps the oldest, under which `__shfl_down` exists and a warp runs in lockstep.
CodeTarget source_for_gpu(const CodeTarget& target, const DeviceCodes& kept, bool is_old,
                          const TargetFacts& facts) {
  Version best;
  for (const DeviceCode& code : kept) {
    best =
        code.source.capability <= target.capability ? std::max(best, code.source.capability) : best;
  }
  if (best.empty() && !is_old) {
    return source_for(target);
  }
  return {best.empty() ? facts.known.front() : best};
}

DeviceCodes codes_for_gpus(const DeviceCodes& kept, bool is_old, bool counts_ptx,
                           const TargetFacts& facts) {
  DeviceCodes all = kept;
  for (const CodeTarget& gpu : facts.gpus) {
    auto target = target_of_gpu(gpu, facts);
    const bool is_native = target && target->capability.part(0) == gpu.capability.part(0);
    if (target && !runs_on(gpu, all, counts_ptx || !is_native)) {
      const CodeTarget source = source_for_gpu(*target, kept, is_old, facts);
      target->suffix = source.suffix;
      all.push_back({source, is_native ? "sm" : "compute", is_native ? *target : source});
    }
  }
  return {all.begin() + std::ssize(kept), all.end()};
}

/// A call that makes one file of PTX or machine code takes one target, and `-dlto` no `-gencode`.
Strings words_for(const DeviceCodes& codes, const Arguments& arguments) {
  const DeviceCode* real = nullptr;
  for (const DeviceCode& code : codes) {
    real = code.form == "sm" ? &code : real;
  }
  const DeviceCode& last = real != nullptr ? *real : codes.back();
  if (arguments.has({"-ptx", "-optix-ir", "-ltoir"})) {
    return {"-arch=compute_" + last.source.number()};
  }
  if (arguments.has({"-dlto"})) {
    return {"-arch=sm_" + last.target.number()};
  }
  return distinct(
      arguments.has({"-cubin"}) ? DeviceCodes{last} : codes, [](const DeviceCode& code) {
        return fmt::format("-gencode=arch=compute_{},code={}", code.source.number(), code.name());
      });
}

void set_codes(const DeviceCodes& codes, Arguments& arguments) {
  arguments.remove({"-arch", "-code", "-gencode"});
  arguments.add(words_for(codes, arguments));
}

/// A build may make one such file for each of several targets, and choose as it runs.
bool is_one_of_a_set(const Arguments& arguments, const DeviceCodes& asked) {
  const std::string output = Path(join(arguments.values_of("-o"), " ")).filename();
  return std::ranges::any_of(asked, [&](const DeviceCode& code) {
    return matches_glob("/" + output + "/",
                        fmt::format("*[!0-9]{}[!0-9]*", target_number(code.target.capability)));
  });
}

bool makes_device_code(const Arguments& arguments) {
  const Strings inputs = arguments.inputs();
  const bool has_kernels =
      contains(arguments.values_of("-x"), "cu") ||
      std::ranges::any_of(inputs, [](auto& each) { return matches_any(each, {"*.cu", "*.ptx"}); });
  return !inputs.empty() &&
         (has_kernels || !arguments.has({"-c", "-dc", "-E", "-M", "-MM", "-lib"}));
}

/// A device link keeps only machine code, so no PTX would be left for the driver.
bool is_for_device_link(const Arguments& arguments) {
  const auto is_relocatable = [](const std::string& input) {
    bool is_found = false;
    if (matches_any(input, {"*.o", "*.a", "*.obj"})) {
      unless_failing([&] {
        look_into_file(input, [&](std::string_view bytes) {
          is_found = contains_text(bytes, "__nv_relfatbin");
        });
      });
    }
    return is_found;
  };
  return arguments.has({"-dc", "-dlink"}) || contains(arguments.values_of("-rdc"), "true") ||
         std::ranges::any_of(filtered(arguments.inputs(), is_file), is_relocatable);
}

/// An old project has its target in its flags, and CMake adds the GPU's from CUDAARCHS. That says
/// nothing of the code.
bool is_gpu_added_by_cmake(const DeviceCodes& asked, const DeviceCodes& kept,
                           const TargetFacts& facts) {
  return std::ranges::any_of(
             asked,
             [&](auto& code) { return !code.is_cmakes && is_too_old(code.source, facts); }) &&
         std::ranges::all_of(
             kept, [&](auto& code) { return code.is_cmakes && contains(facts.gpus, code.target); });
}

/// Those that the toolkit has. Code that it has, from a source that it lacks, gets the oldest.
DeviceCodes known_codes(const DeviceCodes& asked, const TargetFacts& facts, Strings& dropped) {
  DeviceCodes kept;
  for (DeviceCode code : asked) {
    if (is_known(code.target, facts) && is_too_old(code.source, facts)) {
      add_unique(dropped, "compute_" + code.source.number());
      code.source = {facts.known.front()};
    }
    if (is_known(code.target, facts) && is_known(code.source, facts)) {
      kept.push_back(code);
    } else {
      add_unique(dropped, code.word);
    }
  }
  return kept;
}

}  // namespace

Retargeting retarget(Arguments& arguments, const TargetFacts& facts) {
  if (facts.known.empty() || arguments.inputs().empty()) {
    return {};
  }
  DeviceCodes asked = asked_codes(arguments, facts);
  Retargeting result{distinct(asked, &DeviceCode::word)};
  if (asked.empty()) {
    add_short_form("sm_" + target_number(facts.by_default), asked);
  }
  DeviceCodes kept = known_codes(asked, facts, result.dropped);
  const bool is_old =
      std::ranges::any_of(asked, [&](auto& code) { return is_too_old(code.source, facts); });
  if (is_gpu_added_by_cmake(asked, kept, facts)) {
    kept.clear();
    result.asked = result.dropped;
  }
  const bool is_ptx_alone = arguments.has({"-ptx", "-optix-ir", "-ltoir"});
  if (result.dropped.empty() &&
      (!makes_device_code(arguments) ||
       ((is_ptx_alone || arguments.has({"-cubin"})) && is_one_of_a_set(arguments, asked)))) {
    return result;
  }
  // A call that has to change anyway may as well spare the driver its work.
  const bool counts_ptx =
      is_ptx_alone || (facts.has_jit && result.dropped.empty() && !arguments.has({"-cubin"}) &&
                       !is_for_device_link(arguments));
  DeviceCodes made = kept;
  if (result.dropped.empty() && is_ptx_alone) {
    std::ranges::for_each(made, [](auto& code) { code = {code.source, "compute", code.source}; });
  }
  const DeviceCodes added = codes_for_gpus(made, is_old, counts_ptx, facts);
  result.has_added = !added.empty();
  if (kept.empty()) {
    // With the PTX it runs on later GPUs too, as `-arch` has it.
    const CodeTarget source = !added.empty() ? added.front().source
                              : is_old       ? CodeTarget{facts.known.front()}
                                             : CodeTarget{facts.by_default};
    kept.push_back({source, "compute", {source.capability}});
    kept.front().source.suffix.clear();
    if (added.empty()) {
      kept.push_back({source, "sm", source});
    }
  }
  append(kept, added);
  if (result.has_changed()) {
    set_codes(kept, arguments);
  }
  return result;
}

bool target_only_gpus(Arguments& arguments, const TargetFacts& facts) {
  const DeviceCodes codes =
      facts.known.empty() ? DeviceCodes() : codes_for_gpus({}, false, false, facts);
  const DeviceCodes asked = asked_codes(arguments, facts);
  const auto is_older = [&](const DeviceCode& code) { return code.source < codes.front().source; };
  if (codes.empty() || (!asked.empty() && std::ranges::none_of(asked, is_older))) {
    return false;
  }
  set_codes(codes, arguments);
  return true;
}

bool lower_sources(Arguments& arguments, const Version& newest, const TargetFacts& facts) {
  if (!contains(facts.known, newest)) {
    return false;
  }
  DeviceCodes codes = asked_codes(arguments, facts);
  bool has_changed = false;
  for (DeviceCode& code : codes) {
    if (code.source.capability > newest) {
      code = {{newest}, code.form, {code.form == "sm" ? code.target.capability : newest}};
      has_changed = true;
    }
  }
  if (has_changed) {
    set_codes(codes, arguments);
  }
  return has_changed;
}

}  // namespace cudaenv
