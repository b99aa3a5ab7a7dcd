#include "cudaenv/select/pin.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/model/architectures.hpp"

namespace cudaenv {
namespace {

bool parse_switch(const Line& line) {
  const std::string value = lowercase(line.value);
  if (value != "on" && value != "off") {
    throw Error(k_bad_pin, "{} takes `on` or `off`, not {}", line.key, excerpt(line.value))
        .with_hint("write `{} off`, or remove the line", line.key);
  }
  return value == "on";
}

/// Reads one line into `pin`.
void read_line(Pin& pin, const Line& line) {
  static const Strings k_settings{"profile", "without", "library-path", "arch"};

  const bool is_a_request =
      (!line.key.empty() && is_digit(line.key.front())) || find_package(line.key) != nullptr;
  if (!is_a_request && !contains(k_settings, line.key) && line.key != "with" &&
      closest(line.key, k_settings)) {
    throw Error(k_bad_pin, "there is no setting {}", excerpt(line.key))
        .suggesting(line.key, k_settings);
  }
  if ((line.key + line.value).find_first_of("<>~^") != std::string::npos) {
    throw Error(k_bad_pin, "ranges are not supported")
        .with_hint("`12` means the newest 12.x, and `12.4` the newest 12.4.x");
  }
  if (line.key == "schema") {
    require_schema(line.value);
  } else if (line.key == "profile") {
    pin.components.profile = parse_profile(line.value);
  } else if (line.key == "with") {
    pin.components.include({without_quotes(line.value)});
  } else if (line.key == "without") {
    pin.components.exclude({without_quotes(line.value)});
  } else if (line.key == "arch") {
    pin.architectures =
        parse_architectures(join(pin.architectures, " ") + " " + without_quotes(line.value));
  } else if (line.key == "library-path") {
    pin.library_path = parse_switch(line);
  } else {
    const Specs specs = parse_specs({split(line.key + " " + line.value, '#').front()});
    if (specs.empty()) {
      throw Error(k_bad_pin, "the line names no version")
          .with_hint("write one, such as 12.4, or remove the line");
    }
    for (const Request& request : specs) {
      add_request(pin.requests, request);
    }
  }
}

}  // namespace

Pin parse_pin(std::string_view text, const Path& file) {
  Pin pin;
  pin.file = file;
  for (const Line& line : parse_settings(text)) {
    try {
      read_line(pin, line);
    } catch (const Error& error) {
      const std::string place = fmt::format("{}:{}", file.string(), line.number);
      // A link that came with a project can lead to a file of secrets, so nothing is quoted.
      if (is_link(file)) {
        throw Error(
            k_bad_pin,
            "this file is a link, and that line of the file it points to is not valid in a pin")
            .in(place)
            .with_hint("edit that line, or delete the link");
      }
      throw error.in(place).with_hint("edit that line, or delete the file").as(k_bad_pin);
    }
  }
  pin.requests = with_needed_packages(std::move(pin.requests));
  return pin;
}

std::optional<Pin> read_pin(const Path& file) {
  const auto text = read_typed_file(file);
  return text ? std::optional(parse_pin(*text, file)) : std::nullopt;
}

}  // namespace cudaenv
