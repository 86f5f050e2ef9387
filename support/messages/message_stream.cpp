#include "support/messages/message_stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "support/ascii.h"
#include "support/os/process.h"

namespace ccs {
namespace {

constexpr std::string_view kLengthField = "content-length:";

// Copying and printing JSON recurse, so the depth is measured before anything is built.
bool is_nested_too_deeply(std::string_view json) {
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < json.size() && depth <= MessageReader::kDeepestMessage; ++i) {
    const char c = json[i];
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) {
      if (c == '\\') ++i;
    } else if (c == '[' || c == '{') {
      ++depth;
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return depth > MessageReader::kDeepestMessage;
}

MessageReader::Message unreadable_message(std::string problem) {
  return {nullptr, std::move(problem)};
}

}  // namespace

MessageReader MessageReader::of_standard_input() {
  prepare_standard_streams();
  return MessageReader(
      [](char* buffer, std::size_t size) { return std::fread(buffer, 1, size, stdin); });
}

std::optional<MessageReader::Message> MessageReader::next() {
  std::optional<std::string> length;
  while (const std::optional<std::string> line = read_line()) {
    if (const std::size_t field = ascii::lower(*line).rfind(kLengthField);
        field != std::string::npos) {
      length = ascii::trim(std::string_view(*line).substr(field + kLengthField.size()));
    } else if (length && ascii::trim(*line).empty()) {
      const std::optional<std::size_t> size = ascii::parse_number<std::size_t>(*length);
      return size ? read_body(*size) : unreadable_message("the Content-Length is not a number");
    }
  }
  return std::nullopt;
}

// Of a long line only the end is kept, which is where a header follows a body that was skipped.
std::optional<std::string> MessageReader::read_line() {
  constexpr std::size_t kKept = 256;
  std::string line;
  for (char c = 0; read_(&c, 1) == 1;) {
    if (c == '\n') return line;
    if (line.size() == 2 * kKept) line.erase(0, kKept);
    line += c;
  }
  return std::nullopt;
}

// The memory grows with what arrives, and not with what the header promises.
std::optional<MessageReader::Message> MessageReader::read_body(std::size_t length) {
  constexpr std::size_t kChunk = 1 << 16;
  if (length > kLongestMessage) {
    return unreadable_message(
        fmt::format("a message has {} bytes, and the limit is {}", length, kLongestMessage));
  }
  std::string body;
  while (body.size() < length) {
    const std::size_t had = body.size();
    body.resize(had + std::min(kChunk, length - had));
    body.resize(had + read_(&body[had], body.size() - had));
    if (body.size() == had) return std::nullopt;
  }
  if (is_nested_too_deeply(body)) {
    return unreadable_message(
        fmt::format("a message is nested more than {} deep", kDeepestMessage));
  }
  Json json = Json::parse(body, nullptr, false);
  if (!json.is_object()) return unreadable_message("a message is not a JSON object");
  return Message{std::move(json), {}};
}

std::string frame_message(const Json& message) {
  const std::string body = json_text(message);
  return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

}  // namespace ccs
