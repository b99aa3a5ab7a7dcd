#include "cudaenv/machine/machine_file.hpp"

#include <nlohmann/json.hpp>

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/shallow_json.hpp"
#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/machine/gpu_names.hpp"

namespace cudaenv {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 4> k_system_names{"linux", "wsl", "windows", "macos"};

constexpr std::array<std::string_view, 6> k_trouble_names{"no-gpu",   "nouveau", "not-loaded",
                                                          "mismatch", "stub",    "not-shared"};

constexpr std::string_view k_machine_keys =
    "schema os driver gcc glibc jetson container driver_library driver_cuda clang package_manager "
    "other_gccs trouble gpus lacks_gxx processor jetpack l4t msvc other_msvcs lacks_msvc";
constexpr std::string_view k_gpu_keys = "name compute_capability confirmed";

Error with_example(const Error& error) {
  return error.as({k_bad_machine_file.name, error.code().exit})
      .with_hint(R"(a machine file looks like {{"schema": 1, "driver": "550.54.15"}})");
}

System parse_system(const std::string& name) {
  const auto* const found = find_by(k_system_names, lowercase(name));
  if (found == nullptr) {
    throw Error(k_bad_machine_file, "\"os\" is {}, not linux, wsl, windows or macos",
                excerpt(name));
  }
  return static_cast<System>(found - k_system_names.data());
}

std::string processor_from(const std::string& typed) {
  const std::string name = lowercase(typed);
  return name == "arm64" || name == "sbsa" ? "aarch64" : name == "amd64" ? "x86_64" : name;
}

/// Remembers the key that it is at, so that a fault can be given its line.
class Reader {
 public:
  Machine read(const Json& typed) {
    const Json content = with_known_keys(typed, k_machine_keys);
    if (!content.contains("schema")) {
      throw Error(k_bad_machine_file, "\"schema\" is missing");
    }
    require_schema(text_at(content, "schema").value_or(""));
    Machine machine;
    if (const auto os = text_at(content, "os")) {
      machine.os = parse_system(*os);
    }
    machine.driver = version_at(content, "driver");
    machine.gcc = version_at(content, "gcc");
    machine.glibc = version_at(content, "glibc");
    machine.jetson = content.value("jetson", false);
    machine.lacks_gxx = content.value("lacks_gxx", false);
    machine.container = content.value("container", false);
    machine.driver_library = version_at(content, "driver_library");
    machine.driver_cuda = version_at(content, "driver_cuda");
    machine.clang = version_at(content, "clang");
    machine.msvc = version_at(content, "msvc");
    machine.lacks_msvc = content.value("lacks_msvc", false);
    for (const std::string& msvc : content.value("other_msvcs", Strings())) {
      machine.other_msvcs.emplace_back(m_at = msvc);
    }
    machine.package_manager = text_at(content, "package_manager").value_or("");
    for (const std::string& gcc : content.value("other_gccs", Strings())) {
      machine.other_gccs.emplace_back(m_at = gcc);
    }
    if (const auto* trouble = find_by(k_trouble_names, text_at(content, "trouble").value_or(""))) {
      machine.trouble = static_cast<Trouble>(trouble - k_trouble_names.data());
    }
    for (const Json& gpu : content.value("gpus", Json::array())) {
      machine.gpus.push_back(gpu_from(gpu.is_object() ? with_known_keys(gpu, k_gpu_keys) : gpu));
    }
    machine.jetpack = version_at(content, "jetpack");
    machine.l4t = version_at(content, "l4t");
    machine.processor = processor_from(text_at(content, "processor").value_or(""));
    notice_jetson(machine);
    if (machine.driver && !machine.jetson && machine.os != System::macos) {
      m_at = "driver";
      try {
        require_driver_version(*machine.driver);
      } catch (const Error& error) {
        throw error.as(k_bad_machine_file);
      }
    }
    return machine;
  }

  const std::string& last_read() const { return m_at; }

 private:
  /// Other keys are the user's own, but a misspelt one would silently drop a fact from the verdict.
  Json with_known_keys(const Json& object, std::string_view keys) {
    // nvidia-smi's names, and others that people guess.
    static const std::map<std::string, std::string> k_synonyms{
        {"driver_version", "driver"},
        {"compute_cap", "compute_capability"},
        {"model", "name"},
        {"gpu", "gpus"},
        {"gpu_name", "gpus"}};
    const Strings known = split_words(keys);
    Json plain = Json::object();
    for (const auto& [key, value] : object.items()) {
      plain[replace_all(lowercase(trim(key)), "-", "_")] = value;
    }
    for (const auto& [synonym, key] : k_synonyms) {
      if (contains(known, key) && plain.contains(synonym) && !plain.contains(key)) {
        const Json value = plain[synonym];
        plain[key] = key == "gpus" && !value.is_array() ? Json::array({value}) : value;
      }
    }
    for (const auto& [key, value] : plain.items()) {
      // "cpus" and "libc" are other things, not slips.
      const auto meant = key.size() > 2 ? closest(key, known) : std::nullopt;
      if (meant && meant->front() == key.front() && !contains(known, key) &&
          *meant != "processor" && !plain.contains(*meant)) {
        throw Error(k_bad_machine_file, "{} is not a key", excerpt(m_at = key))
            .suggesting(key, {*meant});
      }
    }
    return plain;
  }

