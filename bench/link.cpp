// Usage: bench-link FOLDER BYTES_PER_SECOND
// Serves a folder on loopback and prints its port. All connections share one link of that speed;
// 0 is no limit. Time in which nobody takes any bytes is lost, as on a real link.

#include <httplib.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace {

class Link {
 public:
  explicit Link(double bytes_per_second) : m_speed(bytes_per_second) {}

  void carry(std::size_t bytes) {
    using namespace std::chrono;
    if (m_speed == 0) {
      return;
    }
    std::unique_lock lock(m_mutex);
    constexpr milliseconds k_oversleep(20);
    const duration<double> time(static_cast<double>(bytes) / m_speed);
    const auto done = m_free_at =
        std::max(m_free_at, steady_clock::now() - k_oversleep) + duration_cast<nanoseconds>(time);
    lock.unlock();
    std::this_thread::sleep_until(done);
  }

 private:
  double m_speed;
  std::mutex m_mutex;
  std::chrono::steady_clock::time_point m_free_at;
};

void serve(const std::string& folder, double speed) {
  Link link(speed);
  httplib::Server server;
  server.Get(".*", [&](const httplib::Request& request, httplib::Response& response) {
    const std::string path = folder + request.path;
    if (request.path.find("..") != std::string::npos || !std::filesystem::is_regular_file(path)) {
      response.status = 404;
      return;
    }
    const auto send = [&link, file = std::make_shared<std::ifstream>(path)](
                          std::size_t offset, std::size_t length, httplib::DataSink& sink) {
      std::array<char, 131072> block;
      const std::size_t count = std::min(length, block.size());
      file->seekg(static_cast<std::streamoff>(offset));
      file->read(block.data(), static_cast<std::streamsize>(count));
      link.carry(count);
      return sink.write(block.data(), count);
    };
    response.set_content_provider(std::filesystem::file_size(path), "application/x-xz", send);
  });
  std::cout << server.bind_to_any_port("127.0.0.1") << '\n' << std::flush;
  server.listen_after_bind();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    serve(argc > 2 ? argv[1] : ".", argc > 2 ? std::stod(argv[2]) : 0);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
