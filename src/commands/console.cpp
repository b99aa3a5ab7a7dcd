#include "cudaenv/commands/console.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

namespace cudaenv::commands {
namespace {

constexpr std::chrono::milliseconds k_redraw_interval(100);

void write_to(std::FILE* stream, const std::string& text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size();
  if ((std::fflush(stream) != 0 || !written) && stream == stdout) {
    // Whoever has closed the pipe has seen enough, and wants no complaint.
    if (errno == EPIPE) {
      std::signal(SIGPIPE, SIG_DFL);
      std::raise(SIGPIPE);
    }
    throw errno_error("write", "standard output");
  }
}

std::size_t terminal_width(int descriptor) {
  winsize size{};
  return ::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

/// Never wider than the terminal: a line that wraps would put the count to erase out of step.
std::string progress_bar(const std::string& item, std::uint64_t done,
                         std::optional<std::uint64_t> total) {
  constexpr std::uint64_t k_cells = 20;
  const std::size_t width = terminal_width(STDERR_FILENO) - 1;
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
    : m_log(std::make_shared<spdlog::logger>("cudaenv",
                                             std::make_shared<spdlog::sinks::stderr_sink_st>())),
      m_terminal(::isatty(STDERR_FILENO) == 1 && value_of(variables, "TERM") != "dumb"),
      m_colour(m_terminal && value_of(variables, "NO_COLOR").empty()) {
  m_log->set_pattern("%v");
}

Console::~Console() = default;

void Console::set_verbosity(Verbosity verbosity) {
  if (verbosity != Verbosity::normal) {
    m_log->set_level(verbosity == Verbosity::quiet ? spdlog::level::warn : spdlog::level::debug);
  }
}

std::size_t Console::width() { return std::min<std::size_t>(terminal_width(STDOUT_FILENO), 100); }

void Console::print(const std::string& data) {
  if (m_shell) {
    ShellCode code(*m_shell);
    code.print(data);
    emit(code);
  } else if (!data.empty()) {
    write_to(stdout, data.ends_with('\n') ? data : data + "\n");
  }
}

void Console::emit(const ShellCode& code) {
  const std::scoped_lock lock(m_mutex);
  write_to(stdout, code.str());
}

void Console::fail(const Error& error) {
  const std::scoped_lock lock(m_mutex);
  erase_bars();
  m_log->log(spdlog::level::err, labelled("error", "31", error));
}

void Console::detail(const std::string& message) {
  const std::scoped_lock lock(m_mutex);
  if (m_log->should_log(spdlog::level::debug)) {
    erase_bars();
    m_log->log(spdlog::level::debug, "debug: " + message);
  }
}

void Console::note(const std::string& message) {
  const std::scoped_lock lock(m_mutex);
  erase_bars();
  m_log->log(spdlog::level::info, message);
}

void Console::warn(const Error& warning) {
  const std::scoped_lock lock(m_mutex);
  erase_bars();
  m_log->log(spdlog::level::warn, labelled("warning", "33", warning));
}

void Console::progress(const std::string& item, std::uint64_t done,
                       std::optional<std::uint64_t> total) {
  if (!m_terminal || !m_log->should_log(spdlog::level::info)) {
    return;
  }
  const std::scoped_lock lock(m_mutex);
  m_bars[item] = progress_bar(item, done, total);
  const auto now = std::chrono::steady_clock::now();
  if (m_bars_on_screen > 0 && now - m_last_drawn < k_redraw_interval) {
    return;
  }
  erase_bars();
  std::string screen;
  for (const auto& [name, bar] : m_bars) {
    screen += bar + "\n";
  }
  write_to(stderr, screen);
  m_bars_on_screen = m_bars.size();
  m_last_drawn = now;
}

void Console::finished(const std::string& item) {
  const std::scoped_lock lock(m_mutex);
  m_bars.erase(item);
  erase_bars();
  m_log->log(m_terminal ? spdlog::level::debug : spdlog::level::info, "  finished " + item);
}

std::string Console::labelled(const char* label, const char* colour, const Error& error) const {
  const auto paint = [&](const char* word, const char* code) {
    return m_colour ? fmt::format("\033[1;{}m{}:\033[0m ", code, word) : fmt::format("{}: ", word);
  };
  std::string text = paint(label, colour) + error.what();
  for (const std::string& hint : error.hints()) {
    text += "\n" + paint("hint", "36") + hint;
  }
  return text;
}

void Console::erase_bars() {
  if (m_bars_on_screen > 0) {
    write_to(stderr, fmt::format("\033[{}A\033[J", std::exchange(m_bars_on_screen, 0)));
  }
}

}  // namespace cudaenv::commands
