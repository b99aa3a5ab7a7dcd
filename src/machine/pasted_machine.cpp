#include "cudaenv/machine/pasted_machine.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/log_lines.hpp"
#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/machine/machine_file.hpp"
#include "cudaenv/machine/pasted_words.hpp"
#include "cudaenv/machine/probe.hpp"

namespace cudaenv {
namespace {

using Test = std::function<bool(const Version&, std::size_t at)>;

/// The first version that follows one of `leads` and passes the test.
std::optional<Version> version_led_by(const PastedWords& words, const Strings& leads,
                                      const Test& fits) {
  for (const std::string& lead : leads) {
    for (const std::size_t at : words.after(lead)) {
      if (Version version = leading_version(words[at].text);
          !version.empty() && fits(version, at)) {
        return version;
      }
    }
  }
  return std::nullopt;
}

std::optional<Version> driver_in(const PastedWords& words, std::string_view text) {
  const auto is_driver = [&](const Version& each, std::size_t at) {
    return is_like_a_driver(each) && !is_a_demand(words, at);
  };
  auto driver = version_led_by(
      words, {"driver version", "kmd version", "driver_version", "nvidia driver", "gpu driver"},
      is_driver);
  if (const std::size_t banner = text.find("NVRM version"); !driver && banner != text.npos) {
    driver = parse_driver_banner(text.substr(banner));
  }
  driver = driver ? driver : version_led_by(words, {"driver"}, [&](auto& each, std::size_t at) {
    return is_driver(each, at) && (words[at - 1].starts_line || words[at - 2].ends_field);
  });
  return driver ? driver : driver_mentioned(words);
}

/// Anywhere else than in nvidia-smi's own header, "CUDA Version" means a toolkit.
std::optional<Version> ceiling_in(const PastedWords& words) {
  const auto is_series = [](const Version& each, std::size_t) {
    return each.size() == 2 && each.part(0) < 100;
  };
  const auto is_in_header = [&](const Version& each, std::size_t at) {
    return is_series(each, at) &&
           (words.has_at(at - 7, "nvidia-smi") || words.has_at(at + 1, "attached gpus") ||
            words.has_at(at - 8, "nvml version"));
  };
  auto ceiling = version_led_by(words, {"cuda version"}, is_in_header);
  ceiling =
      ceiling ? ceiling
              : version_led_by(words,
                               {"cuda umd version", "cuda driver version / runtime version",
                                "cuda driver version", "cuda_version", "driver s cuda version is"},
                               is_series);
  // Ollama's.
  ceiling = ceiling ? ceiling : version_led_by(words, {"driver"}, [&](auto& each, std::size_t at) {
    return is_series(each, at) && each.part(0) >= 10 && words[at - 3].lower == "compute";
  });
  // CuPy and PyTorch give the API's number.
  const auto number = version_led_by(
      words, {"cuda driver version", "too old (found version"}, [](auto& each, std::size_t) {
        return each.size() == 1 && each.part(0) >= 1000 && each.part(0) < 100'000;
      });
  return ceiling || !number
             ? ceiling
             : Version(fmt::format("{}.{}", number->part(0) / 1000, number->part(0) % 1000 / 10));
}

std::optional<System> system_in(const PastedWords& words, const std::optional<Version>& driver) {
  const auto says = [&](const char* phrase) { return !words.after(phrase).empty(); };
  if (words.mentions("microsoft-standard") || words.mentions("/usr/lib/wsl")) {
    return System::wsl;
  }
  if (says("os microsoft windows") || says("sys.platform win32") || words.mentions("windows-1") ||
      words.mentions("tcc/wddm") || (says("wddm") && !says("current wddm"))) {
    return System::windows;
  }
  // There Linux's nvidia-smi speaks to Windows' driver, whose version has two numbers.
  const auto tool = version_led_by(
      words, {"nvidia-smi"}, [](const Version& each, std::size_t) { return each.part(0) >= 450; });
  if (tool && driver && driver->size() == 2 && *driver > *tool) {
    return System::wsl;
  }
  return says("persistence-m") || words.mentions("linux") ? std::optional(System::gnu_linux)
                                                          : std::nullopt;
}

/// `GCC version: (Ubuntu 11.4.0-1ubuntu1) 11.4.0`. The driver's banner names another gcc, with
/// these words twice.
std::optional<Version> gcc_in(const PastedWords& words) {
  for (const char* lead : {"gcc version", "gcc gcc"}) {
    for (std::size_t at : words.after(lead)) {
      if (words.has_at(at, "gcc version") || words[at - 3].lower == "version") {
        continue;
      }
      if (words[at].text.starts_with('(')) {
        for (const std::size_t last = at + 8; at < last && !words[at].text.ends_with(')');) {
          ++at;
        }
        ++at;
      }
      if (Version version = leading_version(words[at].text); version.size() >= 2) {
        return version;
      }
    }
  }
  return std::nullopt;
}

void add_jetson(Machine& machine, const PastedWords& words) {
  const auto is_release = [](const Version& each, std::size_t) { return each.size() >= 2; };
  machine.jetpack = version_led_by(words, {"jetpack"}, is_release);
  machine.l4t = version_led_by(words, {"l4t", "[l4t"}, is_release);
  for (const std::size_t at : words.after("(release) revision")) {
    machine.l4t = Version::parse(replace_all(words[at - 3].lower, "r", "") + "." + words[at].text);
  }
  machine.jetson = words.mentions("-tegra");
}

std::optional<Trouble> trouble_in(const PastedWords& words) {
  for (const auto& [phrase, trouble] :
       {std::pair("driver/library version mismatch", Trouble::mismatch),
        {"nvidia-smi has failed", Trouble::not_loaded},
        {"no devices were found", Trouble::no_gpu}}) {
    if (!words.after(phrase).empty()) {
      return trouble;
    }
  }
  return std::nullopt;
}

bool says_something(const Machine& machine) {
  return machine.driver || machine.driver_cuda || !machine.gpus.empty() || machine.jetson;
}

Machine machine_in_words(std::string_view text) {
  const PastedWords words(text);
  Machine machine = machine_in_csv(text, true);
  machine.driver = machine.driver ? machine.driver : driver_in(words, text);
  machine.gpus = machine.gpus.empty() ? gpus_in(words) : machine.gpus;
  machine.gpus = machine.gpus.empty() ? gpus_mentioned(words) : machine.gpus;
  machine.driver_cuda = ceiling_in(words);
  machine.os = system_in(words, machine.driver);
  machine.gcc = gcc_in(words);
  for (const std::size_t at : words.after("libc version")) {
    machine.glibc = version_after(words[at].lower, "glibc-");
  }
  for (const char* processor : {"ppc64le", "aarch64", "x86_64"}) {
    if (!words.after(fmt::format("({})", processor)).empty()) {
      machine.processor = processor;
    }
  }
  add_jetson(machine, words);
  notice_jetson(machine);
  machine.trouble = machine.driver ? std::nullopt : trouble_in(words);
  machine.is_pasted = true;
  return machine;
}

std::optional<Machine> machine_if_any(std::string_view text) {
  Machine machine = machine_in_words(text);
  return says_something(machine) ? std::optional(std::move(machine)) : std::nullopt;
}

/// The machine file that a report ends with.
std::optional<std::string> file_in_report(std::string_view text) {
  const std::size_t heading = text.find(k_report_heading);
  const std::size_t schema = text.find("\"schema\"", heading);
  const std::size_t start = schema == text.npos ? text.npos : text.rfind('{', schema);
  if (start == text.npos) {
    return std::nullopt;
  }
  std::size_t end = start + 1;
  for (int depth = 1; depth > 0 && end < text.size(); ++end) {
    depth += text[end] == '{' ? 1 : text[end] == '}' ? -1 : 0;
  }
  return replace_all(text.substr(start, end - start), "\n", " ");
}

}  // namespace

Machine parse_description(const std::string& bytes, const Path& origin) {
  const std::string text = plain_log(std::string_view(bytes).substr(0, k_paste_limit));
  if (const auto file = file_in_report(text)) {
    return parse_machine(*file, origin);
  }
  if (trim(with_plain_blanks(text)).starts_with('{') || contains_text(text, "\"schema\"")) {
    return parse_machine(decode_typed_file(bytes, origin), origin);
  }
  if (bytes.size() > k_paste_limit) {
    throw Error(k_bad_machine_file, "this is larger than 1 MiB")
        .with_hint("give only the part that describes the machine")
        .in(origin);
  }
  Machine machine = machine_in_words(text);
  if (const Machine rows = machine_in_csv(text, false);
      says_something(machine) ? !machine.driver && rows.driver && !rows.gpus.empty()
                              : !machine.trouble) {
    machine = rows;
    machine.is_pasted = true;
    notice_jetson(machine);
  }
  if (!says_something(machine) && !machine.trouble) {
    throw Error(k_bad_machine_file, "this names no NVIDIA driver and no GPU")
        .with_hint(
            "give any text that names one, such as what `nvidia-smi` or `cudaenv machine` prints")
        .in(origin);
  }
  return machine;
}

void DescriptionInLog::add(std::string_view line) {
  static constexpr std::array<std::string_view, 9> k_openers{
      "NVIDIA-SMI ",      "NVSMI LOG",        "(UUID: GPU-",    "Product Name ", "driver_version",
      "PyTorch version:", "CUDA Capable dev", "GPU models and", k_report_heading};
  m_mentions.add(line);
  if (m_text.size() + line.size() > k_paste_limit) {
    return;
  }
  if (std::ranges::any_of(k_openers, [&](auto opener) { return contains_text(line, opener); })) {
    m_lines_wanted = 150;
  }
  if (m_lines_wanted > 0) {
    --m_lines_wanted;
    m_text += line;
  }
}

std::optional<Machine> DescriptionInLog::described() const {
  const std::string text = replace_all(m_text, "\r", "\n");
  auto machine = unless_failing([&] {
    const auto file = file_in_report(text);
    return file ? std::optional(parse_machine(*file, "")) : machine_if_any(text);
  });
  if (const auto other = machine ? mentioned() : std::nullopt; other && machine->is_pasted) {
    machine->gpus = machine->gpus.empty() ? other->gpus : machine->gpus;
    machine->driver = machine->driver ? machine->driver : other->driver;
  }
  return machine;
}

std::optional<Machine> DescriptionInLog::mentioned() const {
  return unless_failing([&] { return machine_if_any(replace_all(m_mentions.text(), "\r", "\n")); });
}

}  // namespace cudaenv
