#include "cudaenv/commands/console.hpp"

#include "cudaenv/base/os/terminal.hpp"
#include "cudaenv/base/url.hpp"
#include "cudaenv/commands/json.hpp"

namespace cudaenv::commands {
namespace {

constexpr std::chrono::milliseconds k_redraw_interval(100);

/// Never wider than the terminal: a line that wraps would put the count to erase out of step.
std::string progress_bar(const std::string& item, std::uint64_t done,
                         std::optional<std::uint64_t> total) {
  constexpr std::uint64_t k_cells = 20;
  const std::size_t width = terminal_width(Stream::errors) - 1;
  std::string bar = fmt::format("  {:<29} {}", item, format_size(done));
  if (total.value_or(0) > 0) {
    const std::uint64_t shown = std::min(done, *total);
    bar =
        fmt::format("  {:<29} [{:-<{}}] {} of {}", item, std::string(shown * k_cells / *total, '#'),
                    k_cells, format_size(done), format_size(*total));
    bar = width >= 76 ? bar : fmt::format("{:>4}% {}", shown * 100 / *total, item);
  }
  return bar.substr(0, width);
}

}  // namespace

Console::Console(const Variables& variables)
    : m_terminal(is_terminal(Stream::errors) && value_of(variables, "TERM") != "dumb"),
      m_colour(m_terminal && value_of(variables, "NO_COLOR").empty()) {}

std::size_t Console::width() { return std::min<std::size_t>(terminal_width(Stream::output), 100); }

void Console::print(const std::string& data) {
  m_owes_json = m_owes_json && data.empty();
  if (m_shell) {
    ShellCode code(*m_shell);
    code.print(data);
    emit(code.str());
  } else if (!data.empty()) {
    write_to(Stream::output, data.ends_with('\n') ? data : data + "\n");
  }
}

void Console::emit(const std::string& code) {
  const std::scoped_lock lock(m_mutex);
  write_to(Stream::output, code);
}

void Console::fail(const Error& error) {
  say(Verbosity::quiet, labelled("error", "31", error));
  if (m_owes_json) {
    const Json fault = Json::object({{"code", std::string(error.code().name)},
                                     {"message", error.what()},
                                     {"details", error.details()},
                                     {"hints", error.hints()}});
    // It may be standard output that has failed.
    unless_failing([&] { print(without_secrets(Json::object({{"error", fault}}).str())); });
  }
}

bool Console::can_ask() { return input_is_typed() && is_terminal(Stream::errors); }

bool Console::confirm(const std::string& question) {
  const std::scoped_lock lock(m_mutex);
  write_to(Stream::errors, question + " [y/N] ");
  std::array<char, 256> line{};
  const std::size_t length = open_input("-").read(line);
  if (length == 0) {
    write_to(Stream::errors, "\n");
  }
  return contains(Strings{"y", "yes"}, lowercase(trim({line.data(), length})));
}
void Console::warn(const Error& warning) {
  say(Verbosity::quiet, labelled("warning", "33", warning));
}
void Console::note(const std::string& message) { say(Verbosity::normal, printable(message)); }
void Console::detail(const std::string& message) {
  say(Verbosity::verbose, "debug: " + printable(message));
}

void Console::say(Verbosity from, const std::string& message) {
  const std::scoped_lock lock(m_mutex);
  if (m_verbosity >= from) {
    erase_bars();
    write_to(Stream::errors, without_secrets(message) + "\n");
  }
}

void Console::progress(const std::string& item, std::uint64_t done,
                       std::optional<std::uint64_t> total) {
  if (!m_terminal || m_verbosity == Verbosity::quiet) {
    return;
  }
  const std::scoped_lock lock(m_mutex);
  m_bars[item] = progress_bar(printable(item), done, total);
  const auto now = std::chrono::steady_clock::now();
  if (m_bars_on_screen > 0 && now - m_last_drawn < k_redraw_interval) {
    return;
  }
  erase_bars();
  std::string screen;
  for (const auto& [name, bar] : m_bars) {
    screen += bar + "\n";
  }
  write_to(Stream::errors, screen);
  m_bars_on_screen = m_bars.size();
  m_last_drawn = now;
}

void Console::finished(const std::string& item) {
  detail("finished " + item);
  const std::scoped_lock lock(m_mutex);
  m_bars.erase(item);
  erase_bars();
}

std::string Console::labelled(const char* label, const char* colour, const Error& error) const {
  const auto paint = [&](const char* word, const char* code) {
    return m_colour ? fmt::format("\033[1;{}m{}:\033[0m ", code, word) : fmt::format("{}: ", word);
  };
  std::string text = paint(label, colour) + printable(error.what());
  for (const std::string& detail : error.details()) {
    text += "\n  " + printable(detail);
  }
  for (const std::string& hint : error.hints()) {
    text += "\n" + paint("hint", "36") + printable(hint);
  }
  return text;
}

void Console::erase_bars() {
  if (m_bars_on_screen > 0) {
    write_to(Stream::errors, fmt::format("\033[{}A\033[J", std::exchange(m_bars_on_screen, 0)));
  }
}

}  // namespace cudaenv::commands
