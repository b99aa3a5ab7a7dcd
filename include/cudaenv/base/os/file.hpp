#pragma once

#include <system_error>

#include "cudaenv/base/byte_source.hpp"
#include "cudaenv/base/error.hpp"
#include "cudaenv/base/os/path.hpp"

namespace cudaenv {

class File final : public ByteSource {
 public:
  enum class Use : std::uint8_t {
    read,
    create,  ///< Fails if the name is taken.
    create_program,
    replace,
    append,
    share,  ///< Reads and writes, makes it if need be, and follows no link.
  };

  using Handle = std::conditional_t<k_is_windows, void*, int>;

  explicit File(const Path& path, Use use = Use::read);
  /// This and `handle` are for base/os alone. `name` is for messages.
  File(Handle handle, std::string name) : m_handle(handle), m_name(std::move(name)) {}
  ~File() override;

  std::size_t read(std::span<char> buffer) override;
  void write(std::string_view bytes);
  /// Has the disk begin on what is written so far, so that a later sync finds little to do.
  void start_writeback() const;
  /// Frees the memory of what has reached the disk, so that a large file reuses a few pages.
  void drop_from_cache() const;
  /// Closes now, to hear of write errors that a network file system reports late.
  void close();
  Handle handle() const { return m_handle; }

 private:
  Handle m_handle;
  std::string m_name;
};

/// A file or pipe that the user has named, of which `-` is standard input.
File open_input(const std::string& name);
bool input_is_typed();

/// At most `limit` bytes of a file; nothing if there is no such file. Never waits on a pipe.
std::optional<std::string> read_file(const std::string& file, std::size_t limit = SIZE_MAX);
/// Shows `look` a file of any size, of which only the parts that it touches are read.
void look_into_file(const Path& file, const std::function<void(std::string_view)>& look);

/// Why this thread's last call to the system has failed.
std::error_code last_error();
bool means_no_room(const std::error_code& cause);
/// "cannot `action` `subject`: " and the system's words for the cause.
Error system_error(const char* action, const std::string& subject,
                   const std::error_code& cause = last_error());

}  // namespace cudaenv
