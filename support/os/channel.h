// Streams of bytes to other programs of this user on this machine.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "ccscript/diagnostic.h"

namespace ccs {

// One thread may read while another writes.
class Channel {
 public:
  virtual ~Channel() = default;

  // Waits for bytes, and gives their number, which is 0 only at the end.
  virtual std::size_t read(char* buffer, std::size_t size) = 0;
  // Bytes that the other end no longer takes are dropped.
  virtual void write(std::string_view bytes) = 0;
  // Any thread may call this. A read that waits then comes to the end.
  virtual void close() = 0;
};

class LocalListener {
 public:
  virtual ~LocalListener() = default;

  // Waits for the next program to connect. Null once this is closed.
  virtual std::unique_ptr<Channel> accept() = 0;
  // Any thread may call this.
  virtual void close() = 0;
};

// A name stands for a socket file in /tmp/ccscript-UID, or for itself if it has a slash. On Windows
// it stands for a named pipe. Only this user can open either. Both fail with "cannot-attach".
Result<std::unique_ptr<LocalListener>> listen_locally(const std::string& name);
Result<std::unique_ptr<Channel>> connect_locally(const std::string& name);

// Standard input and output, for the caller alone: to the rest of the process, input is then empty,
// and output goes to standard error. close() does nothing. Both throw std::system_error.
std::unique_ptr<Channel> take_standard_streams();
// Reads what this process and its children write to standard output and error, until close().
std::unique_ptr<Channel> capture_standard_output();

}  // namespace ccs