  std::optional<std::string> text_at(const Json& object, const char* key) {
    const Json value = object.value(m_at = key, Json());
    if (value.is_null()) {
      return std::nullopt;
    }
    if (value.is_number_unsigned()) {
      return value.dump();
    }
    // As a number, 550.10 would lose its zero.
    if (!value.is_string()) {
      throw Error(k_bad_machine_file, "\"{}\" has to be text in double quotes", key);
    }
    return value.get<std::string>();
  }

  std::optional<Version> version_at(const Json& object, const char* key) {
    const auto text = text_at(object, key);
    auto version = text ? Version::parse(trim(*text)) : std::nullopt;
    if (text && !version) {
      throw Error(k_bad_machine_file, "\"{}\" is {}, which is not a version", key, excerpt(*text));
    }
    return version;
  }

  Gpu gpu_from(const Json& entry) {
    const std::string name =
        entry.is_string() ? entry.get<std::string>() : text_at(entry, "name").value_or("");
    if (const auto capability =
            entry.is_string() ? std::nullopt : version_at(entry, "compute_capability")) {
      if (capability->size() != 2) {
        throw Error(k_bad_machine_file, "\"compute_capability\" is {}, but has to be like \"8.6\"",
                    capability->str());
      }
      return {name, capability, entry.value("confirmed", true)};
    }
    return identify_gpu(name);
  }

  std::string m_at;
};

}  // namespace

std::string machine_to_json(const Machine& machine) {
  Json content{{"schema", 1}};
  const auto put = [](Json& object, const char* key, const std::optional<Version>& version) {
    if (version) {
      object[key] = version->str();
    }
  };
  content["os"] =
      k_system_names.at(static_cast<std::size_t>(machine.os.value_or(System::gnu_linux)));
  content["container"] = machine.container;
  content["jetson"] = machine.jetson;
  put(content, "l4t", machine.l4t);
  put(content, "jetpack", machine.jetpack);
  if (!machine.processor.empty()) {
    content["processor"] = machine.processor;
  }
  put(content, "driver", machine.driver);
  put(content, "driver_library", machine.driver_library);
  put(content, "driver_cuda", machine.driver_cuda);
  if (machine.trouble) {
    content["trouble"] = k_trouble_names.at(static_cast<std::size_t>(*machine.trouble));
  }
  put(content, "gcc", machine.gcc);
  if (machine.lacks_gxx) {
    content["lacks_gxx"] = true;
  }
  content["other_gccs"] = to_strings(machine.other_gccs);
  put(content, "clang", machine.clang);
  put(content, "msvc", machine.msvc);
  if (machine.os == System::windows) {
    content["other_msvcs"] = to_strings(machine.other_msvcs);
    content["lacks_msvc"] = machine.lacks_msvc;
  }
  put(content, "glibc", machine.glibc);
  content["package_manager"] = machine.package_manager;
  content["gpus"] = Json::array();
  for (const Gpu& gpu : machine.gpus) {
    Json& entry = content["gpus"].emplace_back(Json{{"name", gpu.name}});
    put(entry, "compute_capability", gpu.capability);
    if (!gpu.confirmed) {
      entry["confirmed"] = false;
    }
  }
  return content.dump(2, ' ', false, Json::error_handler_t::replace);
}

Machine parse_machine(const std::string& typed, const Path& file) {
  const std::string text = with_plain_blanks(typed);
  Reader reader;
  try {
    require_shallow_json(text);
    return reader.read(Json::parse(text, nullptr, true, true));
  } catch (const Json::parse_error& fault) {
    const std::string_view cause = fault.what();
    throw with_example(
        Error(k_bad_machine_file, "this is not JSON: {}",
              excerpt(cause.substr(cause.find(": ") + 2)))
            .with_hint("a comment starts with //, and no comma goes before a closing bracket")
            .in(place_in(file, text, fault.byte - 1)));
  } catch (const Json::exception& fault) {
    const std::string_view cause = fault.what();
    throw with_example(Error(k_bad_machine_file, "{}", cause.substr(cause.find("] ") + 2, 160))
                           .in(place_in(file, text, 0)));
  } catch (const Error& error) {
    const std::size_t offset = lowercase(text).find('"' + lowercase(reader.last_read()) + '"');
    throw with_example(error.in(place_in(file, text, offset == text.npos ? 0 : offset)));
  }
}

}  // namespace cudaenv
