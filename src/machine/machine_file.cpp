#include "cudaenv/machine/machine_file.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/lines.hpp"

namespace cudaenv {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 4> k_system_names{"linux", "wsl", "windows", "macos"};

std::optional<std::string> text_at(const Json& object, const char* key) {
  const Json value = object.value(key, Json());
  if (value.is_null()) {
    return std::nullopt;
  }
  if (value.is_number_unsigned()) {
    return value.dump();
  }
  // As a number, 550.10 would lose its zero.
  if (!value.is_string()) {
    throw Error("\"{}\" is {}, but has to be text in double quotes", key, excerpt(value.dump()));
  }
  return value.get<std::string>();
}

std::optional<Version> version_at(const Json& object, const char* key) {
  const auto text = text_at(object, key);
  auto version = text ? Version::parse(trim(*text)) : std::nullopt;
  if (text && !version) {
    throw Error("\"{}\" is {}, which is not a version", key, excerpt(*text));
  }
  return version;
}

System parse_system(const std::string& name) {
  const auto* const found = std::ranges::find(k_system_names, lowercase(name));
  if (found == k_system_names.end()) {
    throw Error("\"os\" is {}, not linux, wsl, windows or macos", excerpt(name));
  }
  return static_cast<System>(found - k_system_names.begin());
}

Machine machine_from(const Json& content) {
  if (!content.contains("schema")) {
    throw Error("\"schema\" is missing");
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
  for (const Json& gpu : content.value("gpus", Json::array())) {
    machine.gpus.push_back(
        {text_at(gpu, "name").value_or(""), version_at(gpu, "compute_capability")});
  }
  return machine;
}

}  // namespace

Machine read_machine_file(const Path& file) {
  const auto text = read_typed_file(file);
  const auto with_example = [&](const Error& error) {
    return error.in(file).with_hint(
        R"(a machine file looks like {{"schema": 1, "driver": "550.54.15"}})");
  };
  if (!text) {
    throw with_example(Error("there is no such machine file"));
  }
  try {
    return machine_from(Json::parse(*text));
  } catch (const Json::exception& fault) {
    const std::string_view cause = fault.what();
    throw with_example(Error("{}", cause.substr(cause.find("] ") + 2, 160)));
  } catch (const Error& error) {
    throw with_example(error);
  }
}

}  // namespace cudaenv
