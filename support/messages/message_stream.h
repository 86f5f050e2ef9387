// The framing that the Language Server and Debug Adapter Protocols share: each message is JSON,
// after a header that gives its length.
//
//   Content-Length: 2\r\n\r\n{}
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "support/json.h"

namespace ccs {

class MessageReader {
 public:
  static constexpr std::size_t kLongestMessage = std::size_t{64} << 20;
  static constexpr int kDeepestMessage = 100;

  // As fread: waits for bytes, and gives their number, which is 0 only at the end. It is never
  // asked for more than the rest of a message.
  using Read = std::function<std::size_t(char* buffer, std::size_t size)>;

  struct Message {
    Json json;            // An object, or null if there is a problem.
    std::string problem;  // Why the message could not be read. The next one may be fine.
  };

  explicit MessageReader(Read read) : read_(std::move(read)) {}
  // Of standard input, whose bytes then pass unchanged on Windows too.
  static MessageReader of_standard_input();

  // Nothing at the end of the stream. Whatever precedes a Content-Length is skipped, so a wrong
  // length spoils only the messages that it covers.
  std::optional<Message> next();

 private:
  std::optional<std::string> read_line();
  std::optional<Message> read_body(std::size_t length);

  Read read_;
};

// The bytes to send, with their header.
std::string frame_message(const Json& message);

}  // namespace ccs
