#include "support/server.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <utility>

namespace cudaenv::test {
namespace {

std::string listing_of(const Path& folder) {
  std::string page = "<html><body><ul class='directorycontents'>\n";
  for (const std::string& name : list_directory(folder)) {
    page += fmt::format("<li><span class='file'><a href='{0}'>{0}</a></span></li>\n", name);
  }
  return page + "</ul></body></html>\n";
}

void send(httplib::Response& response, std::string body, const Fault& fault) {
  const std::size_t size = body.size();
  response.set_content_provider(
      size, "application/octet-stream",
      [bytes = std::move(body), fault](std::size_t offset, std::size_t length,
                                       httplib::DataSink& sink) {
        sink.write(bytes.data() + offset, std::min(length, fault.cut_after.value_or(length)));
        while (fault.stall && sink.is_writable()) {
          std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        return !fault.cut_after;
      });
}

}  // namespace

struct Server::State {
  Path folder;
  httplib::Server http;
  int port = 0;
  std::thread thread;
  std::mutex mutex;
  Meddler meddler;
  Strings requests;

  void answer(const httplib::Request& request, httplib::Response& response) {
    std::unique_lock lock(mutex);
    requests.emplace_back(trim(request.path + " " + request.get_header_value("Range")));
    const Meddler current = meddler;
    lock.unlock();
    const Fault fault = (current ? current(request.path) : std::nullopt).value_or(Fault());
    const Path file = folder / request.path.substr(1);
    if (!fault.retry_after.empty()) {
      response.set_header("Retry-After", fault.retry_after);
    }
    if (fault.ignore_range) {
      // httplib applies the range by itself, and has no other way to be told not to.
      const_cast<httplib::Request&>(request).ranges.clear();
    }
    if (!fault.location.empty()) {
      response.set_redirect(fault.location);
    } else if (fault.status != 0) {
      response.status = fault.status;
    } else if (!fault.body.empty()) {
      send(response, fault.body, fault);
    } else if (is_folder(file)) {
      send(response, listing_of(file), {});
    } else if (auto content = read_file(file)) {
      if (!request.ranges.empty() &&
          std::cmp_greater_equal(request.ranges[0].first, content->size())) {
        response.status = 416;
      } else {
        send(response, std::move(*content), fault);
      }
    } else {
      response.status = 404;
    }
  }
};

Server::Server(const Path& folder) : m_state(std::make_unique<State>()) {
  State& state = *m_state;
  state.folder = folder;
  state.http.Get(
      ".*", [&state](const auto& request, auto& response) { state.answer(request, response); });
  state.port = state.http.bind_to_any_port("127.0.0.1");
  state.thread = std::thread([&state] { state.http.listen_after_bind(); });
  while (!state.http.is_running()) {
    std::this_thread::yield();
  }
}

Server::~Server() { stop(); }

void Server::stop() {
  if (m_state->thread.joinable()) {
    m_state->http.stop();
    m_state->thread.join();
  }
}

std::string Server::url() const { return fmt::format("http://127.0.0.1:{}", m_state->port); }

void Server::meddle(Meddler meddler) {
  const std::scoped_lock lock(m_state->mutex);
  m_state->meddler = std::move(meddler);
}

Strings Server::take_requests(const std::string& part) {
  const std::scoped_lock lock(m_state->mutex);
  Strings taken = std::exchange(m_state->requests, {});
  std::erase_if(taken, [&](const std::string& request) { return !contains_text(request, part); });
  std::ranges::sort(taken);
  return taken;
}

}  // namespace cudaenv::test
