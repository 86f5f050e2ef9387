// What an editor sends to one of our servers.
#include "support/messages/message_stream.h"
#include "tests/fuzz/targets.h"

namespace ccs::test::fuzz {
namespace {

MessageReader message_reader(std::string_view bytes) {
  return MessageReader([bytes](char* buffer, std::size_t size) mutable {
    const std::size_t copied = bytes.copy(buffer, size);
    bytes.remove_prefix(copied);
    return copied;
  });
}

bool read_messages(std::string_view bytes) {
  MessageReader reader = message_reader(bytes);
  bool is_accepted = false;
  while (const auto message = reader.next()) {
    require(message->json.is_object() == message->problem.empty(), "a problem has a reason");
    if (!message->json.is_object()) continue;
    is_accepted = true;
    const std::string framed = frame_message(message->json);
    require(message_reader(framed).next()->json == message->json, "a message can be sent on");
  }
  return is_accepted;
}

Inputs message_seeds() {
  return {
      "Content-Length: 2\r\n\r\n{}",
      "content-length:22\nContent-Type: a\n\n{\"a\":[1.5,\"\\\"[\",null]}"
      "Content-Length: x\r\n\r\n{}Content-Length: 99999999999\r\n\r\nContent-Length: 9\r\n\r\n"};
}

}  // namespace

const Target kMessages = {"messages", read_messages, message_seeds};

}  // namespace ccs::test::fuzz
